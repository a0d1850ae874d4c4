/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Detail, as exact mode measures it. */

#include "carve/analysis/cues/cue.h"

typedef struct Edges {
    CarvePlane pixel_costs;
} Edges;

static void edges_layout(void *self, CarveArena *shared, const CarveThumbnail *thumbnail)
{
    ((Edges *)self)->pixel_costs =
        carve_take_plane(shared, carve_plane_size(thumbnail->cells), sizeof(uint32_t));
}

static void edges_measure(void *self, const CarveScene *scene, CarveFloatPlane evidence)
{
    const CarvePlane pixel_costs = ((Edges *)self)->pixel_costs;
    const float faint = 4; /* of the energy's steps */

    carve_run_op(scene->device, CARVE_OP_dual_gradient + scene->energy, pixel_costs, scene->cells);
    if (!carve_pull_plane(scene->device, pixel_costs))
        return;
    for (int y = 0; y < evidence.height; y++) {
        const uint32_t *upper = carve_pixels(pixel_costs, 2 * y),
                       *lower = upper + pixel_costs.width;
        for (int x = 0; x < evidence.width; x++)
            carve_floats_row(evidence, y)[x] = (float)(carve_cost_magnitude(upper[2 * x]) +
                                                       carve_cost_magnitude(upper[2 * x + 1]) +
                                                       carve_cost_magnitude(lower[2 * x]) +
                                                       carve_cost_magnitude(lower[2 * x + 1])) /
                                               4;
    }
    carve_floats_normalise(evidence, 4 * (carve_floats_mean(evidence) + faint));
}

const CarveCue carve_edge_cue = {sizeof(Edges), edges_layout, edges_measure};
