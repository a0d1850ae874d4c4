/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes the CarveMap that tells the caller how a frame was resized. Every mode starts from a
 * uniform map, and then sets the axes that it has carved. */

#ifndef CARVE_VALUES_MAP_H
#define CARVE_VALUES_MAP_H

#include "carve/values/plan.h"

void carve_uniform_map(CarveMap *map, CarveSize in, CarveSize out);

/* Sets an axis from places that have been followed through seams. */
void carve_map_set_places(CarveMap *map, CarveAxis axis, CarvePlaces places);

/* Sets an axis to the inverse of a mesh. What the mesh crops goes on beyond the output's edges, at
 * the mesh's mean scale. */
void carve_map_set_mesh(CarveMap *map, CarveAxis axis, CarveMesh mesh);

/* What the caller is told of a frame. */
typedef struct CarveReport {
    CarveLayout layout;
    int n_panes;
    CarveArea from[CARVE_MAX_PANES];
    CarveBox to[CARVE_MAX_PANES];
    CarveMap maps[CARVE_MAX_PANES];
} CarveReport;

void carve_report_plan(CarveReport *report, const CarvePlan *plan, CarveSize in, CarveSize out);

/* Reports one pane that shows all of the input, and returns its map, which has yet to be set. */
CarveMap *carve_report_whole(CarveReport *report, CarveSize out);

/* Makes an axis of every pane's map that of a frame which first went through `first`, a map that
 * keeps the size. */
void carve_report_prepend(CarveReport *report, CarveAxis axis, const CarveMap *first);

#endif
