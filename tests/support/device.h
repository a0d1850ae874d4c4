/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Opens a back end's device without an engine, for the tests of one stage. */

#ifndef TESTS_DEVICE_H
#define TESTS_DEVICE_H

#include "carve/backend/backend.h"
#include "carve/backend/workspace.h"

typedef struct TestDevice {
    CarveDevice *device; /* between its begin() and end() */
    CarveDsp dsp;
    CarveLog log;
    atomic_bool interrupted;
    CarveHost host;
    const CarveBackendOps *ops;
    void *backend;
} TestDevice;

/* With one thread, and the best SIMD. */
void device_open(TestDevice *test, const CarveBackendOps *ops, const CarveConfig *config);

/* Checks that nothing has failed. */
void device_close(TestDevice *test);

#endif
