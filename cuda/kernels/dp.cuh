/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The fast path's DP, by overlapped (trapezoidal) tiling at two sizes. An entry depends on the
 * three above it, so what can be computed from a run of columns shrinks by one on each side with
 * each row. Neighbouring tiles start out overlapping, and end side by side:
 *
 *     \    X    X    /     A warp keeps its columns in registers for a band, and then meets its
 *      \__/ \__/ \__/      block in shared memory. A block does a round of bands, and then meets
 *                          the grid in global memory.
 */

#ifndef CARVE_CUDA_KERNELS_DP_CUH
#define CARVE_CUDA_KERNELS_DP_CUH

#include "cuda/kernels/packed_cost.cuh"

constexpr int BLOCK_COLUMNS = CARVE_DP_WARPS * CARVE_WARP_SPAN + 2 * CARVE_CUDA_BAND;
constexpr int BLOCK_REACH = (BLOCK_COLUMNS - CARVE_BLOCK_SPAN) / 2;

static_assert(CARVE_LANE_ENTRIES == 4 && CARVE_CUDA_BAND % 4 == 0,
              "a lane's entries are one aligned load");

struct BandEnergies {
    uint2 row[CARVE_CUDA_BAND];
};

/* A lane outside the plane loads entries that its walls will hide. */
static __device__ __forceinline__ BandEnergies load_energies(const CarveCudaPass &p, int band,
                                                             int x)
{
    const uint16_t *entries = p.energy + band * CARVE_CUDA_BAND * p.stride +
                              carve_clamp(x, 0, p.stride - CARVE_LANE_ENTRIES);
    BandEnergies energies;
#pragma unroll
    for (int y = 0; y < CARVE_CUDA_BAND; y++)
        energies.row[y] = *reinterpret_cast<const uint2 *>(entries + y * p.stride);
    return energies;
}

static __device__ __forceinline__ uint4 accumulate_band(uint4 packed, const BandEnergies &energies,
                                                        uint4 walls)
{
#pragma unroll
    for (const uint2 energy : energies.row) {
        const uint32_t left = __shfl_up_sync(ALL_LANES, packed.w, 1);
        const uint32_t right = __shfl_down_sync(ALL_LANES, packed.x, 1);
        packed = make_uint4(
            next_packed(choose_parent(left, packed.x, packed.y), energy.x & 0xffff, walls.x),
            next_packed(choose_parent(packed.x, packed.y, packed.z), energy.x >> 16, walls.y),
            next_packed(choose_parent(packed.y, packed.z, packed.w), energy.y & 0xffff, walls.z),
            next_packed(choose_parent(packed.z, packed.w, right), energy.y >> 16, walls.w));
    }
    return packed;
}

/* Makes the packed costs of columns `x` to `x` + 3 their own origins, to start a band. */
static __device__ __forceinline__ uint4 restart_origins(uint4 packed, int x, uint4 walls)
{
    const uint32_t origin = x & ORIGIN_BITS;
    return make_uint4((packed.x & COST_BITS) | walls.x | origin,
                      (packed.y & COST_BITS) | walls.y | (origin + 1),
                      (packed.z & COST_BITS) | walls.z | (origin + 2),
                      (packed.w & COST_BITS) | walls.w | (origin + 3));
}

/* Stores the packed costs of one round's bands, in the CARVE_BLOCK_SPAN columns from `left`. */
static __device__ __forceinline__ void accumulate_round(const CarveCudaPass &p, int first_band,
                                                        int left, int width)
{
    /* The bands use two rows in turn, so that one barrier for each band is enough. */
    __shared__ uint4 shared_packed[2][BLOCK_COLUMNS / CARVE_LANE_ENTRIES];

    const int warp = threadIdx.x / CARVE_WARP_SIZE,
              end_band = min(first_band + CARVE_ROUND_BANDS, p.n_bands);
    const int in_warp = threadIdx.x % CARVE_WARP_SIZE * CARVE_LANE_ENTRIES;
    const int in_block = warp * CARVE_WARP_SPAN + in_warp, x = left - BLOCK_REACH + in_block;
    const bool works = warp < CARVE_DP_WARPS;
    const bool survives = in_warp >= CARVE_CUDA_BAND && in_warp < CARVE_CUDA_BAND + CARVE_WARP_SPAN;
    const bool stores = survives && x >= left && x < min(left + CARVE_BLOCK_SPAN, width);
    /* No other warp knows the block's outermost columns. By now they are out of reach anyway. */
    const bool reloads = in_block >= CARVE_CUDA_BAND && in_block < BLOCK_COLUMNS - CARVE_CUDA_BAND;
    const uint4 walls = make_uint4(wall_at(x, width), wall_at(x + 1, width), wall_at(x + 2, width),
                                   wall_at(x + 3, width));
    BandEnergies next = {};
    uint4 packed = {};

    if (works) {
        next = load_energies(p, first_band, x);
        if (!walls.x)
            packed = *reinterpret_cast<const uint4 *>(p.packed + first_band * p.stride + x);
    }
    for (int band = first_band; band < end_band; band++) {
        uint4 *meeting = shared_packed[band % 2];
        if (works) {
            /* The next band's energies arrive while this one is worked on. */
            const BandEnergies energies = next;
            if (band + 1 < end_band)
                next = load_energies(p, band + 1, x);
            packed = accumulate_band(restart_origins(packed, x, walls), energies, walls);
            if (survives)
                meeting[in_block / CARVE_LANE_ENTRIES] = packed;
            if (stores)
                *reinterpret_cast<uint4 *>(p.packed + (band + 1) * p.stride + x) = packed;
        }
        __syncthreads();
        if (works && reloads && band + 1 < end_band)
            packed = meeting[in_block / CARVE_LANE_ENTRIES];
    }
}

#endif
