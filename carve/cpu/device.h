/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's side of wide.h. */

#ifndef CARVE_CPU_DEVICE_H
#define CARVE_CPU_DEVICE_H

#include "carve/backend/backend.h"
#include "carve/base/thread_pool.h"
#include "carve/cpu/resample.h"

enum {
    CARVE_MAX_PARTS = 16, /* of a plane, for as many threads; more would only wait for memory */
};

typedef struct CarveCpuDevice {
    CarveDevice base;
    CarveContext *context;
    const CarveDsp *dsp;
    CarveParallelFor *loop;
    int n_threads;

    size_t shared_bytes;
    CarveArena shared, own, room;
    CarveStatus status;
    int n_parts;
    struct {
        CarveResampler resampler;
        uint16_t *shrinking;
    } parts[CARVE_MAX_PARTS];
} CarveCpuDevice;

void carve_cpu_device_init(CarveCpuDevice *cpu, CarveContext *context, CarveThreadPool *pool);
void carve_cpu_device_clear(CarveCpuDevice *cpu);

#endif
