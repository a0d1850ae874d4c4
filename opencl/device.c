/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "opencl/device.h"

#include <stdlib.h>

#include "opencl/seams.h"

/* What a CarveBuffer stands for. */
typedef struct Buffer {
    cl_mem handle;
    size_t bytes;
} Buffer;

static CarveClApi *api_of(CarveDevice *device)
{
    return &((CarveClDevice *)device)->gpu->api;
}

static cl_mem handle_of(CarveDevicePlane plane)
{
    return plane.buffer ? ((Buffer *)plane.buffer)->handle : NULL;
}

/* This runs even after a failure, since the queue may still be using memory that is to be freed. */
static void finish_queue(CarveClDevice *cl)
{
    if (cl->queue)
        carve_cl_check(&cl->gpu->api, "clFinish", cl->gpu->api.clFinish(cl->queue));
}

void carve_cl_device_clear(CarveClDevice *cl)
{
    finish_queue(cl);
    if (cl->queue)
        cl->gpu->api.clReleaseCommandQueue(cl->queue);
    cl->queue = NULL;
    carve_staging_finish(&cl->staging, &cl->base, false);
    carve_arena_free(&cl->staging.arena);
}

static CarveStatus cl_prepare(CarveDevice *device)
{
    CarveClDevice *cl = (CarveClDevice *)device;
    const CarveClContext *context = cl->gpu->context;
    CarveClApi *api = api_of(device);
    CarveArena block = {.used = carve_staging_bytes(device->config)};

    if (cl->queue || api->status != CARVE_OK)
        return api->status;
    if (!carve_arena_allocate(&block))
        return carve_fail_for_memory(device->log, "memory", device->config->in, block.used);
    cl->staging.arena = block;
    cl->queue = CARVE_CL_NEW(api, clCreateCommandQueue, context->handle, context->device, 0);
    if (!cl->queue)
        carve_cl_device_clear(cl);
    return api->status;
}

/* Drivers put off allocating until a buffer is used, and some then crash. So the device's limits
 * are checked here. */
static CarveStatus cl_alloc(CarveDevice *device, size_t bytes, CarveBuffer **result)
{
    CarveClContext *context = ((CarveClDevice *)device)->gpu->context;
    CarveClApi *api = api_of(device);
    const CarveSize size = device->config->in;

    if (api->status != CARVE_OK)
        return api->status;
    if (bytes > context->largest_buffer)
        return carve_fail(device->log, CARVE_ERROR_MEMORY,
                          "Out of OpenCL memory: carving a %dx%d frame takes a buffer of %zu MiB, "
                          "and the device allows %zu.",
                          size.width, size.height, (bytes >> 20) + 1,
                          (size_t)(context->largest_buffer >> 20));

    Buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer)
        return carve_fail(device->log, CARVE_ERROR_MEMORY, "Out of memory.");
    if (atomic_fetch_add(&context->memory_used, bytes) + bytes <= context->memory)
        buffer->handle =
            CARVE_CL_NEW(api, clCreateBuffer, context->handle, CL_MEM_READ_WRITE, bytes, NULL);
    if (buffer->handle) {
        buffer->bytes = bytes;
        *result = (CarveBuffer *)buffer;
        return CARVE_OK;
    }
    context->memory_used -= bytes;
    free(buffer);
    return api->status == CARVE_ERROR_DEVICE
               ? api->status
               : carve_fail_for_memory(device->log, "OpenCL memory", size, bytes);
}

/* OpenCL keeps a buffer until the work that uses it is done. */
static void cl_free(CarveDevice *device, CarveBuffer *handle)
{
    Buffer *buffer = (Buffer *)handle;

    api_of(device)->clReleaseMemObject(buffer->handle);
    ((CarveClDevice *)device)->gpu->context->memory_used -= buffer->bytes;
    free(buffer);
}

static CarveStatus cl_status(CarveDevice *device)
{
    return api_of(device)->status;
}

/* Rows with gaps between them go one by one. Only views have such, and drivers' calls for
 * rectangles are less well tried. */
static void queue_copy(CarveDevice *device, CarveMirror staged, bool is_upload)
{
    cl_command_queue queue = ((CarveClDevice *)device)->queue;
    const int n_rows = staged.device.stride == staged.host.stride ? staged.host.height : 1;
    const size_t bytes = n_rows * staged.host.stride;

    for (int y = 0; y < staged.host.height; y += n_rows) {
        const size_t offset = staged.device.offset + y * staged.device.stride;

        if (is_upload)
            CARVE_CL(api_of(device), clEnqueueWriteBuffer, queue, handle_of(staged.device),
                     CL_FALSE, offset, bytes, carve_row(staged.host, y), 0, NULL, NULL);
        else
            CARVE_CL(api_of(device), clEnqueueReadBuffer, queue, handle_of(staged.device), CL_FALSE,
                     offset, bytes, carve_row(staged.host, y), 0, NULL, NULL);
    }
}

