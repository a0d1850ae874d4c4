/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What one engine has of an OpenCL device: the shared context, and kernels of its own, since two
 * threads may not set the arguments of one. */

#ifndef CARVE_OPENCL_GPU_H
#define CARVE_OPENCL_GPU_H

#include "carve/backend/backend.h"
#include "opencl/context.h"
#include "opencl/kernels/args.h"

/* The values of CarveOp come first. */
#define CARVE_CL_ID(name) CARVE_CL_##name,
typedef enum CarveClKernel {
    CARVE_CL_LAST_OP = CARVE_N_OPS - 1,
    CARVE_CL_KERNELS(CARVE_CL_ID) CARVE_CL_N_KERNELS
} CarveClKernel;
#undef CARVE_CL_ID

typedef struct CarveClGpu {
    const CarveHost *host;
    CarveClApi api;
    CarveClContext *context;
    struct {
        cl_kernel handle;
        int group_size; /* work-items */
    } kernels[CARVE_CL_N_KERNELS];
    CarveThreadPool *copiers;
    CarveConfig config;
} CarveClGpu;

/* The GPU must be closed even if opening fails. */
CarveStatus carve_cl_gpu_open(CarveClGpu *gpu, const CarveHost *host);
void carve_cl_gpu_close(CarveClGpu *gpu);

#endif
