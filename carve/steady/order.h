/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The order in which seams would take the cells of a map. Each seam waits for the last, and the
 * plane is small, so the host finds them whatever the back end. */

#ifndef CARVE_STEADY_ORDER_H
#define CARVE_STEADY_ORDER_H

#include "carve/seams.h"
#include "carve/steady/cells.h"

typedef struct CarveOrder {
    uint16_t energy[CARVE_MAP_ROWS][CARVE_MAP_COLUMNS]; /* 1 to CARVE_MAX_ENERGY */
    /* Which seam takes each cell. The last cell of a row counts as one more. */
    uint8_t seam[CARVE_MAP_ROWS][CARVE_MAP_COLUMNS];
    CarveSeams finder;
} CarveOrder;

/* Leaves the last result as it is. */
void carve_order_layout(CarveOrder *order, CarveArena *arena);

void carve_order_find(CarveOrder *order, const CarveKernels *kernels, const CarveCells *importance,
                      const CarveCells *guard);

#endif
