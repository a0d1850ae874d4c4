/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Steady mode's kernels. Each gives a thread to one pixel of a definition that the CPU shares. */

#ifndef CARVE_CUDA_WIDE_CUH
#define CARVE_CUDA_WIDE_CUH

#include "cuda/pixels.cuh"

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_shrink(const CarveShrink shrink)
{
    if (is_inside(shrink.dst))
        carve_shrink_pixel(&shrink, pixel_x(), pixel_y());
}

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS, 1)
    carve_stencil(const CarveCudaStencil s)
{
    if (!is_inside(s.args.dst))
        return;
#define RUN(name, reach)                                                                           \
    if (s.stencil == CARVE_STENCIL_##name)                                                         \
        carve_stencil_##name(&s.args, pixel_x(), pixel_y(), true);
    CARVE_STENCILS(RUN)
#undef RUN
}

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS) carve_warp(const CarveWarp warp)
{
    if (is_inside(warp.dst))
        carve_warp_pixel(&warp, pixel_x(), pixel_y());
}

#endif
