/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The path of reframe mode's window. Each sampled frame scores every window, and the best becomes
 * the target if it is worth the move. Low-pass filters then ease the window there. */

#ifndef CARVE_PLAN_CROP_PATH_H
#define CARVE_PLAN_CROP_PATH_H

#include "carve/plan/outlook.h"
#include "carve/plan/shape.h"
#include "carve/plan/temporal_filter.h"
#include "carve/values/plan.h"

typedef struct CarveEased {
    float target, sections[CARVE_N_LOWPASS_SECTIONS];
} CarveEased;

/* Times are in settling times: see carve_lowpass_step(). */
typedef struct CarveCropPath {
    CarveSpan target; /* in cells */
    float rest_time;  /* since the target last changed */
    int travel;       /* cells that it has gone in one direction since it last rested */
    bool has_seen_motion;
    bool crops_protected; /* more is protected than a window can hold */

    /* These are from 0 to 1, and fade. */
    float subject_memory[CARVE_CELL_COLUMNS]; /* how much of a subject each column has been */
    float peak_activity;                      /* the most that has gone on in the target window */
    float activity_drop; /* how much quieter that has become: someone may only have paused */

    /* Each change of the target is split into a pan, which is quick, and a growth of each side,
     * which is slow. These are shares of the source's length. */
    CarveEased middle, growth[2];
} CarveCropPath;

typedef struct CarveCropInput {
    const CarveOutlook *outlook;
    CarveShape shape; /* its ratio is at most 1 */
    float strength;   /* how far the window may widen, from 0 for a plain crop to 1 for all */
    bool has_motion;  /* the outlook is of more than one frame */
} CarveCropInput;

/* Puts the window at rest on the best target or, if the outlook is NULL, in the middle. */
void carve_crop_path_start(CarveCropPath *path, const CarveCropInput *input);

/* Moves the target, if enough is to be gained. Returns whether the window was at rest, and now sets
 * off. */
bool carve_crop_path_retarget(CarveCropPath *path, const CarveCropInput *input);

/* Makes the columns that hold subjects incompressible. */
void carve_crop_path_spare_subjects(const CarveCropPath *path, CarveCells *compressibility);

/* Lets `progress` settling times pass. */
void carve_crop_path_advance(CarveCropPath *path, float progress);

/* Where the window is now. `foresight` runs from 0 without look-ahead, where a pan has to start
 * more briskly, to 1. */
CarveWindow carve_crop_path_window(const CarveCropPath *path, float ratio, float foresight);

#endif
