/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "cuda/wide.h"

static const CarveConfig *config_of(const CarveCudaWide *cuda)
{
    return &cuda->stream.device->driver.context->config;
}

static void free_frames(CarveCudaWide *cuda)
{
    carve_cuda_stream_close(&cuda->stream);
    carve_cuda_free(cuda->stream.device, CARVE_MEMORY_HOST, cuda->pinned);
    carve_cuda_free(cuda->stream.device, CARVE_MEMORY_CUDA, cuda->block);
    carve_cuda_free(cuda->stream.device, CARVE_MEMORY_CUDA, cuda->base.room);
    carve_cuda_free(cuda->stream.device, CARVE_MEMORY_HOST, cuda->base.host_room);
    cuda->pinned = cuda->block = cuda->base.room = cuda->base.host_room = NULL;
}

static void free_shared(CarveCudaWide *cuda)
{
    carve_cuda_free(cuda->stream.device, CARVE_MEMORY_HOST, cuda->base.shared);
    carve_cuda_free(cuda->stream.device, CARVE_MEMORY_CUDA, cuda->twin);
    cuda->base.shared = cuda->twin = NULL;
    cuda->shared_bytes = 0;
}

void carve_cuda_wide_clear(CarveCudaWide *cuda)
{
    free_frames(cuda);
    free_shared(cuda);
}

static size_t layout(CarveCudaWide *cuda, const CarveWidePlan *plan)
{
    const CarveConfig *config = config_of(cuda);
    CarveArena arena = {.block = cuda->block};

    cuda->base.between = carve_take_image(&arena, config->format, plan->between, CARVE_MEMORY_CUDA);
    cuda->result = carve_take_image(&arena, config->format, config->out, CARVE_MEMORY_CUDA);
    cuda->frames =
        carve_arena_take(&arena, plan->n_slots, carve_image_memory(config->format, config->in));
    return arena.used;
}

static CarveStatus cuda_prepare(CarveWide *wide, const CarveWidePlan *plan)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    CarveCudaDevice *device = cuda->stream.device;
    const CarveConfig *config = config_of(cuda);
    const size_t in_bytes = carve_image_memory(config->format, config->in),
                 out_bytes = carve_image_memory(config->format, config->out);

    wide->is_fresh = device->driver.status != CARVE_OK || plan->shared_bytes != cuda->shared_bytes;
    device->driver.status = CARVE_OK;
    if (!carve_cuda_enter(device))
        return device->driver.status;

    free_frames(cuda);
    if (wide->is_fresh) {
        free_shared(cuda);
        wide->shared = carve_cuda_alloc(device, CARVE_MEMORY_HOST, plan->shared_bytes);
        cuda->twin = carve_cuda_alloc(device, CARVE_MEMORY_CUDA, plan->shared_bytes);
        cuda->shared_bytes = plan->shared_bytes;
    }
    const size_t bytes = layout(cuda, plan);
    carve_cuda_stream_open(&cuda->stream, device);
    cuda->pinned =
        carve_cuda_alloc(device, CARVE_MEMORY_HOST, in_bytes > out_bytes ? in_bytes : out_bytes);
    cuda->block = carve_cuda_alloc(device, CARVE_MEMORY_CUDA, bytes);
    layout(cuda, plan);

    if (device->driver.status == CARVE_ERROR_MEMORY)
        carve_cuda_fail_for_memory(&device->driver, bytes + plan->shared_bytes);
    if (device->driver.status != CARVE_OK)
        carve_cuda_wide_clear(cuda);
    return carve_cuda_leave(device);
}

static CarveStatus cuda_begin(CarveWide *wide)
{
    CarveCudaDevice *device = ((CarveCudaWide *)wide)->stream.device;

    if (device->driver.status == CARVE_OK)
        carve_cuda_enter(device);
    return device->driver.status;
}

static CarveStatus cuda_end(CarveWide *wide)
{
    return carve_cuda_leave(((CarveCudaWide *)wide)->stream.device);
}

static CarveImage image_in(const CarveCudaWide *cuda, uint8_t *block, CarveSize size,
                           CarveMemory memory)
{
    return carve_take_image(&(CarveArena){.block = block}, config_of(cuda)->format, size, memory);
}

/* The pinned frame is free: the last calls ended in a pull or a delivery, which wait. */
static CarveImage cuda_hold(CarveWide *wide, int slot, const CarveImage *frame)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    const CarveConfig *config = config_of(cuda);
    const CarveImage pinned = image_in(cuda, cuda->pinned, config->in, CARVE_MEMORY_HOST);
    const CarveImage held =
        image_in(cuda, cuda->frames + slot * carve_image_memory(config->format, config->in),
                 config->in, CARVE_MEMORY_CUDA);

    if (frame->planes[0].memory == CARVE_MEMORY_CUDA)
        return *frame;
    for (int i = 0; i < frame->n_planes; i++) {
        carve_cuda_stage(cuda->stream.device, pinned.planes[i], frame->planes[i]);
        carve_cuda_copy(&cuda->stream, held.planes[i], pinned.planes[i]);
    }
    return held;
}

