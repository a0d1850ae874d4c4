/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows regions from frame to frame, so that a detector's gaps, jitter and slips do not show. */

#ifndef CARVE_ANALYSIS_TRACKER_H
#define CARVE_ANALYSIS_TRACKER_H

#include "carve/base/common.h"

typedef struct CarveTrack {
    CarveBox box;   /* as last seen, within the frame */
    float edges[4]; /* left, top, right and bottom, eased: quickly outwards and slowly inwards */
    float grip;     /* from 0 to 1: it eases towards `counts` */
    float unseen;   /* seconds */
    unsigned id;
    bool is_detected, counts;
    bool is_on_trial; /* it counts although it was detected only once */
} CarveTrack;

typedef struct CarveTracker {
    int n_tracks;
    unsigned next_id;
    CarveTrack tracks[CARVE_MAX_REGIONS];
} CarveTracker;

/* In a shot's first frame, all regions count at once and earlier ones are forgotten. `step` is in
 * seconds. */
void carve_tracker_update(CarveTracker *tracker, const CarveFrame *frame, CarveSize size,
                          float step, bool starts_shot);

/* Whether a later state of its tracker shows that a track was a slip. */
bool carve_is_refuted(const CarveTrack *track, const CarveTracker *later);

#endif
