/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CUDA back end: a device, and a slot for each frame in flight. Any thread may call, so the
 * context is made current around each call. After a fault, every frame fails with its cause until
 * the next configuration. */

#include <stdlib.h>

#include "cuda/slot.h"
#include "cuda/wide.h"

enum {
    /* The driver's default number of hardware queues. More streams would wait on each other. */
    MAX_STREAMS = 8,
};

typedef struct Cuda {
    CarveCudaDevice device;
    CarveCudaSlot slots[MAX_STREAMS];
    int n_slots;
    CarveCudaWide wide;
} Cuda;

static void free_slots(Cuda *cuda)
{
    while (cuda->n_slots > 0)
        carve_cuda_slot_clear(&cuda->slots[--cuda->n_slots]);
}

static void cuda_close(void *self)
{
    Cuda *cuda = self;

    if ((cuda->n_slots || cuda->wide.block) && carve_cuda_enter(&cuda->device)) {
        free_slots(cuda);
        carve_cuda_wide_clear(&cuda->wide);
        carve_cuda_leave(&cuda->device);
    }
    carve_cuda_device_close(&cuda->device);
    free(cuda);
}

static CarveStatus cuda_open(void **self, CarveContext *context)
{
    Cuda *cuda = calloc(1, sizeof *cuda);
    if (!cuda)
        return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");

    carve_cuda_wide_init(&cuda->wide, &cuda->device);
    const CarveStatus status = carve_cuda_device_open(&cuda->device, context);
    if (status == CARVE_OK)
        *self = cuda;
    else
        cuda_close(cuda);
    return status;
}

static const char *cuda_describe(const void *self)
{
    return ((const Cuda *)self)->device.description;
}

static CarveWide *cuda_wide(void *self)
{
    return &((Cuda *)self)->wide.base;
}

static CarveStatus cuda_configure(void *self, int *n_slots)
{
    Cuda *cuda = self;
    CarveCudaDriver *driver = &cuda->device.driver;
    const CarveConfig *config = &driver->context->config;
    const size_t bytes = carve_cuda_slot_memory(config);
    /* As many frames as fill the card, and one more that is being copied. */
    const int useful =
        cuda->device.n_resident / carve_cuda_pass_blocks(&cuda->device, config->in) + 1;
    const int wanted = carve_count_slots(config, carve_min(useful, MAX_STREAMS), bytes);

    driver->status = CARVE_OK;
    if (!carve_cuda_enter(&cuda->device))
        return driver->status;
    free_slots(cuda);
    while (cuda->n_slots < wanted && driver->status == CARVE_OK)
        carve_cuda_slot_init(&cuda->slots[cuda->n_slots++], &cuda->device);

    if (driver->status == CARVE_ERROR_MEMORY) {
        carve_cuda_slot_clear(&cuda->slots[--cuda->n_slots]);
        driver->status = CARVE_OK;
        if (!cuda->n_slots)
            carve_cuda_fail_for_memory(driver, bytes);
    }
    if (driver->status != CARVE_OK)
        free_slots(cuda);
    if (carve_cuda_leave(&cuda->device) == CARVE_OK)
        *n_slots = cuda->n_slots;
    return driver->status;
}

static CarveStatus with_slot(Cuda *cuda, int slot, void step(CarveCudaSlot *, CarvePlane),
                             CarvePlane plane)
{
    if (cuda->device.driver.status != CARVE_OK || !carve_cuda_enter(&cuda->device))
        return cuda->device.driver.status;
    step(&cuda->slots[slot], plane);
    return carve_cuda_leave(&cuda->device);
}

static CarveStatus cuda_start(void *self, int slot, CarvePlane input)
{
    return with_slot(self, slot, carve_cuda_slot_start, input);
}

static CarveStatus cuda_finish(void *self, int slot, CarvePlane output)
{
    return with_slot(self, slot, carve_cuda_slot_finish, output);
}

/* Queued work cannot be taken back, and its copies use buffers that the next frames will. */
static void cuda_abandon(void *self)
{
    Cuda *cuda = self;
    CarveCudaDriver *driver = &cuda->device.driver;

    if (!carve_cuda_enter(&cuda->device))
        return;
    for (int i = 0; i < cuda->n_slots; i++)
        carve_cuda_check(driver, "cuStreamSynchronize",
                         driver->cuStreamSynchronize(cuda->slots[i].stream.stream));
    carve_cuda_leave(&cuda->device);
}

const CarveBackendOps carve_cuda_backend = {
    .memory = CARVE_MEMORY_CUDA,
    .open = cuda_open,
    .close = cuda_close,
    .describe = cuda_describe,
    .wide = cuda_wide,
    .configure = cuda_configure,
    .start = cuda_start,
    .finish = cuda_finish,
    .abandon = cuda_abandon,
};
