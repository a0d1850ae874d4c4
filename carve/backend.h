/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the engine asks of a back end. The engine has checked every argument, and keeps the order of
 * frames: a back end sees numbered slots, each started and then finished or abandoned. */

#ifndef CARVE_BACKEND_H
#define CARVE_BACKEND_H

#include <stdatomic.h>
#include <stdbool.h>

#include "carve/common.h"

enum {
    CARVE_MAX_SLOTS = CARVE_MAX_THREADS + 1,
    CARVE_TEXT_SIZE = 256,
    /* Frames are held for speed only as far as their working memory stays below this. */
    CARVE_DELAY_MEMORY = 1 << 30,
};

/* The part of the engine that a back end sees. */
typedef struct CarveContext {
    CarveParams params;
    CarveConfig config;
    atomic_bool interrupted;
    char error[CARVE_TEXT_SIZE];
} CarveContext;

typedef struct CarveBackendOps {
    CarveMemory memory; /* that it takes, besides the host's */

    /* On failure, leaves nothing to close. */
    CarveStatus (*open)(void **self, CarveContext *context);
    void (*close)(void *self);
    const char *(*describe)(const void *self);

    /* Readies between 1 and `max_slots` slots for context->config. */
    CarveStatus (*configure)(void *self, int max_slots, int *n_slots);
    CarveStatus (*start)(void *self, int slot, CarvePlane input);
    CarveStatus (*finish)(void *self, int slot, CarvePlane output);
    /* Returns when no slot reads its input any more. context->interrupted is set. */
    void (*abandon)(void *self);
} CarveBackendOps;

extern const CarveBackendOps carve_cpu_backend, carve_cuda_backend;

/* Records the cause of an error, and returns `status`. */
CarveStatus carve_fail(CarveContext *context, CarveStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* How many slots of `bytes` each to use, when `useful` of them would help. */
int carve_count_slots(int max_slots, int useful, size_t bytes);

#endif
