/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU as a device. Work runs at once, with the rows of each plane shared among the threads. */

#ifndef CARVE_CPU_DEVICE_H
#define CARVE_CPU_DEVICE_H

#include "carve/backend/backend.h"
#include "carve/base/thread_pool.h"
#include "carve/cpu/resample.h"
#include "carve/dsp/dsp.h"

enum {
    CARVE_MAX_PLANE_THREADS = 16, /* that share a plane; more would only wait for memory */
};

typedef struct CarveCpuDevice {
    CarveDevice base;
    struct CarveCpuTaskDevice {
        CarveDevice base;
        const CarveDsp *dsp;
    } for_tasks;
    const CarveHost *host;
    CarveParallelFor *loop;
    int n_threads;

    CarveArena arena;
    struct {
        CarveResampler resampler;
        uint16_t *sums; /* for downscaling */
    } threads[CARVE_MAX_PLANE_THREADS];
} CarveCpuDevice;

/* The device keeps all three pointers. */
void carve_cpu_device_init(CarveCpuDevice *cpu, const CarveHost *host, const CarveConfig *config,
                           CarveThreadPool *pool);

/* Undoes its prepare(). */
void carve_cpu_device_clear(CarveCpuDevice *cpu);

#endif
