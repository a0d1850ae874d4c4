/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The OpenCL back end: a device, and a queue for each frame of the fast path. After a fault, every
 * frame fails with its cause until the next configuration. */

#include <stdio.h>
#include <stdlib.h>

#include "opencl/exact_frame.h"

enum {
    MAX_QUEUES = 4, /* few drivers run more at once */
};

typedef struct OpenCl {
    CarveClGpu gpu;
    CarveClDevice device;
    CarveClFrame slots[MAX_QUEUES];
    int n_slots;
    char description[CARVE_TEXT_SIZE];
} OpenCl;

static void free_memory(OpenCl *cl)
{
    while (cl->n_slots > 0)
        carve_cl_frame_clear(&cl->slots[--cl->n_slots]);
    carve_cl_device_clear(&cl->device);
}

static void opencl_close(void *self)
{
    OpenCl *cl = self;

    free_memory(cl);
    carve_cl_gpu_close(&cl->gpu);
    free(cl);
}

static CarveStatus opencl_open(void **self, const CarveHost *host)
{
    OpenCl *cl = calloc(1, sizeof *cl);
    CarveStatus status;

    if (!cl)
        return carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");
    status = carve_cl_gpu_open(&cl->gpu, host);
    if (status != CARVE_OK) {
        opencl_close(cl);
        return status;
    }
    carve_cl_device_init(&cl->device, &cl->gpu);
    snprintf(cl->description, sizeof cl->description, "OpenCL (%s)", cl->gpu.context->name);
    *self = cl;
    return CARVE_OK;
}

static const char *opencl_describe(const void *self)
{
    return ((const OpenCl *)self)->description;
}

static CarveStatus opencl_reset(void *self, const CarveConfig *config)
{
    OpenCl *cl = self;

    free_memory(cl);
    cl->gpu.api.status = CARVE_OK;
    cl->gpu.config = *config;
    return CARVE_OK;
}

static CarveDevice *opencl_device(void *self)
{
    return &((OpenCl *)self)->device.base;
}

static CarveStatus opencl_configure(void *self, int *n_slots)
{
    OpenCl *cl = self;
    const CarveClContext *context = cl->gpu.context;
    const int n_groups = carve_div_up(cl->gpu.config.in.width, CARVE_CL_SPAN_BANDS * context->band);
    /* As many frames as the DP needs to fill the device, and one more that is being queued. */
    const int useful = carve_min(carve_div_up((int)context->n_units, n_groups) + 1, MAX_QUEUES);
    const int wanted = carve_count_slots(&cl->gpu.config, useful, carve_cl_frame_memory(&cl->gpu));
    CarveStatus status = CARVE_OK;

    while (cl->n_slots < wanted && status == CARVE_OK)
        status = carve_cl_frame_init(&cl->slots[cl->n_slots++], &cl->gpu);

    /* Fewer slots will do, as long as there is one. */
    if (status == CARVE_ERROR_MEMORY && cl->n_slots > 1) {
        carve_cl_frame_clear(&cl->slots[--cl->n_slots]);
        status = cl->gpu.api.status = CARVE_OK;
    }
    *n_slots = cl->n_slots;
    return status;
}

static CarveStatus opencl_start(void *self, int slot, const CarveImage *input)
{
    OpenCl *cl = self;

    if (cl->gpu.api.status == CARVE_OK)
        carve_cl_frame_start(&cl->slots[slot], input);
    return cl->gpu.api.status;
}

static CarveStatus opencl_finish(void *self, int slot, const CarveImage *output,
                                 CarvePlaces **places)
{
    OpenCl *cl = self;

    if (cl->gpu.api.status == CARVE_OK)
        carve_export_frame(&cl->slots[slot].store, output);
    *places = (CarvePlaces *)cl->slots[slot].places.host.data;
    return cl->gpu.api.status;
}

static CarveStatus opencl_skip(void *self, int slot)
{
    OpenCl *cl = self;
    CarveDevice *device = &cl->slots[slot].device.base;

    device->ops->wait(device);
    return cl->gpu.api.status;
}

/* Queued work cannot be taken back, and its staging memory is needed for the next frames. */
static void opencl_abandon(void *self)
{
    for (int i = 0; i < ((OpenCl *)self)->n_slots; i++)
        opencl_skip(self, i);
}

const CarveBackendOps carve_opencl_backend = {
    .list_devices = carve_cl_list_devices,
    .open = opencl_open,
    .close = opencl_close,
    .describe = opencl_describe,
    .reset = opencl_reset,
    .device = opencl_device,
    .fast_path = {opencl_configure, opencl_start, opencl_finish, opencl_abandon, opencl_skip},
};
