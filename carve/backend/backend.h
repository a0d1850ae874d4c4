/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the modes ask of a back end. */

#ifndef CARVE_BACKEND_BACKEND_H
#define CARVE_BACKEND_BACKEND_H

#include "carve/backend/context.h"
#include "carve/backend/device.h"

typedef struct CarveBackendOps {
    CarveMemory memory; /* that it takes, besides the host's */

    /* On failure, leaves nothing to close. */
    CarveStatus (*open)(void **self, CarveContext *context);
    void (*close)(void *self);
    const char *(*describe)(const void *self);

    CarveDevice *(*device)(void *self);

    /* Exact mode. Readies at least one slot for context->config. */
    CarveStatus (*configure)(void *self, int *n_slots);
    CarveStatus (*start)(void *self, int slot, CarvePlane input);
    /* Also reports the places. */
    CarveStatus (*finish)(void *self, int slot, CarvePlane output);
    /* Returns when no slot reads its input any more. context->interrupted is set. */
    void (*abandon)(void *self);
} CarveBackendOps;

extern const CarveBackendOps carve_cpu_backend, carve_cuda_backend;

#endif
