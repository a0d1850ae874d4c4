/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general DP on a GPU. As in dp.cuh, a warp takes its columns through a band in registers, and
 * loses one on each side with each row. Here every entry's turn is stored, and all blocks
 * synchronise after each band. */

#ifndef CARVE_CUDA_KERNELS_GENERAL_DP_CUH
#define CARVE_CUDA_KERNELS_GENERAL_DP_CUH

#include <cooperative_groups.h>

#include "carve/ops/general_dp.h"
#include "cuda/kernels/backtrack.cuh"

/* The columns that a warp has left after a band. Each lane starts with two. */
constexpr int GENERAL_SPAN = 2 * CARVE_WARP_SIZE - 2 * CARVE_CUDA_BAND;

/* Stores the turns of a band, and its last costs, in the GENERAL_SPAN columns from `left`. */
static __device__ __forceinline__ void general_band(const CarveCudaGeneralDp &s, int band, int left,
                                                    int width)
{
    const int x = left - CARVE_CUDA_BAND + 2 * (threadIdx.x % CARVE_WARP_SIZE),
              top = band * CARVE_CUDA_BAND;
    const int n_rows = carve_min(s.dp.working.height - top, CARVE_CUDA_BAND),
              end = min(left + GENERAL_SPAN, width);
    uint32_t pixel_costs[CARVE_CUDA_BAND][2];
    int32_t above[4]; /* this lane's two, and one on each side */

#pragma unroll
    for (int i = 0; i < 2; i++) {
        const bool is_outside = wall_at(x + i, width);
        above[1 + i] = is_outside ? CARVE_UNREACHABLE
                       : band     ? carve_general_costs(&s.dp, band - 1)[x + i]
                                  : 0;
#pragma unroll
        for (int y = 0; y < CARVE_CUDA_BAND; y++)
            pixel_costs[y][i] = is_outside || y >= n_rows
                                    ? static_cast<uint32_t>(CARVE_PIXEL_COST_WALL)
                                    : carve_pixels(s.dp.pixel_costs, top + y)[x + i];
    }
#pragma unroll
    for (int y = 0; y < CARVE_CUDA_BAND; y++) {
        int32_t costs[2];
        if (y == n_rows)
            break;
        above[0] = __shfl_up_sync(ALL_LANES, above[2], 1);
        above[3] = __shfl_down_sync(ALL_LANES, above[1], 1);
#pragma unroll
        for (int i = 0; i < 2; i++) {
            uint8_t turn;
            costs[i] =
                carve_general_step(&turn, above + 1 + i, pixel_costs[y][i], s.dp.params.reward);
            if (x + i >= left && x + i < end)
                carve_row(s.turns, top + y)[x + i] = turn;
        }
        above[1] = costs[0];
        above[2] = costs[1];
    }
#pragma unroll
    for (int i = 0; i < 2; i++)
        if (x + i >= left && x + i < end)
            carve_general_costs(&s.dp, band)[x + i] = above[1 + i];
}

/* A warp follows the seam up from column `at`. For each band's worth of rows, each lane first loads
 * the turns of one column that the seam can reach. */
static __device__ __forceinline__ void general_backtrack(const CarveCudaGeneralDp &s, int at,
                                                         int width)
{
    const int lane = threadIdx.x % CARVE_WARP_SIZE;

    for (int bottom = s.dp.working.height - 1; bottom >= 0; bottom -= CARVE_CUDA_BAND) {
        const int left = at - CARVE_CUDA_BAND, x = carve_clamp(left + lane, 0, width - 1);
        uint32_t turns = 0; /* two bits a row, the last row's lowest */
        int mine = at;

#pragma unroll
        for (int up = 0; up < CARVE_CUDA_BAND; up++)
            turns |= static_cast<uint32_t>(carve_row(s.turns, max(bottom - up, 0))[x]) << 2 * up;
#pragma unroll
        for (int up = 0; up < CARVE_CUDA_BAND; up++) {
            mine = lane == up ? at : mine;
            at += static_cast<int>(__shfl_sync(ALL_LANES, turns >> 2 * up, at - left) & 3) - 1;
        }
        if (lane < CARVE_CUDA_BAND && lane <= bottom)
            s.dp.seam[bottom - lane] = mine;
    }
    __syncwarp();
}

