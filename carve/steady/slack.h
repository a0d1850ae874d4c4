/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From importance to slack: how much of the change in length each cell takes, 1 being its fair
 * share. It comes from the order in which seams would remove the cells, and from what they cost. */

#ifndef CARVE_STEADY_SLACK_H
#define CARVE_STEADY_SLACK_H

#include "carve/analysis/field.h"
#include "carve/shape.h"
#include "carve/wide.h"

/* Rows run along the side that is carved. */
typedef struct CarveCells {
    float cells[CARVE_MAP_ROWS][CARVE_MAP_COLUMNS];
} CarveCells;

static inline CarveField carve_cells_field(CarveCells *cells)
{
    return (CarveField){(float *)cells->cells, CARVE_MAP_COLUMNS, CARVE_MAP_ROWS};
}

void carve_cells_from_field(CarveCells *cells, CarveField field, bool vertical);

/* Sets the plane's energies, for the back end to find its seams. */
void carve_slack_energies(CarveSeamPlane *plane, const CarveCells *importance,
                          const CarveCells *guard);

/* Which seam takes each cell. The last cell of a row counts as one more. */
void carve_slack_order(uint8_t order[CARVE_MAP_ROWS][CARVE_MAP_COLUMNS],
                       const CarveSeamPlane *plane);

/* How many of the seams a change by `ratio` would remove or insert. */
int carve_slack_seams(float ratio);

void carve_slack_from_seams(CarveCells *slack, const CarveSeamPlane *plane, CarveShape shape);

#endif
