/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The grid on which a map is planned. Its rows run along the side that is carved. */

#ifndef CARVE_STEADY_CELLS_H
#define CARVE_STEADY_CELLS_H

#include "carve/analysis/field.h"

enum {
    CARVE_MAP_COLUMNS = 160, /* cells in each of the CARVE_MAP_ROWS */
};

typedef struct CarveCells {
    float cells[CARVE_MAP_ROWS][CARVE_MAP_COLUMNS];
} CarveCells;

static inline CarveField carve_cells_field(CarveCells *cells)
{
    return (CarveField){(float *)cells->cells, CARVE_MAP_COLUMNS, CARVE_MAP_ROWS};
}

/* How much of cell `x` lies between `begin` and `end`. */
static inline float carve_cell_inside(int x, float begin, float end)
{
    return carve_maxf(carve_minf(end - (float)x, 1) - carve_maxf(begin - (float)x, 0), 0);
}

void carve_cells_from_field(CarveCells *cells, CarveField field, bool vertical);

#endif
