/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU back end: a pool of threads, which run the device's work and the fast path's frames. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "carve/cpu/device.h"
#include "carve/cpu/exact_frame.h"

/* The cost model: one thread with AVX-512, fitted to docs/performance.md. AVX2 is about as fast. */
#define ANALYSIS_MS 0.73     /* for a frame of any size */
#define WARP_MS 0.58         /* for a megabyte of input */
#define WINDOW_MS 0.15       /* likewise */
#define CACHED_ENTRY_MS 4e-8 /* for an entry of the DP, in frames of up to CACHED_AREA pixels */
#define CACHED_AREA 12e6     /* beyond this, an entry's time grows with the area */
#define SLOWEST_ENTRY_MS 13e-8
#define STEERED_SLOWDOWN 1.5
#define PLAIN_C_SLOWDOWN 3.0 /* that of the face network; the rest has not been timed */
#define SERIAL_SHARE 0.13    /* in Amdahl's law: 2 threads are 1.8 times as fast, and 16 are 5.4 */

typedef struct Slot {
    CarveJob job;
    CarveCpuFrame frame;
} Slot;

typedef struct Cpu {
    CarveHost host;
    CarveConfig config;
    CarveThreadPool *pool;
    Slot *slots;
    int n_slots;
    CarveCpuDevice device;
    char description[CARVE_TEXT_SIZE];
} Cpu;

static void free_memory(Cpu *cpu)
{
    while (cpu->n_slots > 0)
        carve_cpu_frame_clear(&cpu->slots[--cpu->n_slots].frame);
    carve_cpu_device_clear(&cpu->device);
}

static void cpu_close(void *self)
{
    Cpu *cpu = self;

    if (!cpu)
        return;
    carve_pool_free(cpu->pool);
    free_memory(cpu);
    free(cpu->slots);
    free(cpu);
}

static CarveStatus cpu_open(void **self, const CarveHost *host)
{
    Cpu *cpu = calloc(1, sizeof *cpu);

    if (cpu)
        cpu->pool = carve_pool_new(carve_count_threads(host->params.n_threads));
    if (cpu && cpu->pool)
        cpu->slots = calloc(carve_pool_size(cpu->pool) + 1, sizeof *cpu->slots);
    if (!cpu || !cpu->slots) {
        cpu_close(cpu);
        return carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");
    }

    const int n_threads = carve_pool_size(cpu->pool);
    cpu->host = *host;
    carve_cpu_device_init(&cpu->device, &cpu->host, &cpu->config, cpu->pool);
    snprintf(cpu->description, sizeof cpu->description, "CPU (%s, %d thread%s)", host->dsp->name,
             n_threads, n_threads > 1 ? "s" : "");
    *self = cpu;
    return CARVE_OK;
}

static const char *cpu_describe(const void *self)
{
    return ((const Cpu *)self)->description;
}

/* A frame for each thread, and one more that waits while the caller deals with a result. */
static int count_slots(const Cpu *cpu, const CarveConfig *config)
{
    const int n_threads = carve_pool_size(cpu->pool);

    return carve_count_slots(config, n_threads > 1 ? n_threads + 1 : 1,
                             carve_cpu_frame_memory(config));
}

static double on_threads(double ms, int n_threads)
{
    return ms * (SERIAL_SHARE + (1 - SERIAL_SHARE) / n_threads);
}

/* Threads either take a frame each, or share one, which divides only the wait for memory. */
static double estimate_seams(const Cpu *cpu, const CarveWork *work)
{
    const int n_threads = carve_pool_size(cpu->pool);
    const double cached = work->n_entries * CACHED_ENTRY_MS;
    const double alone = fmin(cached * fmax(carve_area(work->config->in) / CACHED_AREA, 1),
                              work->n_entries * SLOWEST_ENTRY_MS);
    const double shared = cached + (alone - cached) / n_threads;

    if (work->kind == CARVE_WORK_STEERED)
        return STEERED_SLOWDOWN * shared;
    return fmin(shared, on_threads(alone, carve_min(count_slots(cpu, work->config), n_threads)));
}

