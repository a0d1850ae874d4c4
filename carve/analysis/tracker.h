/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows regions from frame to frame by their overlap, so that a detector's gaps, jitter and false
 * positives do not show in the output. */

#ifndef CARVE_ANALYSIS_TRACKER_H
#define CARVE_ANALYSIS_TRACKER_H

#include "carve/values/features.h"

/* It may start as zeros. */
typedef struct CarveTracker {
    CarveTracks tracks;
    unsigned next_id;
    bool has_started;
} CarveTracker;

/* Forgets all tracks, as at a cut. The regions of the next frame are then confirmed at once. */
void carve_tracker_reset(CarveTracker *tracker);

/* Takes the regions of a frame of `size`, which comes `step` seconds after the last. */
void carve_tracker_update(CarveTracker *tracker, const CarveRegion *regions, int n_regions,
                          CarveSize size, float step);

#endif
