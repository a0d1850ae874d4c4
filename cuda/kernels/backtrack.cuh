/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Backtracking, from the packed costs to the seam. Their origins give the seam's column in the last
 * row of every band, and then all bands are backtracked at once. */

#ifndef CARVE_CUDA_KERNELS_BACKTRACK_CUH
#define CARVE_CUDA_KERNELS_BACKTRACK_CUH

#include "cuda/kernels/packed_cost.cuh"
#include "cuda/kernels/pixels.cuh"

constexpr int SEAM_WARPS = CARVE_SEAM_THREADS / CARVE_WARP_SIZE;
constexpr int MAX_BANDS = CARVE_MAX_SIDE / CARVE_CUDA_BAND;

/* Consecutive warps are in different blocks, so that a few tasks spread over all of them. */
static __device__ __forceinline__ int grid_warp()
{
    return threadIdx.x / CARVE_WARP_SIZE * gridDim.x + blockIdx.x;
}

static __device__ __forceinline__ int grid_warps()
{
    return SEAM_WARPS * gridDim.x;
}

static __device__ __forceinline__ unsigned long long warp_min(unsigned long long value)
{
    for (int distance = CARVE_WARP_SIZE / 2; distance > 0; distance /= 2)
        value = min(value, __shfl_xor_sync(ALL_LANES, value, distance));
    return value;
}

/* Returns the leftmost column at which (cost + offset) & bits is least. The whole block must call
 * it, but only the first thread gets the result. */
static __device__ __forceinline__ int argmin_column(const uint32_t *costs, int width,
                                                    uint32_t offset, uint32_t bits)
{
    __shared__ unsigned long long least_of_warp[SEAM_WARPS];
    unsigned long long least = ~0ull; /* a cost in the high half, and its column in the low */

    for (int x = threadIdx.x; x < width; x += CARVE_SEAM_THREADS)
        least = min(least, static_cast<unsigned long long>((costs[x] + offset) & bits) << 32 | x);
    least = warp_min(least);
    if (threadIdx.x % CARVE_WARP_SIZE == 0)
        least_of_warp[threadIdx.x / CARVE_WARP_SIZE] = least;
    __syncthreads();
    if (threadIdx.x == 0)
        for (const unsigned long long other : least_of_warp)
            least = min(least, other);
    return static_cast<int>(least & 0xffff);
}

/* Sets ends[band] to the seam's column in the band's last row. Each block does so for itself, which
 * is quicker than waiting for one to tell the rest. Each step needs the one before, so the block
 * first fetches all the origins that a round's steps can reach. */
static __device__ __forceinline__ void find_band_ends(const CarveCudaPass &p, int width,
                                                      uint16_t *ends)
{
    constexpr int REACH = CARVE_ROUND_BANDS * CARVE_CUDA_BAND;
    __shared__ uint8_t origins[CARVE_ROUND_BANDS][2 * REACH];
    const int cheapest = argmin_column(p.packed + p.n_bands * p.stride, width, 0, COST_BITS);

    if (threadIdx.x == 0)
        ends[p.n_bands - 1] = cheapest;
    __syncthreads();
    for (int last = p.n_bands - 1; last > 0; last -= CARVE_ROUND_BANDS) {
        const int left = ends[last] - REACH;

#pragma unroll
        for (int i = 0; i < static_cast<int>(sizeof origins); i += CARVE_SEAM_THREADS) {
            const int up = (i + threadIdx.x) / (2 * REACH), x = (i + threadIdx.x) % (2 * REACH);
            origins[up][x] =
                p.packed[(max(last - up, 0) + 1) * p.stride + carve_clamp(left + x, 0, width - 1)];
        }
        __syncthreads();
        if (threadIdx.x == 0)
            for (int up = 0, x = left + REACH; up < carve_min(last, CARVE_ROUND_BANDS); up++)
                ends[last - up - 1] = x = origin_of(origins[up][x - left], x);
        __syncthreads();
    }
}

/* A warp redoes the triangle above column `end` of a band's last row, a column to a lane, and walks
 * up it. Lane y returns the seam's column in the band's row y. */
static __device__ __forceinline__ int backtrack_band(const CarveCudaPass &p, int band, int end,
                                                     int width)
{
    const int lane = threadIdx.x % CARVE_WARP_SIZE, left = end - (CARVE_CUDA_BAND - 1),
              x = left + lane;
    const uint16_t *energy =
        p.energy + band * CARVE_CUDA_BAND * p.stride + carve_clamp(x, 0, width - 1);
    uint32_t energies[CARVE_CUDA_BAND - 1];
    uint32_t turns = 0; /* two bits a row, the last row's lowest */

#pragma unroll
    for (int y = 0; y < CARVE_CUDA_BAND - 1; y++)
        energies[y] = energy[y * p.stride];
    uint32_t parent =
        choose_parent(packed_above(p, band, x - 1, width), packed_above(p, band, x, width),
                      packed_above(p, band, x + 1, width));
#pragma unroll
    for (const uint32_t own_energy : energies) {
        const uint32_t packed_cost = next_packed(parent, own_energy, wall_at(x, width));
        const uint32_t left_cost = __shfl_up_sync(ALL_LANES, packed_cost, 1);
        parent = choose_parent(left_cost, packed_cost, __shfl_down_sync(ALL_LANES, packed_cost, 1));
        turns = turns << 2 | (parent & TURN_BITS) >> TURN_SHIFT;
    }

    int at = end, mine = end;
    for (int y = CARVE_CUDA_BAND - 2; y >= 0; y--, turns >>= 2) {
        const uint32_t turn = __shfl_sync(ALL_LANES, turns, at - left) & 3;
        at += (turn == TURN_RIGHT) - (turn == TURN_LEFT);
        mine = lane == y ? at : mine;
    }
    return mine;
}

/* Records where the seam crosses a row, and the pixels beside it, before any row is closed. */
static __device__ __forceinline__ void note_crossing(const CarveCudaPass &p, int row, int x,
                                                     int width)
{
    p.seam[row] = x;

    uint32_t pixels[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const int after = carve_clamp(x - 2 + i, 0, width - 2);
        pixels[i] =
            load_pixel(p.src, p.column[row * p.stride + after + (after >= x)], row - p.lead);
    }
    reinterpret_cast<uint4 *>(p.beside)[row] =
        make_uint4(pixels[0], pixels[1], pixels[2], pixels[3]);
}

#endif
