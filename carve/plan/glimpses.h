/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Boils the features of a frame down to a glimpse for the composer. */

#ifndef CARVE_PLAN_GLIMPSES_H
#define CARVE_PLAN_GLIMPSES_H

#include "carve/compose/glimpse.h"
#include "carve/plan/protection.h"

typedef struct CarveGlimpseInput {
    const CarveCellGeometry *geometry;
    const CarveCells *mask_protection;
    CarveOrientation orientation;
    const CarveTracks *later; /* of the last frame ahead, which show up false positives */
} CarveGlimpseInput;

void carve_make_glimpse(CarveGlimpse *glimpse, const CarveFeatures *frame,
                        const CarveGlimpseInput *input);

/* Sets how far each cell along an axis of the importance stands out, from 0 to 1. If it
 * `favours_still`, what keeps still is not drowned by what moves. That suits a fixed camera, unless
 * a map of the subject has seen to it. */
void carve_find_interest(float interest[CARVE_PROFILE_CELLS], CarveFloatPlane importance,
                         CarveAxis axis, bool favours_still);

#endif
