/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The device's side of carve/wide.h. The host's shared block is pinned, and has a twin there. */

#ifndef CARVE_CUDA_DEVICE_H
#define CARVE_CUDA_DEVICE_H

#include "cuda/launch.h"

typedef struct CarveCudaDevice {
    CarveDevice base;
    CarveCudaStream stream;
    size_t shared_bytes;
    uint8_t *twin;

    uint8_t *pinned; /* a frame on its way up or down */
    uint8_t *block;  /* on the device, for all that follows */

    CarveImage result;
    uint8_t *frames; /* one for each slot */
} CarveCudaDevice;

void carve_cuda_device_init(CarveCudaDevice *cuda, CarveCudaGpu *gpu);

/* The context must be current. */
void carve_cuda_device_clear(CarveCudaDevice *cuda);

#endif
