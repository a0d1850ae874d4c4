/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame in flight: a stream, its buffers, and the work queued on it. The context must be
 * current, and failures are left in the driver's status. */

#ifndef CARVE_CUDA_SLOT_H
#define CARVE_CUDA_SLOT_H

#include "cuda/device.h"

typedef enum CarveCudaBuffer {
    CARVE_CUDA_FRAME_A, /* each step reads one frame and writes the other */
    CARVE_CUDA_FRAME_B,
    CARVE_CUDA_ENERGY,
    CARVE_CUDA_COLUMN,
    CARVE_CUDA_KEYS,
    CARVE_CUDA_SEAM,
    CARVE_CUDA_BESIDE,
    CARVE_CUDA_N_BUFFERS,
} CarveCudaBuffer;

typedef struct CarveCudaSlot {
    CarveCudaDevice *device;
    CUstream stream;
    CUevent done;
    void *pinned; /* the input on its way up, and then the result on its way down */
    void *buffers[CARVE_CUDA_N_BUFFERS];
    CarvePlane result; /* on the device */
    bool downloaded;   /* its copy to `pinned` has been queued */
} CarveCudaSlot;

/* Bytes of device memory for a slot. */
size_t carve_cuda_slot_memory(const CarveConfig *config);

/* How many multiprocessors' worth of blocks a frame keeps busy. */
int carve_cuda_slot_blocks(const CarveCudaDevice *device, CarveSize size);

/* Must be cleared even if it fails. */
void carve_cuda_slot_init(CarveCudaSlot *slot, CarveCudaDevice *device);
void carve_cuda_slot_clear(CarveCudaSlot *slot);

/* Queues all the work of a frame, without waiting for any. */
void carve_cuda_slot_start(CarveCudaSlot *slot, CarvePlane input);

void carve_cuda_slot_finish(CarveCudaSlot *slot, CarvePlane output);

#endif
