/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame in flight: a stream, its buffers, and the work queued on it. The context must be
 * current, and failures are left in the driver's status. */

#ifndef CARVE_CUDA_EXACT_FRAME_H
#define CARVE_CUDA_EXACT_FRAME_H

#include "cuda/launch.h"

typedef struct CarveCudaFrame {
    CarveCudaStream stream;
    void *pinned;    /* the input on its way up, and then the result on its way down */
    void *frames[2]; /* each step reads one and writes the other */
    void *planes;    /* of a pass */
    CarvePlaces *places, *pinned_places; /* across, and down */
    CarvePlane result;                   /* on the device */
    bool downloaded;                     /* its copy to `pinned` has been queued */
} CarveCudaFrame;

/* Bytes of device memory for a slot. */
size_t carve_cuda_frame_memory(const CarveConfig *config);

/* Must be cleared even if it fails. */
void carve_cuda_frame_init(CarveCudaFrame *slot, CarveCudaGpu *gpu);
void carve_cuda_frame_clear(CarveCudaFrame *slot);

/* Queues all the work of a frame, without waiting for any. */
void carve_cuda_frame_start(CarveCudaFrame *slot, CarvePlane input);

void carve_cuda_frame_finish(CarveCudaFrame *slot, CarvePlane output);

#endif
