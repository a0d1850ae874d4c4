/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A layout decides which parts of the source are shown, and where. The planner does what all of
 * them share: it looks ahead, and finds and smooths the compressibility. A new layout is a file
 * that fills a CarveLayoutOps, and a row in planner.c. */

#ifndef CARVE_PLAN_LAYOUT_H
#define CARVE_PLAN_LAYOUT_H

#include "carve/base/log.h"
#include "carve/plan/mesh.h"
#include "carve/plan/outlook.h"

/* What a layout is told of each frame. */
typedef struct CarveLayoutStep {
    const CarveConfig *config;
    CarveShape shape;
    CarveAhead ahead;
    /* NULL if nothing new has been sampled. */
    const CarveOutlook *outlook;
    bool is_first;   /* nothing of this shot has been planned, so the layout need not ease */
    float progress;  /* the time since the last frame, over the settling time */
    float foresight; /* the look-ahead over the default one, up to 1 */
    float strength;
    CarveWindow visible; /* the part of the source that is not black bars, eased */
    const CarveLog *log;
} CarveLayoutStep;

typedef struct CarveLayoutOps {
    size_t size; /* of `self` */
    CarveShape (*shape)(const CarveConfig *config);
    bool crops;               /* so a face could crowd out what the caller protects */
    bool restarts_with_ratio; /* a shot is planned afresh when the shape's ratio changes */

    /* Takes in a frame. If it has an outlook, `target` is the new compressibility, before it is
     * smoothed, and may be changed. This may be NULL. */
    void (*follow)(void *self, const CarveLayoutStep *step, CarveCells *target);

    /* Then makes the frame's plan. That starts as one uniform pane on the shape's axis. */
    void (*compose)(const void *self, const CarveLayoutStep *step, CarveMeshInput mesh,
                    CarvePlan *plan);
} CarveLayoutOps;

extern const CarveLayoutOps carve_steady_layout, carve_reframe_layout;

#endif
