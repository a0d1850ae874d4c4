/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/values/features.h"

#include <stdlib.h>
#define T(name, value) (getenv(#name) ? (float)atof(getenv(#name)) : value)

/* A head starts to count at the first of these sizes, and counts in full from the second. Sizes are
 * the roots of areas: against the frame's, and against the largest head's, which sets spectators
 * apart. */
#define frame_ramp ((float[]){T(F0, 0.04f), T(F1, 0.1f)})
static const float lead_ramp[] = {0.3f, 0.55f};

static float size_of(const CarveTrack *track)
{
    return track->kind == CARVE_CLASS_FACE && track->is_confirmed
               ? sqrtf((float)track->box.width * (float)track->box.height)
               : 0;
}

float carve_face_prominence(const CarveTracks *tracks, const CarveTrack *track, CarveSize frame)
{
    const float size = size_of(track);
    float largest = size;

    if (size == 0)
        return 0;
    for (int i = 0; i < tracks->count; i++)
        largest = carve_maxf(largest, size_of(&tracks->items[i]));
    return track->trust * carve_ramp(size / sqrtf((float)carve_area(frame)), frame_ramp) *
           carve_ramp(size / largest, lead_ramp);
}

bool carve_is_false_positive(const CarveTrack *track, const CarveTracks *later)
{
    if (!track->is_tentative)
        return false;
    for (int i = 0; i < later->count; i++)
        if (later->items[i].id == track->id)
            return later->items[i].is_tentative && !later->items[i].is_confirmed;
    return true;
}
