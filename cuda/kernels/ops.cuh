/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for downscaling, pixel ops and resampling. Each thread makes one pixel, by a
 * definition in carve/ops that the CPU shares. */

#ifndef CARVE_CUDA_KERNELS_OPS_CUH
#define CARVE_CUDA_KERNELS_OPS_CUH

#include "cuda/kernels/pixels.cuh"

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_downscale(const CarveDownscaleArgs args)
{
    if (is_inside(args.dst))
        carve_downscale_pixel(&args, pixel_x(), pixel_y());
}

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS, 1) carve_op(const CarveCudaOp s)
{
    if (!is_inside(s.args.dst))
        return;
#define RUN(name, reach)                                                                           \
    if (s.op == CARVE_OP_##name)                                                                   \
        carve_op_##name(&s.args, pixel_x(), pixel_y(), true);
    CARVE_OPS(RUN)
#undef RUN
}

extern "C" __global__ void __launch_bounds__(CARVE_PIXEL_THREADS)
    carve_resample_pixels(const CarveResampleArgs args)
{
    if (is_inside(args.dst))
        carve_resample_pixel(&args, pixel_x(), pixel_y());
}

#endif
