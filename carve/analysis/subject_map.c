/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/subject_map.h"

/* The standard deviation of the map's blur, in the detector's own points. */
static const float sigma = 0.75f;
/* The share of the cues' evidence that counts where the map is 0. The map is up to 0.4 s old, so it
 * may have lost a fast subject that the cues still see. */
static const float background_share = 0.5f;
/* What the map itself adds where it is 1, which keeps a subject that no cue sees. */
static const float subject_importance = 3;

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

    /* It is full from the usual height of its peaks, so that one stray peak does not dim the
     * subject. That height may be anything, since a model file may hold any weights. */
    const float full = carve_floats_contraharmonic_mean(map);
    if (!isnormal(full) || full < 0)
        return false;
    carve_floats_normalise(map, full);
    for (int i = 0; i < carve_floats_count(map); i++)
        map.data[i] = carve_square(map.data[i]);
    return true;
}

void carve_sharpen_evidence(CarveFloatPlane evidence, CarveFloatPlane map)
{
    for (int i = 0; i < carve_floats_count(evidence); i++)
        evidence.data[i] =
            evidence.data[i] * (background_share + (1 - background_share) * map.data[i]) +
            subject_importance * map.data[i];
}