static double cpu_estimate(const void *self, const CarveWork *work)
{
    const Cpu *cpu = self;
    const double slowdown = cpu->host.dsp->level == CARVE_SIMD_C ? PLAIN_C_SLOWDOWN : 1;

    if (work->config)
        return slowdown * estimate_seams(cpu, work);

    const double pixels =
        work->megabytes_in * (work->kind == CARVE_WORK_WARP ? WARP_MS : WINDOW_MS);
    return slowdown * on_threads(ANALYSIS_MS + pixels, carve_pool_size(cpu->pool));
}

static CarveStatus cpu_reset(void *self, const CarveConfig *config)
{
    Cpu *cpu = self;

    free_memory(cpu);
    cpu->config = *config;
    return CARVE_OK;
}

static CarveDevice *cpu_device(void *self)
{
    return &((Cpu *)self)->device.base;
}

static CarveStatus cpu_configure(void *self, int *n_slots)
{
    Cpu *cpu = self;
    const CarveConfig *config = &cpu->config;
    const int n_threads = carve_pool_size(cpu->pool);
    const size_t bytes = carve_cpu_frame_memory(config);
    const int wanted = count_slots(cpu, config);

    for (; cpu->n_slots < wanted; cpu->n_slots++) {
        Slot *slot = &cpu->slots[cpu->n_slots];
        if (!carve_cpu_frame_init(&slot->frame, config))
            break;
        slot->job = (CarveJob){.run = carve_cpu_frame_carve, .context = &slot->frame};
        slot->frame.context = (CarveFrameContext){
            .dsp = cpu->host.dsp,
            .loop = carve_pool_parallel_for(cpu->pool, CARVE_FIRST_JOB_LOOP + cpu->n_slots),
            .n_threads = carve_cpu_frame_threads(config, n_threads),
            .interrupted = cpu->host.interrupted,
        };
    }
    *n_slots = cpu->n_slots;
    return cpu->n_slots ? CARVE_OK
                        : carve_fail_for_memory(cpu->host.log, "memory", config->in, bytes);
}

/* With one slot, a frame is due at once. Carving it only when it is finished then loses no time,
 * and a frame that is skipped costs nothing. */
static bool carves_on_demand(const Cpu *cpu)
{
    return cpu->n_slots == 1;
}

static CarveStatus cpu_start(void *self, int index, const CarveImage *input)
{
    Cpu *cpu = self;

    cpu->slots[index].frame.input = *input;
    cpu->slots[index].frame.plane = input->planes[0];
    if (!carves_on_demand(cpu))
        carve_pool_submit(cpu->pool, &cpu->slots[index].job);
    return CARVE_OK;
}

static CarveStatus cpu_finish(void *self, int index, const CarveImage *output, CarvePlaces **places)
{
    Cpu *cpu = self;
    Slot *slot = &cpu->slots[index];

    if (carves_on_demand(cpu))
        carve_pool_submit(cpu->pool, &slot->job);
    carve_pool_wait(cpu->pool, &slot->job);
    *places = slot->frame.places;
    if (*cpu->host.interrupted)
        return CARVE_OK;
    if (carve_is_remapped(cpu->config.format))
        carve_cpu_frame_write_remapped(&slot->frame, output);
    else
        carve_cpu_frame_write(&slot->frame, output->planes[0]);
    return CARVE_OK;
}

static void cpu_abandon(void *self)
{
    Cpu *cpu = self;

    for (int i = 0; i < cpu->n_slots; i++)
        carve_pool_wait(cpu->pool, &cpu->slots[i].job);
}

static CarveStatus cpu_skip(void *self, int index)
{
    Cpu *cpu = self;

    carve_pool_wait(cpu->pool, &cpu->slots[index].job);
    return CARVE_OK;
}

const CarveBackendOps carve_cpu_backend = {
    .open = cpu_open,
    .close = cpu_close,
    .describe = cpu_describe,
    .estimate = cpu_estimate,
    .reset = cpu_reset,
    .device = cpu_device,
    .fast_path = {cpu_configure, cpu_start, cpu_finish, cpu_abandon, cpu_skip},
};
