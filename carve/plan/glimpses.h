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

/* Where a box of the stored frame lies in the upright picture. */
static inline CarveBounds carve_upright_box(const CarveGlimpseInput *in, CarveBox box)
{
    if (in->geometry->removal)
        box = carve_map_box(in->geometry->removal, box);
    return carve_upright_bounds(carve_box_bounds(box, in->geometry->frame), in->orientation);
}

/* Sets the text of a glimpse that has its picture. */
void carve_glimpse_text(CarveGlimpse *glimpse, const CarveFeatures *frame,
                        const CarveGlimpseInput *input);

void carve_make_glimpse(CarveGlimpse *glimpse, const CarveFeatures *frame,
                        const CarveGlimpseInput *input);

/* Whether a frame's glimpse depends on the input's `later`. */
bool carve_glimpse_may_change(const CarveFeatures *frame);

/* Sets how far each cell along an axis of the importance stands out, from 0 to 1. If it
 * `favours_still`, what keeps still is not drowned by what moves. That suits a fixed camera, unless
 * a map of the subject has seen to it. */
void carve_find_interest(float interest[CARVE_PROFILE_CELLS], CarveFloatPlane importance,
                         CarveAxis axis, bool favours_still);

#endif
