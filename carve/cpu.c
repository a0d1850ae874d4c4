/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU back end: a workspace for each slot, and a team that carves them. */

#include <stdio.h>
#include <stdlib.h>

#include "carve/cpu_wide.h"
#include "carve/exact.h"

typedef struct Slot {
    CarveJob job;
    CarveExact exact;
} Slot;

typedef struct Cpu {
    CarveContext *context;

    CarveTeam *team;
    Slot *slots;
    int n_slots;
    CarveCpuWide wide;
    char description[CARVE_TEXT_SIZE];
} Cpu;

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
    carve_cpu_wide_clear(&cpu->wide);
    free(cpu->slots);
    free(cpu);
}

static CarveStatus cpu_open(void **self, CarveContext *context)
{

    Cpu *cpu = calloc(1, sizeof *cpu);
    if (cpu)
        cpu->team = carve_team_new(carve_count_threads(context->params.n_threads));
    if (cpu && cpu->team)
        cpu->slots = calloc(carve_team_size(cpu->team) + 1, sizeof *cpu->slots);
    if (!cpu || !cpu->slots) {
        cpu_close(cpu);
        return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");
    }

    const int n_threads = carve_team_size(cpu->team);
    cpu->context = context;

    carve_cpu_wide_init(&cpu->wide, context, cpu->team);
    snprintf(cpu->description, sizeof cpu->description, "CPU (%s, %d thread%s)",
             context->kernels->name, n_threads, n_threads > 1 ? "s" : "");
    *self = cpu;
    return CARVE_OK;
}

static const char *cpu_describe(const void *self)
{
    return ((const Cpu *)self)->description;
}

static CarveWide *cpu_wide(void *self)
{
    return &((Cpu *)self)->wide.base;
}

static CarveStatus cpu_configure(void *self, int *n_slots)
{
    Cpu *cpu = self;
    const CarveConfig *config = &cpu->context->config;
    const int n_threads = carve_team_size(cpu->team);
    const size_t bytes = carve_exact_memory(config);
    /* A frame for each thread, and one more that waits while the caller deals with a result. */
    const int wanted = carve_count_slots(config, n_threads > 1 ? n_threads + 1 : 1, bytes);

    free_slots(cpu);
    for (; cpu->n_slots < wanted; cpu->n_slots++) {
        Slot *slot = &cpu->slots[cpu->n_slots];
        if (!carve_exact_init(&slot->exact, config))
            break;
        slot->job = (CarveJob){.run = carve_exact_analyse, .context = &slot->exact};
        slot->exact.crew = (CarveCrew){
            .kernels = cpu->context->kernels,
            .loop = carve_team_loop(cpu->team, cpu->n_slots),
            .n_threads = carve_exact_threads(config, n_threads),
            .interrupted = &cpu->context->interrupted,
        };
    }
    *n_slots = cpu->n_slots;
    return cpu->n_slots ? CARVE_OK : carve_fail_for_memory(cpu->context, bytes);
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
    carve_report_places(cpu->context, slot->exact.places);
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
    .wide = cpu_wide,
    .configure = cpu_configure,
    .start = cpu_start,
    .finish = cpu_finish,
    .abandon = cpu_abandon,
};