static void cl_upload(CarveDevice *device, CarveMirror plane)
{
    carve_staging_transfer(&((CarveClDevice *)device)->staging, device, plane, true);
}

static void cl_download(CarveDevice *device, CarveMirror plane)
{
    carve_staging_transfer(&((CarveClDevice *)device)->staging, device, plane, false);
}

static bool cl_wait(CarveDevice *device)
{
    CarveClDevice *cl = (CarveClDevice *)device;

    finish_queue(cl);
    return carve_staging_finish(&cl->staging, device, cl_status(device) == CARVE_OK);
}

void carve_cl_launch(CarveClDevice *cl, CarveClKernel kernel, const CarveClCall *call,
                     CarveSize size)
{
    CarveClApi *api = &cl->gpu->api;
    cl_kernel handle = cl->gpu->kernels[kernel].handle;
    const int group_size = cl->gpu->kernels[kernel].group_size;
    const size_t items[] = {carve_round_up(size.width, group_size), size.height},
                 group[] = {group_size, 1};
    CarveClArgs args = {.params = call->params};

    for (int i = 0; i < CARVE_CL_PLANES; i++) {
        const CarveDevicePlane plane = call->planes[i];
        cl_mem buffer = handle_of(plane);

        args.planes[i] = (CarveClPlane){plane.offset, (int32_t)plane.stride, plane.width,
                                        plane.height, plane.pixel_size};
        CARVE_CL(api, clSetKernelArg, handle, i, sizeof(cl_mem), &buffer);
    }
    CARVE_CL(api, clSetKernelArg, handle, CARVE_CL_PLANES, sizeof args, &args);
    CARVE_CL(api, clEnqueueNDRangeKernel, cl->queue, handle, 2, NULL, items, group, 0, NULL, NULL);
}

void carve_cl_launch_groups(CarveClDevice *cl, CarveClKernel kernel, const CarveClCall *call,
                            int n_groups)
{
    carve_cl_launch(cl, kernel, call,
                    (CarveSize){n_groups * cl->gpu->kernels[kernel].group_size, 1});
}

static void launch_over_dst(CarveDevice *device, CarveClKernel kernel, const CarveClCall *call)
{
    carve_cl_launch((CarveClDevice *)device, kernel, call, carve_device_size(call->planes[0]));
}

static void cl_run_op(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    launch_over_dst(
        device, (CarveClKernel)op,
        &(CarveClCall){{call->dst, call->src[0], call->src[1], call->src[2], call->src[3]},
                       {.op = call->params}});
}

static void cl_downscale(CarveDevice *device, const CarveDownscaleCall *call)
{
    launch_over_dst(
        device, CARVE_CL_downscale,
        &(CarveClCall){{call->dst, call->src}, {.downscale = {call->n_channels, call->depth}}});
}

static void cl_resample(CarveDevice *device, const CarveResampleCall *calls, int n_calls)
{
    for (const CarveResampleCall *call = calls; call < calls + n_calls; call++)
        launch_over_dst(device, CARVE_CL_resample,
                        &(CarveClCall){{call->dst, call->src, call->mesh, call->filters},
                                       {.resample = call->params}});
}

void carve_cl_device_init(CarveClDevice *cl, CarveClGpu *gpu)
{
    static const CarveDeviceOps ops = {
        .prepare = cl_prepare,
        .alloc = cl_alloc,
        .free = cl_free,
        .begin = cl_status,
        .end = cl_status,
        .upload = cl_upload,
        .download = cl_download,
        .wait = cl_wait,
        .run_op = cl_run_op,
        .downscale = cl_downscale,
        .resample = cl_resample,
        .general_dp = carve_cl_general_dp,
        .general_dp_scratch = carve_cl_seams_scratch,
    };

    *cl = (CarveClDevice){
        .base = {&ops, CARVE_MEMORY_NONE, gpu->api.log, &gpu->config, gpu->copiers, gpu->context,
                 .largest_buffer = gpu->context->largest_buffer},
        .gpu = gpu,
        .staging.queue_copy = queue_copy,
    };
}
