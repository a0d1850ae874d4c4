/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/track_importance.h"

/* The importance of a head and the body below it. */
static const float person_importance = 5;
/* A body's size, in widths and heights of its head. */
static const float body_width = 2.4f;
static const float body_length = 6;
/* The share that other evidence loses when a prominent face is in the picture. */
static const float face_priority = 0.5f;
static const float text_importance = 1;

/* How much of point `i` of `n` lies between two shares of their length. */
static float covered(int i, int n, float begin, float end)
{
    return carve_maxf(
        carve_minf(end * (float)n - (float)i, 1) - carve_maxf(begin * (float)n - (float)i, 0), 0);
}

/* `rect` is in the stored picture. A point that it covers in part gets that share of `level`. */
static void raise_to(CarveFloatPlane evidence, CarveRect rect, float level)
{
    for (int y = 0; y < evidence.height; y++) {
        const float row_level = level * covered(y, evidence.height, rect.top, rect.bottom);
        float *row = carve_floats_row(evidence, y);

        for (int x = 0; x < evidence.width && row_level > 0; x++)
            row[x] =
                carve_maxf(row[x], row_level * covered(x, evidence.width, rect.left, rect.right));
    }
}

static CarveRect body_below(CarveRect stored_head, CarveOrientation orientation)
{
    const CarveRect head = carve_upright_rect(stored_head, orientation);
    const float side = (body_width - 1) / 2 * (head.right - head.left);

    return carve_stored_rect((CarveRect){head.left - side, head.bottom, head.right + side,
                                         head.bottom + body_length * (head.bottom - head.top)},
                             orientation);
}

void carve_weigh_tracks(CarveFloatPlane evidence, const CarveTracks *tracks, CarveSize frame,
                        CarveOrientation orientation)
{
    const CarveTrack *const end = tracks->items + tracks->count;
    const float lead = carve_lead_prominence(tracks);

    for (int i = 0; i < carve_floats_count(evidence) && lead > 0; i++)
        evidence.data[i] *= 1 - face_priority * lead;
    for (const CarveTrack *t = tracks->items; t < end; t++) {
        const CarveRect rect = carve_box_rect(t->box, frame);

        if (t->kind == CARVE_CLASS_TEXT && t->is_confirmed)
            raise_to(evidence, rect, text_importance * t->trust);
        if (t->presence > 0) {
            const float level = person_importance * t->presence;

            raise_to(evidence, rect, level);
            raise_to(evidence, body_below(rect, orientation), level);
        }
    }
}
