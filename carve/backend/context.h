/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The part of an engine that its mode and its back end see. */

#ifndef CARVE_BACKEND_CONTEXT_H
#define CARVE_BACKEND_CONTEXT_H

#include <stdatomic.h>

#include "carve/base/common.h"

enum {
    CARVE_MAX_SLOTS = CARVE_MAX_THREADS + 1,
    CARVE_TEXT_SIZE = 256,
    /* Frames are held for speed only as far as their working memory stays below this. */
    CARVE_DELAY_MEMORY = 1 << 30,
};

typedef struct CarveContext {
    CarveParams params;
    CarveConfig config;
    CarveControls controls;
    const struct CarveDsp *dsp; /* the host's, whatever the back end */
    const struct CarveBackendOps *ops;
    void *backend;

    CarvePlane masks[CARVE_N_MASKS]; /* without data if not set */
    unsigned mask_version;           /* changes with them */
    CarveMap map;                    /* of the frame last finished */

    int64_t clock,
        step;    /* of the newest frame, in nanoseconds: since some start, and since the last */
    int n_slots; /* 0 until configured */
    int oldest, n_held; /* slots are used in turn */

    atomic_bool interrupted;
    char error[CARVE_TEXT_SIZE];
} CarveContext;

/* The slot of the frame that is held `age` after the oldest. */
static inline int carve_slot(const CarveContext *context, int age)
{
    return (context->oldest + age) % context->n_slots;
}

/* As configured, or else a usual one. */
static inline int64_t carve_frame_duration(const CarveConfig *config)
{
    return config->frame_duration ? config->frame_duration : (int64_t)CARVE_SECOND / 25;
}

/* For how long a frame may wait for the next. A camera in poor light slows to this. */
static inline int64_t carve_longest_step(const CarveConfig *config)
{
    return config->frame_duration ? config->frame_duration : (int64_t)CARVE_SECOND / 10;
}

/* Sets the map, from the places of those sides that change. */
void carve_report_places(CarveContext *context, CarvePlaces places[2]);

/* Records the cause of an error, and returns `status`. */
CarveStatus carve_fail(CarveContext *context, CarveStatus status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same, for a workspace of `bytes` that the host could not allocate. */
CarveStatus carve_fail_for_memory(CarveContext *context, size_t bytes);

/* How many slots of `bytes` each to use, when `useful` of them would help speed. */
int carve_count_slots(const CarveConfig *config, int useful, size_t bytes);

#endif
