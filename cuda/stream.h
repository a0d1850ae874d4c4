/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A CUDA stream, which is a queue of work on the GPU. The context must be current, and failures are
 * left in the driver's status. */

#ifndef CARVE_CUDA_STREAM_H
#define CARVE_CUDA_STREAM_H

#include "cuda/gpu.h"

typedef struct CarveCudaStream {
    CarveCudaGpu *gpu;
    CUstream stream;
    CUevent done;
} CarveCudaStream;

/* A stream must be closed even if opening fails. Closing waits for its work. */
void carve_cuda_stream_open(CarveCudaStream *stream, CarveCudaGpu *gpu);
void carve_cuda_stream_close(CarveCudaStream *stream);

/* Allocates device memory, or pinned memory on the host. It returns NULL on failure, and
 * carve_cuda_free() accepts that. */
void *carve_cuda_alloc(CarveCudaGpu *gpu, CarveMemory memory, size_t bytes);
void carve_cuda_free(CarveCudaGpu *gpu, CarveMemory memory, void *block);

/* Queues a copy, and returns `dst`. A plane on the host must be in pinned memory. */
CarvePlane carve_cuda_copy(CarveCudaStream *stream, CarvePlane dst, CarvePlane src);

/* Queues a kernel, with a thread for each pixel of `size`. */
void carve_cuda_launch(CarveCudaStream *stream, CUfunction kernel, const void *argument,
                       CarveSize size);

/* Makes the work that is queued from now on wait for an event, as that was last recorded. */
void carve_cuda_await(CarveCudaStream *stream, CUevent event);

/* Waits for all queued work, and returns whether none has failed. */
bool carve_cuda_wait(CarveCudaStream *stream);

#endif
