/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A queue of work on the device. The context must be current, and failures are left in the driver's
 * status. */

#ifndef CARVE_CUDA_STREAM_H
#define CARVE_CUDA_STREAM_H

#include "cuda/gpu.h"

typedef struct CarveCudaStream {
    CarveCudaGpu *gpu;
    CUstream stream;
    CUevent done;
} CarveCudaStream;

/* Must be closed even if it fails. Closing waits for the work. */
void carve_cuda_stream_open(CarveCudaStream *stream, CarveCudaGpu *gpu);
void carve_cuda_stream_close(CarveCudaStream *stream);

/* Device memory, or pinned memory on the host. NULL on failure. Freeing takes NULL. */
void *carve_cuda_alloc(CarveCudaGpu *gpu, CarveMemory memory, size_t bytes);
void carve_cuda_free(CarveCudaGpu *gpu, CarveMemory memory, void *block);

/* A plane on the host must be pinned. Returns `dst`. */
CarvePlane carve_cuda_copy(CarveCudaStream *stream, CarvePlane dst, CarvePlane src);

/* With a thread for each cell of `size`. */
void carve_cuda_launch(CarveCudaStream *stream, CUfunction kernel, const void *argument,
                       CarveSize size);

bool carve_cuda_wait(CarveCudaStream *stream);

#endif
