/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/base/cpu_set.h"

#include "carve/base/common.h"
#include "carve/base/cpu_quota.h"

CarveCpuSet carve_thread_cpus(void)
{
    CarveCpuSet cpus = {0};

    sched_getaffinity(0, sizeof cpus, cpus.bits);
    return cpus;
}

void carve_move_thread(const CarveCpuSet *cpus)
{
    sched_setaffinity(0, sizeof *cpus, cpus->bits);
}

int carve_count_cpus(void)
{
    const CarveCpuSet cpus = carve_thread_cpus();
    return carve_clamp(CPU_COUNT_S(sizeof cpus, cpus.bits), 1, carve_cpu_quota(""));
}
