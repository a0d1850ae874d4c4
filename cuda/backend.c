/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end: a GPU, its device, and a stream for each frame of the fast path. Any thread
 * may call, so the context is made current around each call. After a fault, every frame fails with
 * its cause until the next configuration. */

#include <stdlib.h>

#include "cuda/device.h"
#include "cuda/exact_frame.h"

enum {
    /* The driver's default number of hardware queues. More streams would wait on each other. */
    MAX_STREAMS = 8,
};

typedef struct Cuda {
    CarveCudaGpu gpu;
    CarveCudaDevice device;
    CarveCudaFrame slots[MAX_STREAMS];
    int n_slots;
} Cuda;

static void free_slots(Cuda *cuda)
{
    while (cuda->n_slots > 0)
        carve_cuda_frame_clear(&cuda->slots[--cuda->n_slots]);
}

static void free_memory(Cuda *cuda)
{
    if ((cuda->n_slots || cuda->device.stream.stream) && carve_cuda_enter(&cuda->gpu)) {
        free_slots(cuda);
        carve_cuda_device_clear(&cuda->device);
        carve_cuda_leave(&cuda->gpu);
    }
}

static void cuda_close(void *self)
{
    Cuda *cuda = self;

    free_memory(cuda);
    carve_cuda_gpu_close(&cuda->gpu);
    free(cuda);
}

static CarveStatus cuda_open(void **self, const CarveHost *host)
{
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");

    const CarveStatus status = carve_cuda_gpu_open(&cuda->gpu, host);
    if (status != CARVE_OK) {
        cuda_close(cuda);
        return status;
    }
    carve_cuda_device_init(&cuda->device, &cuda->gpu);
    *self = cuda;
    return CARVE_OK;
}

static const char *cuda_describe(const void *self)
{
    return ((const Cuda *)self)->gpu.description;
}

static CarveStatus cuda_reset(void *self, const CarveConfig *config)
{
    Cuda *cuda = self;

    cuda->gpu.driver.status = CARVE_OK;
    cuda->gpu.config = *config;
    free_memory(cuda);
    return cuda->gpu.driver.status;
}

static CarveDevice *cuda_device(void *self)
{
    return &((Cuda *)self)->device.base;
}

static CarveStatus cuda_configure(void *self, int *n_slots)
{
    Cuda *cuda = self;
    CarveCudaGpu *gpu = &cuda->gpu;
    const size_t bytes = carve_cuda_frame_memory(&gpu->config);
    /* It is useful to have as many frames as fill the GPU, and one more that is being copied. */
    const int useful = gpu->n_resident / carve_cuda_pass_blocks(gpu, gpu->config.in) + 1;
    const int wanted = carve_count_slots(&gpu->config, carve_min(useful, MAX_STREAMS), bytes);

    if (!carve_cuda_enter(gpu))
        return gpu->driver.status;
    while (cuda->n_slots < wanted && gpu->driver.status == CARVE_OK)
        carve_cuda_frame_init(&cuda->slots[cuda->n_slots++], gpu);

    /* Fewer slots will do, as long as there is one. */
    if (gpu->driver.status == CARVE_ERROR_MEMORY && cuda->n_slots) {
        carve_cuda_frame_clear(&cuda->slots[--cuda->n_slots]);
        gpu->driver.status = CARVE_OK;
        if (!cuda->n_slots)
            carve_cuda_fail_for_memory(gpu, bytes);
    }
    if (gpu->driver.status != CARVE_OK)
        free_slots(cuda);
    *n_slots = cuda->n_slots;
    return carve_cuda_leave(gpu);
}

static CarveStatus cuda_start(void *self, int slot, const CarveImage *input)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    carve_cuda_frame_start(&cuda->slots[slot], input, cuda->n_slots);
    return carve_cuda_leave(&cuda->gpu);
}

static CarveStatus cuda_finish(void *self, int slot, const CarveImage *output, CarvePlaces **places)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    carve_cuda_frame_finish(&cuda->slots[slot], output);
    *places = cuda->slots[slot].pinned_places;
    return carve_cuda_leave(&cuda->gpu);
}

static CarveStatus cuda_skip(void *self, int slot)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    carve_cuda_wait(&cuda->slots[slot].stream);
    return carve_cuda_leave(&cuda->gpu);
}

/* Queued work cannot be taken back, and its copies use buffers that the next frames will need. */
static void cuda_abandon(void *self)
{
    Cuda *cuda = self;
    CarveCudaDriver *driver = &cuda->gpu.driver;

    if (!carve_cuda_enter(&cuda->gpu))
        return;
    for (int i = 0; i < cuda->n_slots; i++)
        carve_cuda_check(driver, "cuStreamSynchronize",
                         driver->cuStreamSynchronize(cuda->slots[i].stream.stream));
    carve_cuda_leave(&cuda->gpu);
}

/* Which stream will take a frame is not known yet, so all of them wait. That holds up nothing that
 * they have been given before. */
static CarveStatus cuda_await_stream(void *self, void *other)
{
    Cuda *cuda = self;

    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;

    CarveCudaStream *stream = carve_cuda_device_stream(&cuda->device);
    CARVE_CU(&cuda->gpu.driver, cuEventRecord, stream->done, other);
    carve_cuda_await(stream, stream->done);
    for (int i = 0; i < cuda->n_slots; i++)
        carve_cuda_await(&cuda->slots[i].stream, stream->done);
    return carve_cuda_leave(&cuda->gpu);
}

const CarveBackendOps carve_cuda_backend = {
    .list_devices = carve_cuda_list_gpus,
    .open = cuda_open,
    .close = cuda_close,
    .describe = cuda_describe,
    .reset = cuda_reset,
    .device = cuda_device,
    .fast_path = {cuda_configure, cuda_start, cuda_finish, cuda_abandon, cuda_skip},
    .await_stream = cuda_await_stream,
};