/* A warp finds out whether the seam crosses the object that is to be removed. */
static __device__ __forceinline__ bool crosses_object(const CarveCudaGeneralDp &s)
{
    bool found = false;

    for (int y = threadIdx.x % CARVE_WARP_SIZE; y < s.dp.working.height; y += CARVE_WARP_SIZE)
        found |= carve_general_is_object(&s.dp, s.dp.seam[y], y);
    return !warp_min(!found);
}

/* One block finds the seam, if there is one to take, and records the progress. */
static __device__ __forceinline__ void general_choose(const CarveCudaGeneralDp &s,
                                                      const int32_t *costs, int width)
{
    const int cheapest =
        argmin_column(reinterpret_cast<const uint32_t *>(costs), width, CARVE_UNREACHABLE, ~0u);
    if (threadIdx.x >= CARVE_WARP_SIZE)
        return;

    const int end = __shfl_sync(ALL_LANES, cheapest, 0);
    bool is_taken = costs[end] < CARVE_UNREACHABLE;
    if (is_taken) {
        general_backtrack(s, end, width);
        is_taken = !s.dp.params.removes_object || crosses_object(s);
    }
    if (threadIdx.x == 0)
        *s.progress = {width - is_taken, !is_taken};
}

/* A warp closes a row, leaving `width` entries. */
static __device__ __forceinline__ void general_close_row(const CarveCudaGeneralDp &s, int y,
                                                         int width)
{
    /* Each lane loads this many entries at a time, so that their latencies overlap. */
    constexpr int RUNS = 8;
    uint32_t *pixel_cost = carve_pixels(s.dp.pixel_costs, y);
    uint16_t *column = carve_words(s.dp.columns, y);

    for (int left = s.dp.seam[y]; left < width; left += RUNS * CARVE_WARP_SIZE) {
        const int first = left + threadIdx.x % CARVE_WARP_SIZE;
        uint32_t pixel_costs[RUNS];
        uint16_t columns[RUNS];
#pragma unroll
        for (int i = 0, x = first; i < RUNS; i++, x += CARVE_WARP_SIZE) {
            pixel_costs[i] = x < width ? pixel_cost[x + 1] : 0;
            columns[i] = x < width ? column[x + 1] : 0;
        }
        __syncwarp();
#pragma unroll
        for (int i = 0, x = first; i < RUNS; i++, x += CARVE_WARP_SIZE)
            if (x < width) {
                pixel_cost[x] = pixel_costs[i];
                column[x] = columns[i];
            }
    }
}

/* This needs a cooperative launch. It resumes from `progress`, which an earlier launch may have
 * set. */
extern "C" __global__ void __launch_bounds__(CARVE_SEAM_THREADS, 1)
    carve_general_seams(const CarveCudaGeneralDp s)
{
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int n_bands = carve_div_up(s.dp.working.height, CARVE_CUDA_BAND);

    for (CarveDpProgress at = *s.progress; at.width > s.dp.params.min_width && !at.is_over;) {
        for (int band = 0; band < n_bands; band++) {
            for (int left = grid_warp() * GENERAL_SPAN; left < at.width;
                 left += grid_warps() * GENERAL_SPAN)
                general_band(s, band, left, at.width);
            grid.sync();
        }
        if (blockIdx.x == 0)
            general_choose(s, carve_general_costs(&s.dp, n_bands - 1), at.width);
        grid.sync();

        at = *s.progress;
        if (at.is_over)
            break;
        for (int y = grid_warp(); y < s.dp.working.height; y += grid_warps())
            general_close_row(s, y, at.width);
        grid.sync();
        for (int i = blockIdx.x * CARVE_SEAM_THREADS + threadIdx.x; i < 4 * s.dp.working.height;
             i += gridDim.x * CARVE_SEAM_THREADS)
            carve_general_update_cost(&s.dp, i / 4, i % 4, at.width);
        grid.sync();
    }
}

#endif
