/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From slack to the map that the resampler follows. */

#ifndef CARVE_PLAN_MESH_H
#define CARVE_PLAN_MESH_H

#include "carve/plan/cells.h"
#include "carve/plan/shape.h"
#include "carve/values/map.h"

typedef struct CarveMapping {
    const CarveCells *slack, *guard;
    int length;         /* of the source's side, in pixels */
    CarveWindow window; /* what is kept of it */
    CarveShape shape;   /* of the whole side */
    float strength;
} CarveMapping;

/* Returns whether what is protected had to be scaled. */
bool carve_map_from_slack(CarveMesh knots, const CarveMapping *mapping);

#endif
