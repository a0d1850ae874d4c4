/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reframe mode's camera operator: chooses the window that is kept, and eases it there. */

#ifndef CARVE_PLAN_CROP_PATH_H
#define CARVE_PLAN_CROP_PATH_H

#include "carve/plan/mesh.h"
#include "carve/plan/temporal_filter.h"

typedef struct CarveEased {
    float target, lags[CARVE_N_LAGS];
} CarveEased;

/* Each change of aim is split into a pan, which is quick, and a growth of each side, which is slow.
 * All are shares of the frame's side. */
typedef struct CarveOperator {
    CarveSpan aim;                      /* cells */
    float rested;                       /* the progress since it last changed */
    float fondness[CARVE_CELL_COLUMNS]; /* how much of a subject each column has lately been */
    int travel;                         /* cells that it has gone one way since it last rested */
    bool has_seen_motion;
    bool crops_guard; /* more is protected than it can hold */
    float patience;   /* how much quieter it has become */
    float devotion;   /* up to 1: how lively the window has lately been */
    CarveEased middle, growth[2];
} CarveOperator;

/* What the operator goes by. `ratio` is as in CarveShape, and at most 1. */
typedef struct CarveBrief {
    const CarveCells *importance, *guard;
    float ratio, strength;
    bool is_first_glance; /* only one frame is in sight, and with it no motion */
} CarveBrief;

/* At rest on the best window, or without importance in the middle. */
void carve_operator_start(CarveOperator *op, const CarveBrief *brief);

/* Moves the aim, if enough is to be gained. */
void carve_operator_aim(CarveOperator *op, const CarveBrief *brief);

/* Takes the slack from the columns that a window is chosen for. */
void carve_operator_spare(const CarveOperator *op, CarveCells *slack);

/* `progress` is as for a CarveSmoother. */
void carve_operator_advance(CarveOperator *op, float progress);

/* `sight` is 0 without look-ahead, where a pan has to start more briskly, and up to 1. */
CarveWindow carve_operator_window(const CarveOperator *op, float ratio, float sight);

#endif
