/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* An OpenCL device with a context and the compiled program. All engines of a process that use the
 * device share these, so that the kernels are compiled once, and partners can share buffers. */

#ifndef CARVE_OPENCL_CONTEXT_H
#define CARVE_OPENCL_CONTEXT_H

#include <stdatomic.h>

#include "opencl/api.h"

typedef struct CarveClContext {
    cl_device_id device;
    cl_context handle;
    cl_program program;
    char name[128];

    /* The device's limits, and what follows from them. */
    cl_ulong memory, largest_buffer; /* bytes */
    size_t widest_group;             /* work-items */
    cl_uint n_units;
    int band; /* rows of the DP */

    atomic_size_t memory_used;
    int n_users;
} CarveClContext;

/* As carve_list_devices(). Devices are numbered through all platforms, as `clinfo -l` lists them.
 */
int carve_cl_list_devices(int *ids, int max);

/* Returns the context of device number `id`. If that is negative, it takes the first usable GPU, or
 * else the first usable device. It returns NULL, and sets the status, if it fails. */
CarveClContext *carve_cl_context_get(CarveClApi *api, int id);

/* `context` may be NULL. */
void carve_cl_context_release(CarveClApi *api, CarveClContext *context);

#endif
