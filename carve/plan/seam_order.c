/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/seam_order.h"

#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

_Static_assert((int)ROWS <= (int)CARVE_SLICE, "the plane is one slice");

static const float guard_gain = 4; /* over the most important cell */

void carve_order_layout(CarveSeamOrder *order, CarveArena *arena)
{
    carve_dp_layout(&order->finder, arena, (CarveSize){COLUMNS, ROWS});
}

static void set_energies(CarveSeamOrder *order, const CarveCells *importance,
                         const CarveCells *guard)
{
    float most = 0, firmest = 0;

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            most = carve_maxf(most, importance->cells[row][x]);
            firmest = carve_maxf(firmest, guard->cells[row][x]);
        }
    const float scale = (CARVE_MAX_ENERGY - 1.5f) / (1 + guard_gain * firmest);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            order->energy[row][x] = (uint16_t)(1 + scale * (importance->cells[row][x] / most +
                                                            guard_gain * guard->cells[row][x]));
}

void carve_order_find(CarveSeamOrder *order, const CarveDsp *dsp, const CarveCells *importance,
                      const CarveCells *guard)
{
    CarveDp seams = order->finder;
    int16_t crossings[COLUMNS - 1][ROWS];

    set_energies(order, importance, guard);
    carve_dp_reset(&seams, dsp);
    for (int row = 0; row < ROWS; row++)
        memcpy(carve_dp_new_row(&seams, row), order->energy[row], sizeof *order->energy);
    for (int seam = 0; seam < COLUMNS - 1; seam++) {
        carve_dp_update(&seams, 0, NULL, 1);
        carve_dp_backtrack(&seams);
        memcpy(crossings[seam], seams.seam, sizeof *crossings);
        carve_dp_remove(&seams, 0);
    }

    /* Putting the seams back, last first, leaves each where it was. */
    for (int row = 0; row < ROWS; row++)
        order->seam[row][0] = COLUMNS - 1;
    for (int seam = COLUMNS - 2; seam >= 0; seam--)
        for (int row = 0; row < ROWS; row++) {
            uint8_t *cell = order->seam[row] + crossings[seam][row];
            memmove(cell + 1, cell, COLUMNS - 1 - seam - crossings[seam][row]);
            *cell = (uint8_t)seam;
        }
}
