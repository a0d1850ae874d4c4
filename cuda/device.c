/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/device.h"

static const CarveConfig *config_of(const CarveCudaDevice *cuda)
{
    return &cuda->stream.gpu->driver.context->config;
}

static void free_frames(CarveCudaDevice *cuda)
{
    carve_cuda_stream_close(&cuda->stream);
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_HOST, cuda->pinned);
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_CUDA, cuda->block);
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_CUDA, cuda->base.room);
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_HOST, cuda->base.host_room);
    cuda->pinned = cuda->block = cuda->base.room = cuda->base.host_room = NULL;
}

static void free_shared(CarveCudaDevice *cuda)
{
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_HOST, cuda->base.shared);
    carve_cuda_free(cuda->stream.gpu, CARVE_MEMORY_CUDA, cuda->twin);
    cuda->base.shared = cuda->twin = NULL;
    cuda->shared_bytes = 0;
}

void carve_cuda_device_clear(CarveCudaDevice *cuda)
{
    free_frames(cuda);
    free_shared(cuda);
}

static size_t layout(CarveCudaDevice *cuda, const CarveDevicePlan *plan)
{
    const CarveConfig *config = config_of(cuda);
    CarveArena arena = {.block = cuda->block};

    cuda->base.between = carve_take_image(&arena, config->format, plan->between, CARVE_MEMORY_CUDA);
    cuda->result = carve_take_image(&arena, config->format, config->out, CARVE_MEMORY_CUDA);
    cuda->frames =
        carve_arena_take(&arena, plan->n_slots, carve_image_memory(config->format, config->in));
    return arena.used;
}

static CarveStatus cuda_prepare(CarveDevice *device, const CarveDevicePlan *plan)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    CarveCudaGpu *gpu = cuda->stream.gpu;
    const CarveConfig *config = config_of(cuda);
    const size_t in_bytes = carve_image_memory(config->format, config->in),
                 out_bytes = carve_image_memory(config->format, config->out);

    device->is_fresh = gpu->driver.status != CARVE_OK || plan->shared_bytes != cuda->shared_bytes;
    gpu->driver.status = CARVE_OK;
    if (!carve_cuda_enter(gpu))
        return gpu->driver.status;

    free_frames(cuda);
    if (device->is_fresh) {
        free_shared(cuda);
        device->shared = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, plan->shared_bytes);
        cuda->twin = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, plan->shared_bytes);
        cuda->shared_bytes = plan->shared_bytes;
    }
    const size_t bytes = layout(cuda, plan);
    carve_cuda_stream_open(&cuda->stream, gpu);
    cuda->pinned =
        carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, in_bytes > out_bytes ? in_bytes : out_bytes);
    cuda->block = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, bytes);
    layout(cuda, plan);

    if (gpu->driver.status == CARVE_ERROR_MEMORY)
        carve_cuda_fail_for_memory(&gpu->driver, bytes + plan->shared_bytes);
    if (gpu->driver.status != CARVE_OK)
        carve_cuda_device_clear(cuda);
    return carve_cuda_leave(gpu);
}

static CarveStatus cuda_begin(CarveDevice *device)
{
    CarveCudaGpu *gpu = ((CarveCudaDevice *)device)->stream.gpu;

    if (gpu->driver.status == CARVE_OK)
        carve_cuda_enter(gpu);
    return gpu->driver.status;
}

static CarveStatus cuda_end(CarveDevice *device)
{
    return carve_cuda_leave(((CarveCudaDevice *)device)->stream.gpu);
}

static CarveImage image_in(const CarveCudaDevice *cuda, uint8_t *block, CarveSize size,
                           CarveMemory memory)
{
    return carve_take_image(&(CarveArena){.block = block}, config_of(cuda)->format, size, memory);
}

/* The pinned frame is free: the last calls ended in a pull or a delivery, which wait. */
static CarveImage cuda_hold(CarveDevice *device, int slot, const CarveImage *frame)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    const CarveConfig *config = config_of(cuda);
    const CarveImage pinned = image_in(cuda, cuda->pinned, config->in, CARVE_MEMORY_HOST);
    const CarveImage held =
        image_in(cuda, cuda->frames + slot * carve_image_memory(config->format, config->in),
                 config->in, CARVE_MEMORY_CUDA);

    if (frame->planes[0].memory == CARVE_MEMORY_CUDA)
        return *frame;
    for (int i = 0; i < frame->n_planes; i++) {
        carve_cuda_stage(cuda->stream.gpu, pinned.planes[i], frame->planes[i]);
        carve_cuda_copy(&cuda->stream, held.planes[i], pinned.planes[i]);
    }
    return held;
}

static CarveImage cuda_target(CarveDevice *device, const CarveImage *frame)
{
    return frame->planes[0].memory == CARVE_MEMORY_CUDA ? *frame
                                                        : ((CarveCudaDevice *)device)->result;
}

