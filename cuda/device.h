/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GPU as a device: one stream, and pinned memory through which all transfers pass. */

#ifndef CARVE_CUDA_DEVICE_H
#define CARVE_CUDA_DEVICE_H

#include "cuda/launch.h"

enum {
    CARVE_CUDA_MAX_DOWNLOADS = 2 * CARVE_MAX_PLANES, /* between waits; one more makes it wait */
};

typedef struct CarveCudaDevice {
    CarveDevice base;
    CarveCudaStream stream;

    CarveArena staging; /* pinned; each wait frees all that has been taken from it */
    size_t staging_bytes;
    /* Copies from there to the host, which the next wait makes. */
    struct {
        CarvePlane dst, src;
    } downloads[CARVE_CUDA_MAX_DOWNLOADS];
    int n_downloads;
} CarveCudaDevice;

void carve_cuda_device_init(CarveCudaDevice *cuda, CarveCudaGpu *gpu);

/* Undoes its prepare(). The context must be current. */
void carve_cuda_device_clear(CarveCudaDevice *cuda);

#endif
