/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The order in which seams would take the cells of a map. Each seam waits for the last, and the
 * plane is small, so the host finds them whatever the back end. */

#ifndef CARVE_PLAN_SEAM_ORDER_H
#define CARVE_PLAN_SEAM_ORDER_H

#include "carve/plan/cells.h"
#include "carve/seam/dp.h"

typedef struct CarveSeamOrder {
    uint16_t energy[CARVE_MAP_ROWS][CARVE_CELL_COLUMNS]; /* 1 to CARVE_MAX_ENERGY */
    /* Which seam takes each cell. The last cell of a row counts as one more. */
    uint8_t seam[CARVE_MAP_ROWS][CARVE_CELL_COLUMNS];
    CarveDp finder;
} CarveSeamOrder;

/* Leaves the last result as it is. */
void carve_order_layout(CarveSeamOrder *order, CarveArena *arena);

void carve_order_find(CarveSeamOrder *order, const CarveDsp *dsp, const CarveCells *importance,
                      const CarveCells *guard);

#endif
