/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes the seam out of the planes of energies and columns. Pixels stay until the final gather. */

#ifndef CARVE_CUDA_KERNELS_REMOVE_CUH
#define CARVE_CUDA_KERNELS_REMOVE_CUH

#include "cuda/kernels/packed_cost.cuh"

/* Returns a chunk of eight entries, in which each but the first `n_kept` has the value of the one
 * after it. */
static __device__ __forceinline__ uint4 closed_chunk(const uint16_t *entries, bool is_last,
                                                     int n_kept)
{
    const uint4 chunk = *reinterpret_cast<const uint4 *>(entries);
    const uint32_t pairs[] = {chunk.x, chunk.y, chunk.z, chunk.w,
                              is_last ? 0u : entries[CARVE_CUDA_CHUNK]};
    uint32_t closed[4];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        const uint32_t kept = n_kept > 2 * i + 1 ? ~0u : n_kept > 2 * i ? 0xffff : 0;
        closed[i] = (pairs[i] & kept) | ((pairs[i] >> 16 | pairs[i + 1] << 16) & ~kept);
    }
    return make_uint4(closed[0], closed[1], closed[2], closed[3]);
}

/* Returns the new energy of the entry to the left of the seam, if `side` is 0, or to its right, if
 * 1. The seam moves by one column at most, so the pixels above and below are among those beside it
 * in their rows. */
static __device__ __forceinline__ int updated_energy(const CarveCudaPass &p, int row, int side)
{
    const int up = max(row - 1, p.lead), down = min(row + 1, p.n_bands * CARVE_CUDA_BAND - 1);
    const uint32_t *beside = p.beside + side;
    return carve_dual_gradient(beside[4 * row], beside[4 * row + 2],
                               beside[4 * up + 1 + p.seam[row] - p.seam[up]],
                               beside[4 * down + 1 + p.seam[row] - p.seam[down]], p.colour);
}

/* A warp closes a row of `width` entries, in place. */
static __device__ __forceinline__ void close_row(const CarveCudaPass &p, int row, int width)
{
    const int lane = threadIdx.x % CARVE_WARP_SIZE, x = p.seam[row];
    const bool updates = lane < 2;
    const int new_energy = updates ? updated_energy(p, row, lane) : 0;
    uint16_t *energy = p.energy + row * p.stride, *column = p.column + row * p.stride;

    for (int left = x - x % CARVE_CUDA_CHUNK; left < width;
         left += CARVE_WARP_SIZE * CARVE_CUDA_CHUNK) {
        const int at = left + lane * CARVE_CUDA_CHUNK;
        const bool is_last = at + CARVE_CUDA_CHUNK >= width;
        uint4 energies = {}, columns = {};
        if (at < width) {
            energies = closed_chunk(energy + at, is_last, x - at);
            columns = closed_chunk(column + at, is_last, x - at);
        }
        __syncwarp(); /* each lane has read its neighbour's first entry */
        if (at < width) {
            *reinterpret_cast<uint4 *>(energy + at) = energies;
            *reinterpret_cast<uint4 *>(column + at) = columns;
        }
    }
    __syncwarp();
    if (updates && !wall_at(x - 1 + lane, width - 1))
        energy[x - 1 + lane] = new_energy;
}

#endif
