/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Detail, as exact mode measures it. */

#include "carve/analysis/cue.h"

typedef struct Edges {
    CarvePlane tolls;
} Edges;

static void edges_layout(void *self, CarveArena *shared, const CarveThumbnail *thumbnail)
{
    ((Edges *)self)->tolls =
        carve_take_plane(shared, carve_plane_size(thumbnail->cells), sizeof(uint32_t));
}

static void edges_measure(void *self, const CarveScene *scene, CarveField evidence)
{
    const CarvePlane tolls = ((Edges *)self)->tolls;
    const float faint = 4; /* of the energy's steps */

    carve_run_stencil(scene->wide, CARVE_STENCIL_dual_gradient + scene->energy, tolls,
                      scene->cells);
    if (!carve_pull_plane(scene->wide, tolls))
        return;
    for (int y = 0; y < evidence.height; y++) {
        const uint32_t *upper = carve_pixels(tolls, 2 * y), *lower = upper + tolls.width;
        for (int x = 0; x < evidence.width; x++)
            carve_field_row(evidence, y)[x] =
                (float)(carve_toll_size(upper[2 * x]) + carve_toll_size(upper[2 * x + 1]) +
                        carve_toll_size(lower[2 * x]) + carve_toll_size(lower[2 * x + 1])) /
                4;
    }
    carve_field_normalise(evidence, 4 * (carve_field_mean(evidence) + faint));
}

const CarveCue carve_edge_cue = {sizeof(Edges), edges_layout, edges_measure};
