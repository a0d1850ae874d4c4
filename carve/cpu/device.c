/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu/device.h"

#include "carve/backend/addresses.h"
#include "carve/base/plane_copy.h"
#include "carve/seam/general_dp.h"

enum {
    SAMPLES_PER_THREAD = 100000, /* with fewer, waking a thread costs more than it saves */
    SAMPLES_PER_PART = 30000,    /* that a thread takes at a time, at least */
    SHARED_ROW = 1024,           /* samples; see Planes */
};

static CarveStatus fail_for_memory(const CarveDevice *device, size_t bytes)
{
    return carve_fail_for_memory(device->log, "memory", device->config->in, bytes);
}

static void reserve(CarveCpuDevice *cpu)
{
    const CarveSize in = cpu->base.config->in, out = cpu->base.config->out;
    const int length = carve_max(carve_max(in.width, in.height), carve_max(out.width, out.height));

    for (int i = 0; i < cpu->n_threads; i++) {
        carve_resampler_reserve(&cpu->threads[i].resampler, &cpu->arena, length);
        cpu->threads[i].resampler.dsp = &cpu->host->dsp->resample;
        cpu->threads[i].sums = carve_arena_take(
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

/* Makes some rows of a plane, with the scratch memory of one thread. */
typedef void MakeRows(CarveCpuDevice *cpu, const void *args, CarveSpan rows, int thread);

typedef struct Work {
    CarveCpuDevice *cpu;
    MakeRows *make;
    const void *args;
    int n_rows, n_threads, fewest_rows;
    atomic_int next_row;
} Work;

/* Guided self-scheduling: the parts get smaller as the work runs out, so that the threads end
 * together, however late one of them has joined. */
static void take_parts(void *context, int thread)
{
    Work *work = context;

    for (int begin = work->next_row; begin < work->n_rows;) {
        const int share = (work->n_rows - begin) / work->n_threads;
        const int end = carve_min(begin + carve_max(share, work->fewest_rows), work->n_rows);

        if (!atomic_compare_exchange_weak(&work->next_row, &begin, end))
            continue;
        work->make(work->cpu, work->args, (CarveSpan){begin, end}, thread);
        begin = work->next_row;
    }
}

/* `row_cost` is the number of samples that a row takes work on. */
static void share_rows(CarveDevice *device, MakeRows *make, const void *args, int n_rows,
                       int row_cost)
{
    CarveCpuDevice *cpu = (CarveCpuDevice *)device;
    const int64_t n_useful = (int64_t)n_rows * row_cost / SAMPLES_PER_THREAD;
    const int n_threads = n_useful < cpu->n_threads ? (int)n_useful : cpu->n_threads;

    if (n_threads < 2) {
        make(cpu, args, (CarveSpan){0, n_rows}, 0);
        return;
    }
    Work work = {cpu, make, args, n_rows, n_threads, carve_div_up(SAMPLES_PER_PART, row_cost)};
    carve_parallel_for(cpu->loop, n_threads, take_parts, &work, n_threads);
}

static void downscale_rows(CarveCpuDevice *cpu, const void *args, CarveSpan rows, int thread)
{
    for (int y = rows.begin; y < rows.end; y++)
        cpu->host->dsp->image.downscale(args, y, cpu->threads[thread].sums);
}

static void cpu_downscale(CarveDevice *device, const CarveDownscaleCall *call)
{
    const CarveDownscaleArgs args = carve_resolve_downscale(device, call);
    share_rows(device, downscale_rows, &args, args.dst.height,
               CARVE_DOWNSCALE_ROWS * args.src.width * args.n_channels);
}

typedef struct Op {
    CarveOp id;
    CarveOpArgs args;
} Op;

static void op_rows(CarveCpuDevice *cpu, const void *args, CarveSpan rows, int thread)
{
    const Op *op = args;

    (void)thread;
    cpu->host->dsp->image.ops[op->id](&op->args, rows);
}

static void cpu_run_op(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    share_rows(device, op_rows, &(Op){op, carve_resolve_op(device, call)}, call->dst.height,
               call->dst.width);
}

static void run_op_alone(CarveDevice *device, CarveOp op, const CarveOpCall *call)
{
    const CarveOpArgs args = carve_resolve_op(device, call);
    ((struct CarveCpuTaskDevice *)device)
        ->dsp->image.ops[op](&args, (CarveSpan){0, args.dst.height});
}

/* The planes are shared out together, as if they lay end to end in rows of SHARED_ROW samples. */
typedef struct Planes {
    CarveResampleArgs args[CARVE_MAX_RESAMPLED];
    int first_rows[CARVE_MAX_RESAMPLED + 1];
    int count;
} Planes;

static void resample_rows(CarveCpuDevice *cpu, const void *args, CarveSpan rows, int thread)
{
    const Planes *planes = args;

    for (int i = 0; i < planes->count; i++) {
        const int first = planes->first_rows[i], n = planes->first_rows[i + 1] - first;
        const int64_t height = planes->args[i].dst.height;

        carve_resample(&cpu->threads[thread].resampler, &planes->args[i],
                       (CarveSpan){(int)(carve_clamp(rows.begin - first, 0, n) * height / n),
                                   (int)(carve_clamp(rows.end - first, 0, n) * height / n)});
    }
}

static void cpu_resample(CarveDevice *device, const CarveResampleCall *calls, int n_calls)
{
    Planes planes = {.count = n_calls};

    for (int i = 0; i < n_calls; i++) {
        const int n_samples =
            carve_area(carve_device_size(calls[i].dst)) * calls[i].params.n_channels;

        planes.args[i] = carve_resolve_resample(device, &calls[i]);
        planes.first_rows[i + 1] = planes.first_rows[i] + n_samples / SHARED_ROW + 1;
    }
    share_rows(device, resample_rows, &planes, planes.first_rows[n_calls], SHARED_ROW);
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

    *cpu = (CarveCpuDevice){
        .base = {&ops, CARVE_MEMORY_HOST, host->log, config, pool, NULL, &cpu->for_tasks.base},
        .for_tasks = {{&task_ops, CARVE_MEMORY_HOST, NULL, config}, host->dsp},
        .host = host,
        .loop = carve_pool_parallel_for(pool, CARVE_DEVICE_LOOP),
        .n_threads = carve_min(carve_pool_size(pool), CARVE_MAX_PLANE_THREADS),
    };
}

void carve_cpu_device_clear(CarveCpuDevice *cpu)
{
    carve_arena_free(&cpu->arena);
}
