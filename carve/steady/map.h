/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From slack to the map that the resampler follows. */

#ifndef CARVE_STEADY_MAP_H
#define CARVE_STEADY_MAP_H

#include "carve/shape.h"
#include "carve/steady/cells.h"
#include "carve/warp.h"

/* A part of the side that is carved, from 0 to 1. */
typedef struct CarveWindow {
    double begin, end;
} CarveWindow;

typedef struct CarveMapping {
    const CarveCells *slack, *guard;
    int length;         /* of the source's side, in pixels */
    CarveWindow window; /* what is kept of it */
    CarveShape shape;   /* of the whole side */
    float strength;
} CarveMapping;

void carve_map_evenly(CarveKnots knots, int length, CarveWindow window);

/* Returns whether what is protected had to be scaled. */
bool carve_map_from_slack(CarveKnots knots, const CarveMapping *mapping);

#endif
