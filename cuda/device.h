/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A GPU as a CarveDevice: one stream, and pinned staging memory through which all transfers go. */

#ifndef CARVE_CUDA_DEVICE_H
#define CARVE_CUDA_DEVICE_H

#include "cuda/launch.h"

enum {
    /* The most downloads between two waits. One more causes a wait. */
    CARVE_CUDA_MAX_DOWNLOADS = 2 * CARVE_MAX_PLANES,
};

typedef struct CarveCudaDevice {
    CarveDevice base;
    CarveCudaStream stream;

    CarveArena staging; /* pinned; each wait frees all that has been taken from it */
    size_t staging_bytes;
    /* The copies from the staging memory to their destinations, which the next wait makes. */
    struct {
        CarvePlane dst, src;
    } downloads[CARVE_CUDA_MAX_DOWNLOADS];
    int n_downloads;
} CarveCudaDevice;

void carve_cuda_device_init(CarveCudaDevice *cuda, CarveCudaGpu *gpu);

/* Returns the device's stream, and opens it if prepare() has yet to. The context must be current.
 */
CarveCudaStream *carve_cuda_device_stream(CarveCudaDevice *cuda);

/* Frees the stream and the staging memory. The context must be current. */
void carve_cuda_device_clear(CarveCudaDevice *cuda);

#endif
