/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Detail, as exact mode measures it. */

#include "carve/analysis/cue.h"

typedef struct Edges {
    CarvePlane energy;
} Edges;

static void edges_layout(void *self, CarveArena *shared, const CarveThumbnail *thumbnail)
{
    ((Edges *)self)->energy =
        carve_take_plane(shared, carve_plane_size(thumbnail->cells), sizeof(uint16_t));
}

static void edges_measure(void *self, const CarveScene *scene, CarveField evidence)
{
    const CarvePlane energy = ((Edges *)self)->energy;
    const float faint = 4; /* of the energy's steps */

    scene->wide->ops->stencil(scene->wide, CARVE_STENCIL_energy,
                              &(CarveStencilArgs){energy, {scene->thumbnail->cells}, {0}});
    carve_pull_plane(scene->wide, energy);
    for (int y = 0; y < evidence.height; y++) {
        const uint16_t *upper = (uint16_t *)carve_row(energy, 2 * y), *lower = upper + energy.width;
        for (int x = 0; x < evidence.width; x++)
            carve_field_row(evidence, y)[x] =
                (float)(upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1]) / 4;
    }
    carve_field_normalise(evidence, 4 * (carve_field_mean(evidence) + faint));
}

const CarveCue carve_edge_cue = {sizeof(Edges), edges_layout, edges_measure};
