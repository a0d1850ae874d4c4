/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu/device.h"

#include "carve/backend/addresses.h"
#include "carve/base/plane_copy.h"
#include "carve/seam/general_dp.h"

enum {
    SAMPLES_PER_PART = 100000, /* with fewer, waking a thread costs more than it saves */
};

static CarveStatus fail_for_memory(const CarveDevice *device, size_t bytes)
{
    return carve_fail_for_memory(device->log, "memory", device->config->in, bytes);
}

static void reserve(CarveCpuDevice *cpu)
{
    const CarveSize in = cpu->base.config->in, out = cpu->base.config->out;
    const int length = carve_max(carve_max(in.width, in.height), carve_max(out.width, out.height));

    for (int i = 0; i < cpu->n_parts; i++) {
        carve_resampler_reserve(&cpu->parts[i].resampler, &cpu->arena, length);
        cpu->parts[i].resampler.dsp = &cpu->host->dsp->resample;
        cpu->parts[i].sums = carve_arena_take(
            &cpu->arena, in.width + CARVE_MAX_DOWNSCALED_WIDTH + 1, 4 * sizeof(uint16_t));
    }
}

static CarveStatus cpu_prepare(CarveDevice *device)
{
    CarveCpuDevice *cpu = (CarveCpuDevice *)device;

    carve_arena_free(&cpu->arena);
    reserve(cpu);
    if (!carve_arena_allocate(&cpu->arena))
        return fail_for_memory(device, cpu->arena.used);
    reserve(cpu);
    return CARVE_OK;
}

static CarveStatus cpu_alloc(CarveDevice *device, size_t bytes, CarveBuffer **buffer)
{
    CarveArena arena = {.used = bytes};

    if (!carve_arena_allocate(&arena))
        return fail_for_memory(device, bytes);
    *buffer = (CarveBuffer *)arena.block;
    return CARVE_OK;
}

static void cpu_free(CarveDevice *device, CarveBuffer *buffer)
{
    (void)device;
    carve_arena_free(&(CarveArena){.block = (uint8_t *)buffer});
}

/* Nothing is queued, and nothing can fail. */
static CarveStatus cpu_begin_or_end(CarveDevice *device)
{
    (void)device;
    return CARVE_OK;
}

static bool cpu_wait(CarveDevice *device)
{
    (void)device;
    return true;
}

static void cpu_upload(CarveDevice *device, CarveMirror plane)
{
    carve_copy(carve_resolve_plane(device, plane.device), plane.host,
               (CarveSpan){0, plane.host.height});
}

static void cpu_download(CarveDevice *device, CarveMirror plane)
{
    carve_copy(plane.host, carve_resolve_plane(device, plane.device),
               (CarveSpan){0, plane.host.height});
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

static void downscale_part(void *context, int index)
{
    const Work *work = context;
    const CarveDownscaleArgs *args = work->args;
    const CarveSpan rows = carve_part(args->dst.height, index, work->n_parts);

    for (int y = rows.begin; y < rows.end; y++)
        work->cpu->host->dsp->image.downscale(args, y, work->cpu->parts[index].sums);
}

static void cpu_downscale(CarveDevice *device, const CarveDownscaleCall *call)
{
    const CarveDownscaleArgs args = carve_resolve_downscale(device, call);
    share_work(device, downscale_part, &args,
               args.dst.height * args.src.width * args.n_channels / 2);
}

typedef struct Op {
    CarveOp id;
    CarveOpArgs args;
} Op;

static void op_part(void *context, int index)
{
    const Work *work = context;
    const Op *op = work->args;

    work->cpu->host->dsp->image.ops[op->id](&op->args,
                                            carve_part(op->args.dst.height, index, work->n_parts));
}

static void cpu_run_op(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    share_work(device, op_part, &(Op){op, carve_resolve_op(device, call)},
               call->dst.width * call->dst.height);
}

static void run_op_alone(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    const CarveOpArgs args = carve_resolve_op(device, call);
    ((struct CarveCpuTaskDevice *)device)
        ->dsp->image.ops[op](&args, (CarveSpan){0, args.dst.height});
}

static void resample_part(void *context, int index)
{
    const Work *work = context;
    carve_resample(&work->cpu->parts[index].resampler, work->args, index, work->n_parts);
}

static void cpu_resample(CarveDevice *device, const CarveResampleCall *call)
{
    const CarveResampleArgs args = carve_resolve_resample(device, call);
    share_work(device, resample_part, &args, args.dst.width * args.dst.height);
}

static int cpu_general_dp(CarveDevice *device, const CarveGeneralDpCall *call)
{
    const CarveCpuDevice *cpu = (CarveCpuDevice *)device;
    CarveArena scratch;
    const CarveGeneralDp dp = carve_resolve_general_dp(device, call, &scratch);
    const int n_threads = carve_clamp(
        carve_area(carve_plane_size(dp.working)) / CARVE_PIXELS_PER_THREAD, 1, cpu->n_threads);
    const CarveFrameContext context = {cpu->host->dsp, cpu->loop, n_threads,
                                       cpu->host->interrupted};

    const int width = carve_general_dp(&dp, &scratch, &context);
    return *context.interrupted ? dp.working.width : width;
}

void carve_cpu_device_init(CarveCpuDevice *cpu, const CarveHost *host, const CarveConfig *config,
                           CarveThreadPool *pool)
{
    static const CarveDeviceOps ops = {
        .prepare = cpu_prepare,
        .alloc = cpu_alloc,
        .free = cpu_free,
        .begin = cpu_begin_or_end,
        .end = cpu_begin_or_end,
        .wrap = carve_wrap_address,
        .upload = cpu_upload,
        .download = cpu_download,
        .wait = cpu_wait,
        .run_op = cpu_run_op,
        .downscale = cpu_downscale,
        .resample = cpu_resample,
        .general_dp = cpu_general_dp,
        .general_dp_scratch = carve_general_dp_memory,
    };
    static const CarveDeviceOps task_ops = {
        .upload = cpu_upload, .download = cpu_download, .wait = cpu_wait, .run_op = run_op_alone};
    const int n_threads = carve_pool_size(pool);

    *cpu = (CarveCpuDevice){
        .base = {&ops, CARVE_MEMORY_HOST, host->log, config, pool, NULL, &cpu->for_tasks.base},
        .for_tasks = {{&task_ops, CARVE_MEMORY_HOST, NULL, config}, host->dsp},
        .host = host,
        .loop = carve_pool_parallel_for(pool, CARVE_DEVICE_LOOP),
        .n_threads = n_threads,
        .n_parts = n_threads > 1 ? carve_min(2 * n_threads, CARVE_MAX_PARTS) : 1,
    };
}

void carve_cpu_device_clear(CarveCpuDevice *cpu)
{
    carve_arena_free(&cpu->arena);
}
