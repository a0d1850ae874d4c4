/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's side of wide.h. */

#ifndef CARVE_CPU_WIDE_H
#define CARVE_CPU_WIDE_H

#include "carve/backend.h"
#include "carve/resample.h"
#include "carve/team.h"

enum {
    CARVE_MAX_PARTS = 16, /* of a plane, for as many threads; more would only wait for memory */
};

typedef struct CarveCpuWide {
    CarveWide base;
    CarveContext *context;
    const CarveKernels *kernels;
    CarveLoop *loop;
    int n_threads;

    size_t shared_bytes;
    CarveArena shared, own, room;
    CarveStatus status;
    int n_parts;
    struct {
        CarveResampler resampler;
        uint16_t *shrinking;
    } parts[CARVE_MAX_PARTS];
} CarveCpuWide;

void carve_cpu_wide_init(CarveCpuWide *cpu, CarveContext *context, CarveTeam *team);
void carve_cpu_wide_clear(CarveCpuWide *cpu);

#endif
