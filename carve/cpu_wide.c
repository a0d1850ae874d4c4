/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu_wide.h"

#include "carve/copy.h"
#include "carve/cpu_search.h"

enum {
    SAMPLES_PER_PART = 100000, /* with fewer, waking a thread costs more than it saves */
};

static void layout(CarveCpuWide *cpu, const CarveWidePlan *plan)
{
    const CarveConfig *config = &cpu->context->config;
    const int length = carve_max(carve_max(config->in.width, config->in.height),
                                 carve_max(config->out.width, config->out.height));

    for (int i = 0; i < cpu->n_parts; i++) {
        carve_resampler_layout(&cpu->parts[i].resampler, &cpu->own, length);
        cpu->parts[i].resampler.kernels = cpu->kernels;
        cpu->parts[i].shrinking = carve_arena_take(
            &cpu->own, config->in.width + CARVE_MAX_SMALL_SIDE + 1, 4 * sizeof(uint16_t));
    }

    cpu->base.between =
        carve_take_image(&cpu->own, config->format, plan->between, CARVE_MEMORY_HOST);
}

static CarveStatus cpu_prepare(CarveWide *wide, const CarveWidePlan *plan)
{
    CarveCpuWide *cpu = (CarveCpuWide *)wide;

    wide->is_fresh = !cpu->shared.block || plan->shared_bytes != cpu->shared_bytes;
    if (wide->is_fresh) {
        carve_arena_free(&cpu->shared);
        cpu->shared.used = cpu->shared_bytes = plan->shared_bytes;
        carve_arena_allocate(&cpu->shared);
    }
    wide->shared = cpu->shared.block;

    carve_arena_free(&cpu->room);
    carve_arena_free(&cpu->own);
    layout(cpu, plan);
    if (!wide->shared || !carve_arena_allocate(&cpu->own))
        return carve_fail_for_memory(cpu->context, cpu->own.used + plan->shared_bytes);
    layout(cpu, plan);
    return CARVE_OK;
}

static CarveStatus cpu_begin(CarveWide *wide)
{
    return ((CarveCpuWide *)wide)->status = CARVE_OK;
}

static CarveStatus cpu_end(CarveWide *wide)
{
    return ((CarveCpuWide *)wide)->status;
}

static bool cpu_reserve(CarveWide *wide, size_t bytes, size_t host_bytes)
{
    CarveCpuWide *cpu = (CarveCpuWide *)wide;

    cpu->room = (CarveArena){.used = bytes + host_bytes};
    if (!carve_arena_allocate(&cpu->room)) {
        cpu->status = carve_fail_for_memory(cpu->context, bytes + host_bytes);
        return false;
    }
    wide->room = cpu->room.block;
    wide->host_room = wide->room + bytes;
    return true;
}

static bool cpu_transfer(CarveWide *wide, CarvePlane dst, CarvePlane src)
{
    (void)wide;
    carve_copy(dst, src, (CarveSpan){0, dst.height});
    return true;
}

static CarveImage cpu_target(CarveWide *wide, const CarveImage *frame)
{
    (void)wide;
    return *frame;
}

static CarveImage cpu_hold(CarveWide *wide, int slot, const CarveImage *frame)
{
    (void)slot;
    return cpu_target(wide, frame);
}

static void cpu_deliver(CarveWide *wide, const CarveImage *frame)
{
    (void)wide, (void)frame;
}

static void cpu_push(CarveWide *wide, const void *shared, size_t bytes)
{
    (void)wide, (void)shared, (void)bytes;
}

static bool cpu_pull(CarveWide *wide, void *shared, size_t bytes)
{
    (void)wide, (void)shared, (void)bytes;
    return true;
}

typedef struct Work {
    CarveCpuWide *cpu;
    const void *args;
    int n_parts;
} Work;

static void share_work(CarveWide *wide, CarveTask *task, const void *args, int n_samples)
{
    CarveCpuWide *cpu = (CarveCpuWide *)wide;
    Work work = {cpu, args, carve_clamp(n_samples / SAMPLES_PER_PART, 1, cpu->n_parts)};
    carve_loop_run(cpu->loop, carve_min(work.n_parts, cpu->n_threads), task, &work, work.n_parts);
}

static void shrink_part(void *context, int index)
{
    const Work *work = context;
    const CarveShrink *shrink = work->args;
    const CarveSpan rows = carve_part(shrink->dst.height, index, work->n_parts);

    for (int y = rows.begin; y < rows.end; y++)
        work->cpu->kernels->shrink(shrink, y, work->cpu->parts[index].shrinking);
}

static void cpu_shrink(CarveWide *wide, const CarveShrink *shrink)
{
    share_work(wide, shrink_part, shrink,
               shrink->dst.height * shrink->src.width * shrink->n_channels / 2);
}

typedef struct Stencil {
    CarveStencil id;
    const CarveStencilArgs *args;
} Stencil;

static void stencil_part(void *context, int index)
{
    const Work *work = context;
    const Stencil *stencil = work->args;
    work->cpu->kernels->stencils[stencil->id](
        stencil->args, carve_part(stencil->args->dst.height, index, work->n_parts));
}

static void cpu_stencil(CarveWide *wide, CarveStencil stencil, const CarveStencilArgs *args)
{
    share_work(wide, stencil_part, &(Stencil){stencil, args}, args->dst.width * args->dst.height);
}

static bool cpu_search(CarveWide *wide, const CarveSearch *search)
{
    const CarveContext *context = ((CarveCpuWide *)wide)->context;

    carve_cpu_search(search, context);
    return !context->interrupted;
}

static void resample_part(void *context, int index)
{
    const Work *work = context;
    carve_resample(&work->cpu->parts[index].resampler, work->args, index, work->n_parts);
}

static void cpu_resample(CarveWide *wide, const CarveWarp *warp)
{
    share_work(wide, resample_part, warp, warp->dst.width * warp->dst.height);
}

void carve_cpu_wide_init(CarveCpuWide *cpu, CarveContext *context, CarveTeam *team)
{
    static const CarveWideOps ops = {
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
        .stencil = cpu_stencil,
        .resample = cpu_resample,
    };
    const int n_threads = carve_team_size(team);

    *cpu = (CarveCpuWide){
        .base.ops = &ops,
        .context = context,
        .kernels = context->kernels,
        .loop = carve_team_loop(team, 0),
        .n_threads = n_threads,
        .n_parts = n_threads > 1 ? carve_min(2 * n_threads, CARVE_MAX_PARTS) : 1,
    };
}

void carve_cpu_wide_clear(CarveCpuWide *cpu)
{
    carve_arena_free(&cpu->shared);
    carve_arena_free(&cpu->own);
    carve_arena_free(&cpu->room);
}
