/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/stream.h"

/* A call that fails may have written anything, so a handle is kept only if it succeeds. */
void carve_cuda_stream_open(CarveCudaStream *s, CarveCudaGpu *gpu)
{
    CUstream stream;
    CUevent event;

    *s = (CarveCudaStream){.gpu = gpu};
    if (CARVE_CU(&gpu->driver, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING))
        s->stream = stream;
    /* Waiting on a stream would spin, unless whoever made the context chose otherwise. */
    if (CARVE_CU(&gpu->driver, cuEventCreate, &event,
                 CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
        s->done = event;
}

void carve_cuda_stream_close(CarveCudaStream *s)
{
    if (s->stream) {
        s->gpu->driver.cuStreamSynchronize(s->stream);
        s->gpu->driver.cuStreamDestroy(s->stream);
    }
    if (s->done)
        s->gpu->driver.cuEventDestroy(s->done);
    s->stream = NULL;
    s->done = NULL;
}

void *carve_cuda_alloc(CarveCudaGpu *gpu, CarveMemory memory, size_t bytes)
{
    CUdeviceptr address;
    void *pinned;

    if (memory == CARVE_MEMORY_HOST)
        return CARVE_CU(&gpu->driver, cuMemAllocHost, &pinned, bytes) ? pinned : NULL;
    return CARVE_CU(&gpu->driver, cuMemAlloc, &address, bytes) ? (void *)(uintptr_t)address : NULL;
}

void carve_cuda_free(CarveCudaGpu *gpu, CarveMemory memory, void *block)
{
    if (block && memory == CARVE_MEMORY_HOST)
        gpu->driver.cuMemFreeHost(block);
    else if (block)
        gpu->driver.cuMemFree((uintptr_t)block);
}

CarvePlane carve_cuda_copy(CarveCudaStream *s, CarvePlane dst, CarvePlane src)
{
    const CUDA_MEMCPY2D copy = {
        .srcMemoryType =
            src.memory == CARVE_MEMORY_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .srcHost = src.data,
        .srcDevice = (uintptr_t)src.data,
        .srcPitch = src.stride,
        .dstMemoryType =
            dst.memory == CARVE_MEMORY_HOST ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        .dstHost = dst.data,
        .dstDevice = (uintptr_t)dst.data,
        .dstPitch = dst.stride,
        .WidthInBytes = (size_t)src.width * src.pixel_size,
        .Height = src.height,
    };

    /* Within the device, the driver may refuse a pitch that it did not choose. */
    if (src.memory == dst.memory)
        carve_cuda_launch(s, s->gpu->carve_copy_bytes, &(CarveCudaPass){.src = src, .dst = dst},
                          (CarveSize){src.width * src.pixel_size, src.height});
    else
        CARVE_CU(&s->gpu->driver, cuMemcpy2DAsync, &copy, s->stream);
    return dst;
}

void carve_cuda_launch(CarveCudaStream *s, CUfunction kernel, const void *argument, CarveSize size)
{
    CARVE_CU(&s->gpu->driver, cuLaunchKernel, kernel, carve_div_up(size.width, CARVE_WARP_SIZE),
             carve_div_up(size.height, CARVE_PIXEL_ROWS), 1, CARVE_WARP_SIZE, CARVE_PIXEL_ROWS, 1,
             0, s->stream, (void *[]){(void *)argument}, NULL);
}

void carve_cuda_await(CarveCudaStream *s, CUevent event)
{
    CARVE_CU(&s->gpu->driver, cuStreamWaitEvent, s->stream, event, 0);
}

bool carve_cuda_wait(CarveCudaStream *s)
{
    CARVE_CU(&s->gpu->driver, cuEventRecord, s->done, s->stream);
    return CARVE_CU(&s->gpu->driver, cuEventSynchronize, s->done);
}