static void cuda_deliver(CarveDevice *device, const CarveImage *frame)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    const CarveImage pinned = image_in(cuda, cuda->pinned, config_of(cuda)->out, CARVE_MEMORY_HOST);
    const int n_copies = frame->planes[0].memory == CARVE_MEMORY_HOST ? frame->n_planes : 0;

    for (int i = 0; i < n_copies; i++)
        carve_cuda_copy(&cuda->stream, pinned.planes[i], cuda->result.planes[i]);
    if (!carve_cuda_wait(&cuda->stream))
        return;
    for (int i = 0; i < n_copies; i++)
        carve_cuda_stage(cuda->stream.gpu, frame->planes[i], pinned.planes[i]);
}

static bool cuda_reserve(CarveDevice *device, size_t bytes, size_t host_bytes)
{
    CarveCudaGpu *gpu = ((CarveCudaDevice *)device)->stream.gpu;

    device->room = carve_cuda_alloc(gpu, CARVE_MEMORY_CUDA, bytes);
    device->host_room = carve_cuda_alloc(gpu, CARVE_MEMORY_HOST, host_bytes);
    if (gpu->driver.status == CARVE_ERROR_MEMORY)
        carve_cuda_fail_for_memory(&gpu->driver, bytes);
    return device->host_room;
}

static bool cuda_transfer(CarveDevice *device, CarvePlane dst, CarvePlane src)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;

    carve_cuda_copy(&cuda->stream, dst, src);
    return carve_cuda_wait(&cuda->stream);
}

static void *twin_of(const CarveCudaDevice *cuda, const void *shared)
{
    return cuda->twin + ((const uint8_t *)shared - cuda->base.shared);
}

static CarvePlane on_device(const CarveCudaDevice *cuda, CarvePlane plane)
{
    if (plane.data && plane.memory == CARVE_MEMORY_HOST) {
        plane.data = twin_of(cuda, plane.data);
        plane.memory = CARVE_MEMORY_CUDA;
    }
    return plane;
}

static CarvePlane as_bytes(const void *shared, size_t bytes)
{
    return (CarvePlane){(uint8_t *)shared, (ptrdiff_t)bytes, (int)bytes, 1, 1, CARVE_MEMORY_HOST};
}

static void cuda_push(CarveDevice *device, const void *shared, size_t bytes)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    carve_cuda_copy(&cuda->stream, on_device(cuda, as_bytes(shared, bytes)),
                    as_bytes(shared, bytes));
}

static bool cuda_pull(CarveDevice *device, void *shared, size_t bytes)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    carve_cuda_copy(&cuda->stream, as_bytes(shared, bytes),
                    on_device(cuda, as_bytes(shared, bytes)));
    return carve_cuda_wait(&cuda->stream);
}

static void cuda_shrink(CarveDevice *device, const CarveDownscaleArgs *shrink)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    CarveDownscaleArgs there = *shrink;

    there.dst = on_device(cuda, there.dst);
    carve_cuda_launch(&cuda->stream, cuda->stream.gpu->carve_downscale, &there,
                      carve_plane_size(there.dst));
}

static void cuda_stencil(CarveDevice *device, CarveOp op, const CarveOpArgs *args)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    CarveCudaOp there = {op, *args};

    there.args.dst = on_device(cuda, args->dst);
    for (size_t i = 0; i < sizeof args->src / sizeof *args->src; i++)
        there.args.src[i] = on_device(cuda, args->src[i]);
    carve_cuda_launch(&cuda->stream, cuda->stream.gpu->carve_op, &there,
                      carve_plane_size(args->dst));
}

static void cuda_resample(CarveDevice *device, const CarveResampleArgs *warp)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    CarveResampleArgs there = *warp;

    there.knots = twin_of(cuda, warp->knots);
    there.filters = twin_of(cuda, warp->filters);
    carve_cuda_launch(&cuda->stream, cuda->stream.gpu->carve_resample_pixels, &there,
                      carve_plane_size(there.dst));
}

static bool cuda_search(CarveDevice *device, const CarveGeneralDp *search)
{
    CarveCudaDevice *cuda = (CarveCudaDevice *)device;
    CarveGeneralDp there = *search;

    *search->progress = (CarveDpProgress){search->guide.width, false};
    cuda_push(device, search->progress, sizeof *search->progress);
    there.progress = twin_of(cuda, search->progress);
    carve_cuda_general_dp(&cuda->stream, there);
    return cuda_pull(device, search->progress, sizeof *search->progress);
}

void carve_cuda_device_init(CarveCudaDevice *cuda, CarveCudaGpu *gpu)
{
    static const CarveDeviceOps ops = {
        .prepare = cuda_prepare,
        .begin = cuda_begin,
        .end = cuda_end,
        .hold = cuda_hold,
        .target = cuda_target,
        .deliver = cuda_deliver,
        .reserve = cuda_reserve,
        .transfer = cuda_transfer,
        .search = cuda_search,
        .push = cuda_push,
        .pull = cuda_pull,
        .shrink = cuda_shrink,
        .op = cuda_stencil,
        .resample = cuda_resample,
    };

    *cuda = (CarveCudaDevice){.base = {.ops = &ops, .room_memory = CARVE_MEMORY_CUDA},
                              .stream.gpu = gpu};
}
