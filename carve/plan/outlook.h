/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What lies ahead of a frame: the mean of the sampled frames within the look-ahead, in cells. */

#ifndef CARVE_PLAN_OUTLOOK_H
#define CARVE_PLAN_OUTLOOK_H

#include "carve/plan/cells.h"
#include "carve/values/features.h"

/* The frames that a plan may go by. They are of one shot, and the first is the one being planned.
 */
typedef struct CarveAhead {
    const CarveFeatures *const *frames;
    int count;
    int64_t lookahead; /* nanoseconds; all the frames lie within it */
    bool is_open;      /* they fill it, so the shot may go on after them */
    int64_t next_cut; /* the clock of the frame after them if it starts a shot, or else INT64_MAX */
} CarveAhead;

/* From 0 without look-ahead, to 1 with the default one or more. */
static inline float carve_foresight(CarveAhead ahead)
{
    return carve_minf((float)ahead.lookahead / CARVE_LOOKAHEAD, 1);
}

/* The index of the first frame that is sampled, or else their count. */
static inline int carve_first_sampled(CarveAhead ahead)
{
    int first = 0;

    while (first < ahead.count && !ahead.frames[first]->is_sampled)
        first++;
    return first;
}

typedef struct CarveOutlook {
    CarveCells layers[CARVE_N_LAYERS];
    CarveCells protection; /* of everything that is protected in any of the frames */
    /* In widths of the frame a second: of the camera, and of that and all other motion together. */
    float camera_speed, speed;

    /* Scratch, at the grid's size. */
    float first[CARVE_MAX_GRID_AREA], next[CARVE_MAX_GRID_AREA], mean[CARVE_MAX_GRID_AREA];
} CarveOutlook;

/* Sets the layers and the speeds. Returns false, and leaves them, if none of the frames is sampled.
 */
bool carve_outlook_average(CarveOutlook *outlook, CarveAhead ahead, CarveAxis axis);

/* People frame what matters, so importance counts for less towards the borders. Writes a layer with
 * that bias to `room`, and returns it. */
CarveFloatPlane carve_centre_bias(float *room, CarveFloatPlane importance, CarveAxis axis);

/* The part of that bias which runs along the carved axis. `u` is from -1 at one border to 1 at the
 * other. */
float carve_bias_along(float u, CarveAxis axis);

#endif
