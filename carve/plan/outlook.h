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
} CarveAhead;

typedef struct CarveOutlook {
    CarveCells layers[CARVE_N_LAYERS];
    CarveCells protection; /* of everything that is protected in any of the frames */

    /* Scratch, at the grid's size. */
    float first[CARVE_MAX_GRID_AREA], next[CARVE_MAX_GRID_AREA], mean[CARVE_MAX_GRID_AREA];
} CarveOutlook;

/* Sets the layers. Returns false, and leaves them, if none of the frames is sampled. */
bool carve_outlook_average(CarveOutlook *outlook, CarveAhead ahead, CarveAxis axis);

/* People frame what matters, so importance counts for less towards the borders. Writes a layer with
 * that bias to `room`, and returns it. */
CarveFloatPlane carve_centre_bias(float *room, CarveFloatPlane importance, CarveAxis axis);

/* Once the subject is known, the room that it does not need goes to its surroundings, into which it
 * may move, and to the middle, which stays where it is. Left to the faint importance of the
 * background, that room would wander. */
void carve_allot_spare_room(CarveCells *importance);

#endif
