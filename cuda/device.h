/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GPU as a CarveDevice: one stream, and pinned staging memory through which all transfers go. */

#ifndef CARVE_CUDA_DEVICE_H
#define CARVE_CUDA_DEVICE_H

#include "carve/backend/staging.h"
#include "cuda/launch.h"

typedef struct CarveCudaDevice {
    CarveDevice base;
    CarveCudaStream stream;
    CarveStaging staging; /* pinned */
} CarveCudaDevice;

void carve_cuda_device_init(CarveCudaDevice *cuda, CarveCudaGpu *gpu);

/* Returns the device's stream, and opens it if prepare() has yet to. The context must be current.
 */
CarveCudaStream *carve_cuda_device_stream(CarveCudaDevice *cuda);

/* Frees the stream and the staging memory. The context must be current. */
void carve_cuda_device_clear(CarveCudaDevice *cuda);

#endif
