/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An OpenCL device as a CarveDevice: one queue, whose work runs in order, and staging memory.
 * Failures are left in the status of the GPU's functions. */

#ifndef CARVE_OPENCL_DEVICE_H
#define CARVE_OPENCL_DEVICE_H

#include "carve/backend/staging.h"
#include "opencl/gpu.h"

typedef struct CarveClDevice {
    CarveDevice base;
    CarveClGpu *gpu;
    cl_command_queue queue;
    CarveStaging staging;
} CarveClDevice;

/* A kernel's arguments, as args.h describes them for each. Planes that it lacks are all zeros. */
typedef struct CarveClCall {
    CarveDevicePlane planes[CARVE_CL_PLANES];
    CarveClParams params;
} CarveClCall;

void carve_cl_device_init(CarveClDevice *cl, CarveClGpu *gpu);

/* Waits for the device's work, and frees what its prepare() allocated. */
void carve_cl_device_clear(CarveClDevice *cl);

/* These queue a kernel: with a work-item for each pixel of a size, or with a row of work-groups. */
void carve_cl_launch(CarveClDevice *cl, CarveClKernel kernel, const CarveClCall *call,
                     CarveSize size);
void carve_cl_launch_groups(CarveClDevice *cl, CarveClKernel kernel, const CarveClCall *call,
                            int n_groups);

#endif
