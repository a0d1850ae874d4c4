/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/subject_map.h"

/* The standard deviation of the map's blur, in the detector's own points. */
static const float sigma = 0.75f;
/* The share of the cues' evidence that counts where the map is 0. The map is up to 0.4 s old, so it
 * may have lost a fast subject that the cues still see. */
static const float background_share = 0.5f;
/* What the map itself adds where it is 1, which keeps a subject that no cue sees. */
static const float subject_importance = 3;

/* Between these numbers of people, the map comes to be ignored. A group is the subject, and the map
 * often points at the place around it. */
static const float group_ramp[] = {2, 4};

bool carve_make_subject_map(CarveFloatPlane map, float *scratch, CarveFloatPlane found,
                            CarveOrientation orientation)
{
    const CarveUprightPlane upright = carve_upright_plane(carve_floats_as_plane(map), orientation);
    const CarveSize size = carve_upright_size((CarveSize){map.width, map.height}, orientation);
    const float points = sigma * (float)size.width / (float)found.width;

    for (int y = 0; y < size.height; y++) {
        const float *row = carve_floats_row(found, (2 * y + 1) * found.height / (2 * size.height));

        for (int x = 0; x < size.width; x++)
            *(float *)carve_upright_pixel(upright, x, y) =
                row[(2 * x + 1) * found.width / (2 * size.width)];
    }
    carve_floats_blur(map, scratch, points, points);

    /* The map is scaled so that a typical peak is 1, and a stray one that is higher is clipped. A
     * model file may hold any weights, so that height is checked. */
    const float full = carve_floats_contraharmonic_mean(map);
    if (!isnormal(full) || full < 0)
        return false;
    carve_floats_normalise(map, full);
    for (int i = 0; i < carve_floats_count(map); i++)
        map.data[i] = carve_square(map.data[i]);
    return true;
}

void carve_sharpen_evidence(CarveFloatPlane evidence, CarveFloatPlane map,
                            const CarveTracks *tracks)
{
    float n_people = 0;

    for (int i = 0; i < tracks->count; i++)
        n_people += tracks->items[i].presence;

    const float authority = 1 - carve_ramp(n_people, group_ramp);
    for (int i = 0; i < carve_floats_count(evidence); i++)
        evidence.data[i] +=
            authority * (subject_importance * map.data[i] -
                         (1 - background_share) * (1 - map.data[i]) * evidence.data[i]);
}
