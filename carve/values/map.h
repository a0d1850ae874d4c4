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

/* Sets the whole map, for a plan whose one pane fills the output. */
void carve_map_from_plan(CarveMap *map, const CarvePlan *plan, CarveSize in, CarveSize out);

/* Makes an axis that of a frame which first went through `first`, a map that keeps the size. */
void carve_map_prepend(CarveMap *map, CarveAxis axis, const CarveMap *first);

#endif
