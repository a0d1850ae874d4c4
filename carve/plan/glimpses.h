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

/* Sets how far each cell along an axis of the importance stands out, from 0 to 1. */
void carve_find_interest(float interest[CARVE_PROFILE_CELLS], CarveFloatPlane importance,
                         CarveAxis axis);

#endif
