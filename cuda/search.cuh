/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Guided seams, in one block that goes down the frame a row at a time. */

#ifndef CUDA_SEARCH_CUH
#define CUDA_SEARCH_CUH

#include "carve/search.h"
#include "cuda/trace.cuh"

/* Returns the costs of the last row. */
static __device__ __forceinline__ const int32_t *search_down(const CarveSearch &s, int width)
{
    for (int x = static_cast<int>(threadIdx.x) - 1; x <= width; x += CARVE_SEAM_THREADS)
        carve_search_costs(&s, 0)[x] = carve_search_costs(&s, 1)[x] =
            wall_at(x, width) ? CARVE_NO_WAY : 0;
    __syncthreads();
    for (int y = 0; y < s.guide.height; y++) {
        for (int x = threadIdx.x; x < width; x += CARVE_SEAM_THREADS)
            carve_search_costs(&s, y)[x] =
                carve_search_cell(carve_row(s.turns, y) + x, carve_search_costs(&s, y - 1) + x,
                                  carve_pixels(s.tolls, y)[x], s.reward);
        __syncthreads();
    }
    return carve_search_costs(&s, s.guide.height - 1);
}

/* A warp closes a row, leaving `width` cells. */
static __device__ __forceinline__ void search_close_row(const CarveSearch &s, int y, int width)
{
    for (int left = s.seam[y]; left < width; left += CARVE_WARP) {
        const int x = left + threadIdx.x % CARVE_WARP;
        const uint32_t toll = x < width ? carve_pixels(s.tolls, y)[x + 1] : 0;
        const uint16_t column = x < width ? carve_words(s.columns, y)[x + 1] : 0;
        __syncwarp();
        if (x < width) {
            carve_pixels(s.tolls, y)[x] = toll;
            carve_words(s.columns, y)[x] = column;
        }
    }
}

/* Goes on from its progress, which another launch may have left. */
extern "C" __global__ void __launch_bounds__(CARVE_SEAM_THREADS, 1)
    carve_search(const CarveSearch s)
{
    __shared__ bool is_over;
    int width = s.progress->width;

    if (threadIdx.x == 0)
        is_over = s.progress->is_over;
    __syncthreads();
    while (width > s.least_width && !is_over) {
        const int32_t *costs = search_down(s, width);
        const int end =
            cheapest_column(reinterpret_cast<const uint32_t *>(costs), width, CARVE_NO_WAY, ~0u);

        if (threadIdx.x == 0)
            is_over = !carve_search_trace(&s, end, costs[end]);
        __syncthreads();
        if (is_over)
            break;
        width--;
        for (int y = threadIdx.x / CARVE_WARP; y < s.guide.height; y += SEAM_WARPS)
            search_close_row(s, y, width);
        __syncthreads();
        for (int i = threadIdx.x; i < 4 * s.guide.height; i += CARVE_SEAM_THREADS)
            carve_search_mend(&s, i / 4, i % 4, width);
    }
    if (threadIdx.x == 0)
        *s.progress = {width, is_over};
}

#endif
