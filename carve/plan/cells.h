/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grid on which a map is planned. Its rows run along the side that is carved. */

#ifndef CARVE_PLAN_CELLS_H
#define CARVE_PLAN_CELLS_H

#include "carve/values/float_plane.h"

enum {
    CARVE_CELL_COLUMNS = 160, /* cells in each of the CARVE_MAP_ROWS */
};

typedef struct CarveCells {
    float cells[CARVE_MAP_ROWS][CARVE_CELL_COLUMNS];
} CarveCells;

static inline CarveFloatPlane carve_cells_field(CarveCells *cells)
{
    return (CarveFloatPlane){(float *)cells->cells, CARVE_CELL_COLUMNS, CARVE_MAP_ROWS};
}

/* How much of cell `x` lies between `begin` and `end`. */
static inline float carve_cell_inside(int x, float begin, float end)
{
    return carve_maxf(carve_minf(end - (float)x, 1) - carve_maxf(begin - (float)x, 0), 0);
}

void carve_cells_from_field(CarveCells *cells, CarveFloatPlane field, bool vertical);

#endif
