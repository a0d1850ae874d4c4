/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU back end: a workspace for each slot, and a team that carves them. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/backend.h"
#include "carve/exact.h"

typedef struct Slot {
    CarveJob job;
    CarveExact exact;
} Slot;

typedef struct Cpu {
    CarveContext *context;
    CarveKernels kernels;
    CarveTeam *team;
    Slot *slots;
    int n_slots;
    char description[CARVE_TEXT_SIZE];
} Cpu;

static CarveStatus simd_limit(CarveContext *context, CarveSimd *limit)
{
    static const char *const names[] = {
        [CARVE_SIMD_C] = "c", [CARVE_SIMD_AVX2] = "avx2", [CARVE_SIMD_AVX512] = "avx512"};
    const char *name = getenv("CARVE_SIMD");

    *limit = context->params.max_simd;
    if (*limit != CARVE_SIMD_AUTO)
        return CARVE_OK;
    for (*limit = CARVE_SIMD_AVX512; *limit >= CARVE_SIMD_C; --*limit)
        if (!name || !*name || !strcmp(name, names[*limit]))
            return CARVE_OK;
    return carve_fail(context, CARVE_ERROR_USAGE, "CARVE_SIMD must be c, avx2 or avx512.");
}

static void free_slots(Cpu *cpu)
{
    while (cpu->n_slots > 0)
        carve_exact_clear(&cpu->slots[--cpu->n_slots].exact);
}

static void cpu_close(void *self)
{
    Cpu *cpu = self;
    if (!cpu)
        return;
    carve_team_free(cpu->team);
    free_slots(cpu);
    free(cpu->slots);
    free(cpu);
}

static CarveStatus cpu_open(void **self, CarveContext *context)
{
    CarveSimd limit;
    const CarveStatus status = simd_limit(context, &limit);
    if (status != CARVE_OK)
        return status;

    Cpu *cpu = calloc(1, sizeof *cpu);
    if (cpu)
        cpu->team = carve_team_new(context->params.n_threads);
    if (cpu && cpu->team)
        cpu->slots = calloc(carve_team_size(cpu->team) + 1, sizeof *cpu->slots);
    if (!cpu || !cpu->slots) {
        cpu_close(cpu);
        return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");
    }

    const int n_threads = carve_team_size(cpu->team);
    cpu->context = context;
    carve_kernels_init(&cpu->kernels, limit);
    snprintf(cpu->description, sizeof cpu->description, "CPU (%s, %d thread%s)", cpu->kernels.name,
             n_threads, n_threads > 1 ? "s" : "");
    *self = cpu;
    return CARVE_OK;
}

static const char *cpu_describe(const void *self)
{
    return ((const Cpu *)self)->description;
}

static CarveStatus cpu_configure(void *self, int max_slots, int *n_slots)
{
    Cpu *cpu = self;
    const CarveConfig *config = &cpu->context->config;
    const int n_threads = carve_team_size(cpu->team);
    const size_t bytes = carve_exact_memory(config);
    /* A frame for each thread, and one more that waits while the caller deals with a result. */
    const int wanted = carve_count_slots(max_slots, n_threads > 1 ? n_threads + 1 : 1, bytes);

    free_slots(cpu);
    for (; cpu->n_slots < wanted; cpu->n_slots++) {
        Slot *slot = &cpu->slots[cpu->n_slots];
        if (!carve_exact_init(&slot->exact, config))
            break;
        slot->job = (CarveJob){.run = carve_exact_analyse, .context = &slot->exact};
        slot->exact.crew = (CarveCrew){
            .kernels = &cpu->kernels,
            .loop = carve_team_loop(cpu->team, cpu->n_slots),
            .n_threads = carve_exact_threads(config, n_threads),
            .interrupted = &cpu->context->interrupted,
        };
    }
    *n_slots = cpu->n_slots;
    if (!cpu->n_slots)
        return carve_fail(cpu->context, CARVE_ERROR_MEMORY,
                          "Out of memory: carving a %dx%d frame takes %zu MiB.", config->in.width,
                          config->in.height, (bytes >> 20) + 1);
    return CARVE_OK;
}

static CarveStatus cpu_start(void *self, int index, CarvePlane input)
{
    Cpu *cpu = self;
    cpu->slots[index].exact.input = input;
    carve_team_submit(cpu->team, &cpu->slots[index].job);
    return CARVE_OK;
}

static CarveStatus cpu_finish(void *self, int index, CarvePlane output)
{
    Cpu *cpu = self;
    Slot *slot = &cpu->slots[index];

    carve_team_wait(cpu->team, &slot->job);
    if (cpu->context->interrupted)
        return CARVE_INTERRUPTED;
    carve_exact_render(&slot->exact, output);
    return CARVE_OK;
}

static void cpu_abandon(void *self)
{
    Cpu *cpu = self;
    for (int i = 0; i < cpu->n_slots; i++)
        carve_team_wait(cpu->team, &cpu->slots[i].job);
}

const CarveBackendOps carve_cpu_backend = {
    .open = cpu_open,
    .close = cpu_close,
    .describe = cpu_describe,
    .configure = cpu_configure,
    .start = cpu_start,
    .finish = cpu_finish,
    .abandon = cpu_abandon,
};
