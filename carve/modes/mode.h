/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the engine asks of a mode. The engine has checked every argument, and keeps the order of
 * frames: a mode sees numbered slots, each started and then finished or flushed. */

#ifndef CARVE_MODES_MODE_H
#define CARVE_MODES_MODE_H

#include "carve/backend/backend.h"

typedef struct CarveModeOps {
    size_t size; /* of `self`, which starts as zeros */

    /* Readies context->backend for context->config, and sets context->n_slots. */
    CarveStatus (*configure)(void *self, CarveContext *context);
    CarveStatus (*start)(void *self, int slot, const CarveFrame *input);
    CarveStatus (*finish)(void *self, int slot, const CarveFrame *output);
    /* Returns when no input is read any more. context->interrupted is set. */
    void (*flush)(void *self);

    /* These may be NULL. */
    bool (*is_due)(const void *self);     /* the oldest frame, although slots are free */
    int64_t (*latency)(const void *self); /* or else a frame's duration for each one held */
    void (*clear)(void *self);
} CarveModeOps;

extern const CarveModeOps carve_exact_mode, carve_steady_mode;

#endif
