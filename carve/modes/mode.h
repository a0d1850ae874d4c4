/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A mode takes frames through the stages. The engine has checked every argument, and keeps the
 * order of frames: a mode sees numbered slots, each of which is started, and then finished or
 * flushed. */

#ifndef CARVE_MODES_MODE_H
#define CARVE_MODES_MODE_H

#include "carve/analysis/partner.h"
#include "carve/backend/backend.h"
#include "carve/backend/frame_store.h"
#include "carve/base/options.h"
#include "carve/detect/detector_set.h"
#include "carve/shots/recording.h"
#include "carve/shots/shot_list.h"
#include "carve/values/map.h"
#include "carve/values/mask.h"

enum {
    CARVE_SLOWEST_FRAME_RATE =
        10, /* assumed where none is known; cameras slow to it in poor light */
};

/* The engine's state, as far as a mode may read it. */
typedef struct CarveStream {
    CarveHost host;
    CarveConfig config;
    CarveMasks masks;
    double position; /* the option, as it is now */
    /* These three stay the same for as long as a mode lives. The recording may be NULL. */
    CarveShotList shots;
    CarveRecording *recording;
    bool is_planning_only;      /* frames are recorded, and have no output */
    CarveDetectorSet detectors; /* they stay the same for as long as a mode lives */
    const CarveBackendOps *ops; /* the back end stays the same for as long as a mode lives */
    void *backend;
    CarvePartner *partner; /* a mode configures and releases it */

    int n_slots;        /* 0 until configured */
    int oldest, n_held; /* slots are used in turn */
} CarveStream;

typedef struct CarveInput {
    CarveImage image;
    CarveFrameTime time;
    CarveOptions options;
    bool interlaced;
    CarveCallerBoxes boxes; /* valid only during start() */
} CarveInput;

typedef struct CarveModeOps {
    size_t size; /* of `self`, which starts as zeros */

    /* Readies the mode for stream->config, and says how many slots it has. The back end has just
     * been reset. After a failure, only clear() is called. */
    CarveStatus (*configure)(void *self, const CarveStream *stream, int *n_slots);
    CarveStatus (*start)(void *self, int slot, const CarveInput *input);
    /* With no `output`, this does only what later frames depend on, and leaves `report` alone. */
    CarveStatus (*finish)(void *self, int slot, const CarveImage *output, CarveReport *report);
    /* Returns when no input is read any more. The host's `interrupted` is set. */
    void (*flush)(void *self);
    void (*clear)(void *self);

    /* A mode that holds frames for a time, rather than until its slots are full, has these two. */
    bool (*is_due)(const void *self); /* whether the oldest frame is */
    int64_t (*latency)(const void *self);
} CarveModeOps;

extern const CarveModeOps carve_planned_mode, carve_exact_mode, carve_exact_view_mode;

/* Whether the detectors, masks or options keep exact mode off the fast path. */
bool carve_settings_steer(const CarveStream *stream, const CarveOptions *options);

/* The slot of the frame that came `age` frames after the oldest. */
static inline int carve_slot(const CarveStream *stream, int age)
{
    return (stream->oldest + age) % stream->n_slots;
}

/* Whether any frame may be given a layout or panes: by the mode, or by a plan. */
static inline bool carve_may_compose(const CarveStream *stream)
{
    return carve_resolve_mode(stream->host.params.mode, &stream->config) == CARVE_MODE_REFRAME ||
           stream->shots.count;
}

/* The nanoseconds that a frame may have to wait for the next. */
static inline int64_t carve_longest_step(const CarveConfig *config)
{
    return config->frame_duration ? config->frame_duration
                                  : (int64_t)CARVE_SECOND / CARVE_SLOWEST_FRAME_RATE;
}

#endif
