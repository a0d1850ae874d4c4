/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPUs on which a thread may run, which is its affinity. */

#ifndef CARVE_BASE_CPU_SET_H
#define CARVE_BASE_CPU_SET_H

#include <sched.h>

enum {
    CARVE_MAX_CPUS = 8192, /* the most that Linux can be built for */
};

/* It is used through the CPU_*_S() macros. */
typedef struct CarveCpuSet {
    cpu_set_t bits[CARVE_MAX_CPUS / CPU_SETSIZE];
} CarveCpuSet;

/* Returns those of the calling thread, or none if they cannot be known. */
CarveCpuSet carve_thread_cpus(void);

/* Sets those of the calling thread. It stays where it is if the set is empty or not allowed. */
void carve_move_thread(const CarveCpuSet *cpus);

#endif