static CarveImage cuda_target(CarveWide *wide, const CarveImage *frame)
{
    return frame->planes[0].memory == CARVE_MEMORY_CUDA ? *frame : ((CarveCudaWide *)wide)->result;
}

static void cuda_deliver(CarveWide *wide, const CarveImage *frame)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    const CarveImage pinned = image_in(cuda, cuda->pinned, config_of(cuda)->out, CARVE_MEMORY_HOST);
    const int n_copies = frame->planes[0].memory == CARVE_MEMORY_HOST ? frame->n_planes : 0;

    for (int i = 0; i < n_copies; i++)
        carve_cuda_copy(&cuda->stream, pinned.planes[i], cuda->result.planes[i]);
    if (!carve_cuda_wait(&cuda->stream))
        return;
    for (int i = 0; i < n_copies; i++)
        carve_cuda_stage(cuda->stream.device, frame->planes[i], pinned.planes[i]);
}

static bool cuda_reserve(CarveWide *wide, size_t bytes, size_t host_bytes)
{
    CarveCudaDevice *device = ((CarveCudaWide *)wide)->stream.device;

    wide->room = carve_cuda_alloc(device, CARVE_MEMORY_CUDA, bytes);
    wide->host_room = carve_cuda_alloc(device, CARVE_MEMORY_HOST, host_bytes);
    if (device->driver.status == CARVE_ERROR_MEMORY)
        carve_cuda_fail_for_memory(&device->driver, bytes);
    return wide->host_room;
}

static bool cuda_transfer(CarveWide *wide, CarvePlane dst, CarvePlane src)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;

    carve_cuda_copy(&cuda->stream, dst, src);
    return carve_cuda_wait(&cuda->stream);
}

static void *twin_of(const CarveCudaWide *cuda, const void *shared)
{
    return cuda->twin + ((const uint8_t *)shared - cuda->base.shared);
}

static CarvePlane on_device(const CarveCudaWide *cuda, CarvePlane plane)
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

static void cuda_push(CarveWide *wide, const void *shared, size_t bytes)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    carve_cuda_copy(&cuda->stream, on_device(cuda, as_bytes(shared, bytes)),
                    as_bytes(shared, bytes));
}

static bool cuda_pull(CarveWide *wide, void *shared, size_t bytes)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    carve_cuda_copy(&cuda->stream, as_bytes(shared, bytes),
                    on_device(cuda, as_bytes(shared, bytes)));
    return carve_cuda_wait(&cuda->stream);
}

static void cuda_shrink(CarveWide *wide, const CarveShrink *shrink)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    CarveShrink there = *shrink;

    there.dst = on_device(cuda, there.dst);
    carve_cuda_launch(&cuda->stream, cuda->stream.device->carve_shrink, &there,
                      carve_plane_size(there.dst));
}

static void cuda_stencil(CarveWide *wide, CarveStencil stencil, const CarveStencilArgs *args)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    CarveCudaStencil there = {stencil, *args};

    there.args.dst = on_device(cuda, args->dst);
    for (size_t i = 0; i < sizeof args->src / sizeof *args->src; i++)
        there.args.src[i] = on_device(cuda, args->src[i]);
    carve_cuda_launch(&cuda->stream, cuda->stream.device->carve_stencil, &there,
                      carve_plane_size(args->dst));
}

static void cuda_resample(CarveWide *wide, const CarveWarp *warp)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    CarveWarp there = *warp;

    there.knots = twin_of(cuda, warp->knots);
    there.filters = twin_of(cuda, warp->filters);
    carve_cuda_launch(&cuda->stream, cuda->stream.device->carve_warp, &there,
                      carve_plane_size(there.dst));
}

static bool cuda_search(CarveWide *wide, const CarveSearch *search)
{
    CarveCudaWide *cuda = (CarveCudaWide *)wide;
    CarveSearch there = *search;

    *search->progress = (CarveProgress){search->guide.width, false};
    cuda_push(wide, search->progress, sizeof *search->progress);
    there.progress = twin_of(cuda, search->progress);
    carve_cuda_search(&cuda->stream, there);
    return cuda_pull(wide, search->progress, sizeof *search->progress);
}

void carve_cuda_wide_init(CarveCudaWide *cuda, CarveCudaDevice *device)
{
    static const CarveWideOps ops = {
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
        .stencil = cuda_stencil,
        .resample = cuda_resample,
    };

    *cuda = (CarveCudaWide){.base = {.ops = &ops, .room_memory = CARVE_MEMORY_CUDA},
                            .stream.device = device};
}
