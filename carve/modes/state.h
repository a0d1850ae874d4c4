/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the files of steady mode share. */

#ifndef CARVE_MODES_STATE_H
#define CARVE_MODES_STATE_H

#include "carve/analysis/analyser.h"
#include "carve/exact/general_carver.h"
#include "carve/plan/crop_path.h"
#include "carve/plan/seam_order.h"
#include "carve/plan/temporal_filter.h"
#include "carve/render/render.h"

typedef struct CarveSlot {
    CarveImage frame, held;
    bool interlaced;
    CarveControls controls;
    CarveTracker tracker;
    int64_t clock, step;
    bool starts_shot, is_key, is_blind;
    CarveFloatPlane findings; /* of a key */
    CarvePlane overlay;       /* for a view of the analysis */
} CarveSlot;

typedef struct CarveSteady {
    CarveContext *context;
    CarveDevice *device;
    CarveConfig config; /* for which things are laid out */
    CarveShape shape;
    int64_t lookahead;

    /* As frames come in. */
    CarveAnalyser analyser;
    CarveTracker tracker;
    bool has_started;

    /* As they go out. */
    CarveSeamOrder order;
    CarveFloatPlane outlook;
    CarveSmoother smoother;
    CarveOperator operator;
    CarveWindow window;
    bool has_slack; /* of this shot */
    CarveRender render;

    bool has_masks; /* what follows is for this shot, and for mask_version */
    unsigned mask_version;
    CarveCells mask_guard;
    CarveGuided guided;
    bool removes;     /* frames go through `guided` first, */
    CarveMap removal; /* which does this to them */

    CarveImage canvas;  /* for a view */
    CarvePlane overlay; /* for one that is made when its frame is due */
    CarveArena arena;
    CarveSlot slots[CARVE_MAX_SLOTS];
} CarveSteady;

static inline CarveSlot *carve_slot_at(CarveSteady *s, int age)
{
    return &s->slots[carve_slot(s->context, age)];
}

/* plan.c. Sets the render's map for the oldest frame, and the context's. Returns whether all its
 * rows are the same. */
bool carve_steady_plan(CarveSteady *s);

/* show.c. The first two give sizes of overlays. */
CarveSize carve_steady_slot_overlay(const CarveSteady *s);
CarveSize carve_steady_due_overlay(const CarveSteady *s);
bool carve_steady_shows_guide(const CarveSteady *s);
void carve_steady_note_view(const CarveSteady *s, const CarveSlot *newest);
/* Paints the oldest frame on the canvas. */
void carve_steady_show(CarveSteady *s);

#endif
