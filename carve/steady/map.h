/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From slack to the map that the resampler follows. */

#ifndef CARVE_STEADY_MAP_H
#define CARVE_STEADY_MAP_H

#include "carve/places.h"
#include "carve/shape.h"
#include "carve/steady/cells.h"

typedef struct CarveMapping {
    const CarveCells *slack, *guard;
    int length;         /* of the source's side, in pixels */
    CarveWindow window; /* what is kept of it */
    CarveShape shape;   /* of the whole side */
    float strength;
} CarveMapping;

/* Returns whether what is protected had to be scaled. */
bool carve_map_from_slack(CarveKnots knots, const CarveMapping *mapping);

#endif
