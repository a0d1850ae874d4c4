/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu/device.h"

#include "carve/base/plane_copy.h"
#include "carve/seam/general_dp.h"

enum {
    SAMPLES_PER_PART = 100000, /* with fewer, waking a thread costs more than it saves */
};

static void layout(CarveCpuDevice *cpu, const CarveDevicePlan *plan)
{
    const CarveConfig *config = &cpu->context->config;
    const int length = carve_max(carve_max(config->in.width, config->in.height),
                                 carve_max(config->out.width, config->out.height));

    for (int i = 0; i < cpu->n_parts; i++) {
        carve_resampler_layout(&cpu->parts[i].resampler, &cpu->own, length);
        cpu->parts[i].resampler.dsp = cpu->dsp;
        cpu->parts[i].shrinking = carve_arena_take(
            &cpu->own, config->in.width + CARVE_MAX_THUMBNAIL_SIDE + 1, 4 * sizeof(uint16_t));
    }

    cpu->base.between =
        carve_take_image(&cpu->own, config->format, plan->between, CARVE_MEMORY_HOST);
}

static CarveStatus cpu_prepare(CarveDevice *device, const CarveDevicePlan *plan)
{
    CarveCpuDevice *cpu = (CarveCpuDevice *)device;

    device->is_fresh = !cpu->shared.block || plan->shared_bytes != cpu->shared_bytes;
    if (device->is_fresh) {
        carve_arena_free(&cpu->shared);
        cpu->shared.used = cpu->shared_bytes = plan->shared_bytes;
        carve_arena_allocate(&cpu->shared);
    }
    device->shared = cpu->shared.block;

    carve_arena_free(&cpu->room);
    carve_arena_free(&cpu->own);
    layout(cpu, plan);
    if (!device->shared || !carve_arena_allocate(&cpu->own))
        return carve_fail_for_memory(cpu->context, cpu->own.used + plan->shared_bytes);
    layout(cpu, plan);
    return CARVE_OK;
}

static CarveStatus cpu_begin(CarveDevice *device)
{
    return ((CarveCpuDevice *)device)->status = CARVE_OK;
}

static CarveStatus cpu_end(CarveDevice *device)
{
    return ((CarveCpuDevice *)device)->status;
}

static bool cpu_reserve(CarveDevice *device, size_t bytes, size_t host_bytes)
{
    CarveCpuDevice *cpu = (CarveCpuDevice *)device;

    cpu->room = (CarveArena){.used = bytes + host_bytes};
    if (!carve_arena_allocate(&cpu->room)) {
        cpu->status = carve_fail_for_memory(cpu->context, bytes + host_bytes);
        return false;
    }
    device->room = cpu->room.block;
    device->host_room = device->room + bytes;
    return true;
}

static bool cpu_transfer(CarveDevice *device, CarvePlane dst, CarvePlane src)
{
    (void)device;
    carve_copy(dst, src, (CarveSpan){0, dst.height});
    return true;
}

static CarveImage cpu_target(CarveDevice *device, const CarveImage *frame)
{
    (void)device;
    return *frame;
}

static CarveImage cpu_hold(CarveDevice *device, int slot, const CarveImage *frame)
{
    (void)slot;
    return cpu_target(device, frame);
}

static void cpu_deliver(CarveDevice *device, const CarveImage *frame)
{
    (void)device, (void)frame;
}

static void cpu_push(CarveDevice *device, const void *shared, size_t bytes)
{
    (void)device, (void)shared, (void)bytes;
}

static bool cpu_pull(CarveDevice *device, void *shared, size_t bytes)
{
    (void)device, (void)shared, (void)bytes;
    return true;
}

typedef struct Work {
    CarveCpuDevice *cpu;
    const void *args;
    int n_parts;
} Work;

static void share_work(CarveDevice *device, CarveTask *task, const void *args, int n_samples)
{
    CarveCpuDevice *cpu = (CarveCpuDevice *)device;
    Work work = {cpu, args, carve_clamp(n_samples / SAMPLES_PER_PART, 1, cpu->n_parts)};
    carve_parallel_for(cpu->loop, carve_min(work.n_parts, cpu->n_threads), task, &work,
                       work.n_parts);
}

static void shrink_part(void *context, int index)
{
    const Work *work = context;
    const CarveDownscaleArgs *shrink = work->args;
    const CarveSpan rows = carve_part(shrink->dst.height, index, work->n_parts);

    for (int y = rows.begin; y < rows.end; y++)
        work->cpu->dsp->image.downscale(shrink, y, work->cpu->parts[index].shrinking);
}

static void cpu_shrink(CarveDevice *device, const CarveDownscaleArgs *shrink)
{
    share_work(device, shrink_part, shrink,
               shrink->dst.height * shrink->src.width * shrink->n_channels / 2);
}

typedef struct Stencil {
    CarveOp id;
    const CarveOpArgs *args;
} Stencil;

static void stencil_part(void *context, int index)
{
    const Work *work = context;
    const Stencil *op = work->args;
    work->cpu->dsp->image.ops[op->id](op->args,
                                      carve_part(op->args->dst.height, index, work->n_parts));
}

static void cpu_stencil(CarveDevice *device, CarveOp op, const CarveOpArgs *args)
{
    share_work(device, stencil_part, &(Stencil){op, args}, args->dst.width * args->dst.height);
}

static bool cpu_search(CarveDevice *device, const CarveGeneralDp *search)
{
    const CarveContext *context = ((CarveCpuDevice *)device)->context;

    carve_general_dp(search, context);
    return !context->interrupted;
}

static void resample_part(void *context, int index)
{
    const Work *work = context;
    carve_resample(&work->cpu->parts[index].resampler, work->args, index, work->n_parts);
}

static void cpu_resample(CarveDevice *device, const CarveResampleArgs *warp)
{
    share_work(device, resample_part, warp, warp->dst.width * warp->dst.height);
}

void carve_cpu_device_init(CarveCpuDevice *cpu, CarveContext *context, CarveThreadPool *pool)
{
    static const CarveDeviceOps ops = {
        .prepare = cpu_prepare,
        .begin = cpu_begin,
        .end = cpu_end,
        .reserve = cpu_reserve,
        .transfer = cpu_transfer,
        .search = cpu_search,
        .hold = cpu_hold,
        .target = cpu_target,
        .deliver = cpu_deliver,
        .push = cpu_push,
        .pull = cpu_pull,
        .shrink = cpu_shrink,
        .op = cpu_stencil,
        .resample = cpu_resample,
    };
    const int n_threads = carve_pool_size(pool);

    *cpu = (CarveCpuDevice){
        .base.ops = &ops,
        .context = context,
        .dsp = context->dsp,
        .loop = carve_pool_parallel_for(pool, 0),
        .n_threads = n_threads,
        .n_parts = n_threads > 1 ? carve_min(2 * n_threads, CARVE_MAX_PARTS) : 1,
    };
}

void carve_cpu_device_clear(CarveCpuDevice *cpu)
{
    carve_arena_free(&cpu->shared);
    carve_arena_free(&cpu->own);
    carve_arena_free(&cpu->room);
}
