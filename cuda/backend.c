/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end: a device, and a slot for each frame in flight. Any thread may call, so the
 * context is made current around each call. After a fault, every frame fails with its cause until
 * the next configuration. */

#include <stdlib.h>

#include "cuda/device.h"
#include "cuda/exact_frame.h"

enum {
    /* The driver's default number of hardware queues. More streams would wait on each other. */
    MAX_STREAMS = 8,
};

typedef struct Cuda {
    CarveCudaGpu gpu;
    CarveCudaFrame slots[MAX_STREAMS];
    int n_slots;
    CarveCudaDevice device;
} Cuda;

static void free_slots(Cuda *cuda)
{
    while (cuda->n_slots > 0)
        carve_cuda_frame_clear(&cuda->slots[--cuda->n_slots]);
}

static void cuda_close(void *self)
{
    Cuda *cuda = self;

    if ((cuda->n_slots || cuda->device.block) && carve_cuda_enter(&cuda->gpu)) {
        free_slots(cuda);
        carve_cuda_device_clear(&cuda->device);
        carve_cuda_leave(&cuda->gpu);
    }
    carve_cuda_gpu_close(&cuda->gpu);
    free(cuda);
}

static CarveStatus cuda_open(void **self, CarveContext *context)
{
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");

    carve_cuda_device_init(&cuda->device, &cuda->gpu);
    const CarveStatus status = carve_cuda_gpu_open(&cuda->gpu, context);
    if (status == CARVE_OK)
        *self = cuda;
    else
        cuda_close(cuda);
    return status;
}

static const char *cuda_describe(const void *self)
{
    return ((const Cuda *)self)->gpu.description;
}

static CarveDevice *cuda_wide(void *self)
{
    return &((Cuda *)self)->device.base;
}

static CarveStatus cuda_configure(void *self, int *n_slots)
{
    Cuda *cuda = self;
    CarveCudaDriver *driver = &cuda->gpu.driver;
    const CarveConfig *config = &driver->context->config;
    const size_t bytes = carve_cuda_frame_memory(config);
    /* As many frames as fill the card, and one more that is being copied. */
    const int useful = cuda->gpu.n_resident / carve_cuda_pass_blocks(&cuda->gpu, config->in) + 1;
    const int wanted = carve_count_slots(config, carve_min(useful, MAX_STREAMS), bytes);

    driver->status = CARVE_OK;
    if (!carve_cuda_enter(&cuda->gpu))
        return driver->status;
    free_slots(cuda);
    while (cuda->n_slots < wanted && driver->status == CARVE_OK)
        carve_cuda_frame_init(&cuda->slots[cuda->n_slots++], &cuda->gpu);

    if (driver->status == CARVE_ERROR_MEMORY) {
        carve_cuda_frame_clear(&cuda->slots[--cuda->n_slots]);
        driver->status = CARVE_OK;
        if (!cuda->n_slots)
            carve_cuda_fail_for_memory(driver, bytes);
    }
    if (driver->status != CARVE_OK)
        free_slots(cuda);
    if (carve_cuda_leave(&cuda->gpu) == CARVE_OK)
        *n_slots = cuda->n_slots;
    return driver->status;
}

static CarveStatus with_slot(Cuda *cuda, int slot, void step(CarveCudaFrame *, CarvePlane),
                             CarvePlane plane)
{
    if (cuda->gpu.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->gpu))
        return cuda->gpu.driver.status;
    step(&cuda->slots[slot], plane);
    return carve_cuda_leave(&cuda->gpu);
}

static CarveStatus cuda_start(void *self, int slot, CarvePlane input)
{
    return with_slot(self, slot, carve_cuda_frame_start, input);
}

static CarveStatus cuda_finish(void *self, int slot, CarvePlane output)
{
    return with_slot(self, slot, carve_cuda_frame_finish, output);
}

/* Queued work cannot be taken back, and its copies use buffers that the next frames will. */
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

const CarveBackendOps carve_cuda_backend = {
    .memory = CARVE_MEMORY_CUDA,
    .open = cuda_open,
    .close = cuda_close,
    .describe = cuda_describe,
    .device = cuda_wide,
    .configure = cuda_configure,
    .start = cuda_start,
    .finish = cuda_finish,
    .abandon = cuda_abandon,
};
