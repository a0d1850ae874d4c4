/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The cells on which a mesh is planned. They cover the source, and their rows run along the axis
 * that is carved, whichever that is. Each row of cells becomes a row of the mesh. */

#ifndef CARVE_PLAN_CELLS_H
#define CARVE_PLAN_CELLS_H

#include "carve/values/float_plane.h"

enum {
    CARVE_CELL_COLUMNS = 160, /* in each of the CARVE_MAP_ROWS */
};

_Static_assert((int)CARVE_CELL_COLUMNS <= (int)CARVE_MAX_BLUR_WIDTH, "cells are blurred");

typedef struct CarveCells {
    float cells[CARVE_MAP_ROWS][CARVE_CELL_COLUMNS];
} CarveCells;

static inline CarveFloatPlane carve_cells_plane(CarveCells *cells)
{
    return (CarveFloatPlane){(float *)cells->cells, CARVE_CELL_COLUMNS, CARVE_MAP_ROWS};
}

/* A Gaussian blur of one value for each column. `sigma` is in cells. */
static inline void carve_blur_columns(float columns[CARVE_CELL_COLUMNS], float sigma)
{
    float scratch[CARVE_CELL_COLUMNS];
    carve_floats_blur((CarveFloatPlane){columns, CARVE_CELL_COLUMNS, 1}, scratch, sigma, 0);
}

/* The share of cell `x` that lies between `begin` and `end`, which are in cells. */
static inline float carve_cell_inside(int x, float begin, float end)
{
    return carve_maxf(carve_minf(end - (float)x, 1) - carve_maxf(begin - (float)x, 0), 0);
}

/* Resamples a layer of a grid, linearly. */
void carve_cells_from_layer(CarveCells *cells, CarveFloatPlane layer, CarveAxis axis);

#endif
