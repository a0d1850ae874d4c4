/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One frame in flight on the fast path for exact mode: a stream, its buffers, and the work queued
 * on it. The context must be current, and failures are left in the driver's status. */

#ifndef CARVE_CUDA_EXACT_FRAME_H
#define CARVE_CUDA_EXACT_FRAME_H

#include "carve/backend/remapper.h"
#include "cuda/launch.h"

typedef struct CarveCudaFrame {
    CarveCudaStream stream;
    void *pinned;                        /* for an input and then a result on the host, if any */
    void *images[2];                     /* each step reads one and writes the other */
    void *pass_planes;                   /* see carve_cuda_pass_reserve() */
    CarvePlaces *places, *pinned_places; /* one for each axis */
    void *remapper_block;                /* only for a format that is remapped */
    CarveRemapper remapper;

    /* On the GPU: the picture, or its working image, as far as the queued work carves it. */
    CarvePlane plane;
    CarveImage result;  /* on the GPU */
    int n_in_flight;    /* frames that share the GPU */
    bool is_downloaded; /* the result's copy to `pinned` has been queued */
} CarveCudaFrame;

/* Returns the bytes of the GPU's memory that a frame takes. */
size_t carve_cuda_frame_memory(const CarveConfig *config);

/* The frame must be cleared even if this fails. */
void carve_cuda_frame_init(CarveCudaFrame *frame, CarveCudaGpu *gpu);
void carve_cuda_frame_clear(CarveCudaFrame *frame);

/* Queues all the work of a frame, without waiting for any. */
void carve_cuda_frame_start(CarveCudaFrame *frame, const CarveImage *input, int n_in_flight);

/* Waits for the frame's work, and writes the result. */
void carve_cuda_frame_finish(CarveCudaFrame *frame, const CarveImage *output);

#endif
