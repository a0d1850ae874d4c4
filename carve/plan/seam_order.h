/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The order in which seams would remove the cells, if they went on to the last. Each seam waits for
 * the one before, and there are few cells, so the host finds them whatever the back end. */

#ifndef CARVE_PLAN_SEAM_ORDER_H
#define CARVE_PLAN_SEAM_ORDER_H

#include "carve/plan/cells.h"
#include "carve/seam/dp.h"

typedef struct CarveSeamOrder {
    uint16_t energy[CARVE_MAP_ROWS][CARVE_CELL_COLUMNS]; /* from 1 to CARVE_MAX_ENERGY */
    /* The number of the seam that takes each cell. The cells that are left count as the last. */
    uint8_t seam[CARVE_MAP_ROWS][CARVE_CELL_COLUMNS];
    CarveDp dp;
} CarveSeamOrder;

void carve_seam_order_reserve(CarveSeamOrder *order, CarveArena *arena);

void carve_find_seam_order(CarveSeamOrder *order, const CarveDsp *dsp, const CarveCells *importance,
                           const CarveCells *protection);

#endif
