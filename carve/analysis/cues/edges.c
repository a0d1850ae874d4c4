/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The edge cue: detail, as the chosen energy measures it. */

#include "carve/analysis/cues/cue.h"

/* Evidence is full at this multiple of the picture's mean energy. The mean is first raised by
 * `faint_energy`, so that noise in a flat picture does not count in full. */
static const float full_multiple = 4, faint_energy = 4;

typedef struct Edges {
    CarveMirror pixel_costs;
} Edges;

static void edges_reserve(void *self, CarveWorkspace *workspace, const CarveThumbnail *thumbnail)
{
    ((Edges *)self)->pixel_costs =
        carve_take_mirror(workspace, carve_plane_size(thumbnail->colour.host), sizeof(uint32_t));
}

static void edges_measure(void *self, const CarveScene *scene, const CarveCueOutput *output)
{
    const CarveMirror costs = ((Edges *)self)->pixel_costs;
    const CarveFloatPlane evidence = output->evidence;

    carve_run_op(scene->device, carve_energy_op(scene->energy), costs.device, scene->colour.device);
    if (!carve_fetch(scene->device, costs))
        return;
    for (int y = 0; y < evidence.height; y++) {
        const uint32_t *upper = carve_pixels(costs.host, 2 * y), *lower = upper + costs.host.width;
        for (int x = 0; x < evidence.width; x++)
            carve_floats_row(evidence, y)[x] = (float)(carve_cost_magnitude(upper[2 * x]) +
                                                       carve_cost_magnitude(upper[2 * x + 1]) +
                                                       carve_cost_magnitude(lower[2 * x]) +
                                                       carve_cost_magnitude(lower[2 * x + 1])) /
                                               4;
    }
    carve_floats_normalise(evidence, full_multiple * (carve_floats_mean(evidence) + faint_energy));
}

const CarveCue carve_edge_cue = {sizeof(Edges), edges_reserve, edges_measure};
