/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Stands between the back end and the real OpenCL, by wrapping dlsym() at link time. It counts
 * calls and objects, makes a call fail, lowers the device's limits and holds the back end to them,
 * and changes the program. Only one thread may use OpenCL. */

#ifndef TESTS_OPENCL_SPY_H
#define TESTS_OPENCL_SPY_H

#include "opencl/gpu.h"

typedef struct Spy {
    long calls, live; /* the latter are objects */
    long objects_made, launches, waits, uploads, downloads, bytes_up, bytes_down;
    /* The kernels of the engine that was opened last, and which of any engine's have run. */
    long kernels_made;
    cl_kernel kernels[CARVE_CL_N_KERNELS];
    bool has_run[CARVE_CL_N_KERNELS];

    long failing_call;  /* the value of `calls` after it; 0 for none. A release still happens. */
    const char *failed; /* the name of that call, once it has come */
    cl_int failure;
    bool has_no_platform;

    /* Each of these takes the place of the device's own, unless it is 0. */
    cl_ulong memory, largest_buffer, local_memory;
    size_t group_size;
    const char *version;

    CarveEngine *engine_to_interrupt; /* after its next seam, unless it is NULL */

    /* Of the program's lines that hold this text, number `line_to_change` gets the other instead.
     */
    const char *text_to_find, *other_line;
    int line_to_change, n_lines_found;
} Spy;

extern Spy spy;

#endif
