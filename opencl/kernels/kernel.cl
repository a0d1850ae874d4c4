/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a kernel is declared, and how it finds its planes. */

#ifndef CARVE_OPENCL_KERNELS_KERNEL_CL
#define CARVE_OPENCL_KERNELS_KERNEL_CL

#include "opencl/kernels/args.h"

/* The host defines this as the size that its own compiler gives. */
typedef char args_are_laid_out_alike[sizeof(CarveClArgs) == CARVE_CL_ARGS_SIZE ? 1 : -1];

#define KERNEL(name)                                                                               \
    __kernel void kernel_##name(__global uchar *buffer_0, __global uchar *buffer_1,                \
                                __global uchar *buffer_2, __global uchar *buffer_3,                \
                                __global uchar *buffer_4, CarveClArgs args)

#define PLANE(index) plane_in(buffer_##index, args.planes[index])

CARVE_INLINE CarvePlane plane_in(__global uchar *buffer, CarveClPlane where)
{
    const CarvePlane plane = {buffer + where.offset, where.stride,     where.width,
                              where.height,          where.pixel_size, CARVE_MEMORY_HOST};
    return plane;
}

CARVE_INLINE int pixel_x(void)
{
    return (int)get_global_id(0);
}

CARVE_INLINE int pixel_y(void)
{
    return (int)get_global_id(1);
}

#endif
