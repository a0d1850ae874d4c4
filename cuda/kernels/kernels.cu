/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The module of all kernels, and the fast path's loop over seams, which never returns to the
 * host. */

#include <cooperative_groups.h>

#include "cuda/kernels/backtrack.cuh"
#include "cuda/kernels/dp.cuh"
#include "cuda/kernels/general_dp.cuh"
#include "cuda/kernels/ops.cuh"
#include "cuda/kernels/pixels.cuh"
#include "cuda/kernels/remove.cuh"

/* Removes p.n_seams seams. It needs a cooperative launch, of any number of blocks. */
extern "C" __global__ void __launch_bounds__(CARVE_SEAM_THREADS, 1)
    carve_seams(const CarveCudaPass p)
{
    __shared__ uint16_t ends[MAX_BANDS];
    const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    const int warp = grid_warp(), n_warps = grid_warps(), lane = threadIdx.x % CARVE_WARP_SIZE;

    for (int width = p.width; width > p.width - p.n_seams; width--) {
        for (int band = 0; band < p.n_bands; band += CARVE_ROUND_BANDS) {
            for (int left = blockIdx.x * CARVE_BLOCK_SPAN; left < width;
                 left += gridDim.x * CARVE_BLOCK_SPAN)
                accumulate_round(p, band, left, width);
            grid.sync();
        }

        find_band_ends(p, width, ends);
        for (int band = warp; band < p.n_bands; band += n_warps) {
            const int x = backtrack_band(p, band, ends[band], width),
                      row = band * CARVE_CUDA_BAND + lane;
            if (lane < CARVE_CUDA_BAND && row >= p.lead)
                note_crossing(p, row, x, width);
        }
        grid.sync();

        for (int row = p.lead + warp; row < p.n_bands * CARVE_CUDA_BAND; row += n_warps)
            close_row(p, row, width);
        grid.sync();
    }
}
