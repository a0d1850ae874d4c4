/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/track_importance.h"

/* A body is this important below the middle of its head. */
static const float body_importance = 6;
/* To the sides it falls off by a Gaussian, whose standard deviation is this many widths of the
 * head. */
static const float body_sigma = 0.8f;
static const float body_length = 6; /* heights of the head */
/* The share that other evidence loses when a prominent face is in the picture. */
static const float face_priority = 0.5f;
static const float text_importance = 1;

/* The middle of point `i` of `n`, as a share of their length. */
static float share_of(int i, int n)
{
    return ((float)i + 0.5f) / (float)n;
}

/* `box` is in the upright picture. */
static void raise_to(CarveFloatPlane evidence, CarveRect box, bool is_face, float level,
                     CarveOrientation orientation)
{
    const CarveUprightPlane upright =
        carve_upright_plane(carve_floats_as_plane(evidence), orientation);
    const CarveSize size =
        carve_upright_size((CarveSize){evidence.width, evidence.height}, orientation);
    const float bottom = box.bottom + (is_face ? body_length * (box.bottom - box.top) : 0);

    for (int x = 0; x < size.width; x++) {
        const float offset =
            (share_of(x, size.width) - (box.left + box.right) / 2) / (box.right - box.left);
        const float value = level * (is_face ? expf(-carve_square(offset / body_sigma) / 2)
                                             : (float)(fabsf(offset) < 0.5f));

        for (int y = 0; y < size.height; y++) {
            float *point = (float *)carve_upright_pixel(upright, x, y);
            if (share_of(y, size.height) >= box.top && share_of(y, size.height) <= bottom)
                *point = carve_maxf(*point, value);
        }
    }
}

void carve_weigh_tracks(CarveFloatPlane evidence, const CarveTracks *tracks, CarveSize frame,
                        CarveOrientation orientation)
{
    const CarveTrack *const end = tracks->items + tracks->count;
    float lead = 0;

    for (const CarveTrack *t = tracks->items; t < end; t++)
        lead = carve_maxf(lead, t->prominence);
    for (int i = 0; i < carve_floats_count(evidence) && lead > 0; i++)
        evidence.data[i] *= 1 - face_priority * lead;
    for (const CarveTrack *t = tracks->items; t < end; t++) {
        const float level = t->kind == CARVE_CLASS_TEXT && t->is_confirmed
                                ? text_importance * t->trust
                                : body_importance * t->prominence;

        if (level > 0)
            raise_to(evidence, carve_upright_rect(carve_box_rect(t->box, frame), orientation),
                     t->kind == CARVE_CLASS_FACE, level, orientation);
    }
}
