/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the OpenMP runtime, and the variables that set it up, from harming the host program.
 * Clusters often export those for other programs. */

#ifndef CARVE_BASE_OPENMP_H
#define CARVE_BASE_OPENMP_H

#include <pthread.h>
#include <stdbool.h>

#include "carve/base/cpu_set.h"

/* As omp_get_max_threads(), but it never binds the calling thread. */
int carve_openmp_max_threads(void);

/* Returns the CPUs that the calling thread may run on. If those are one of OpenMP's places, it is
 * taken to be bound there, and this returns the CPUs of all places. The runtime makes its places
 * only from the CPUs that the process was given. This call may bind the thread. */
CarveCpuSet carve_openmp_unbound_cpus(void);

/* Initialises attributes with the stack size that the environment asks of OpenMP's threads.
 * Returns false if that fails. */
bool carve_openmp_thread_attributes(pthread_attr_t *attributes);

#endif
