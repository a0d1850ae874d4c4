/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/seam_order.h"

#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

_Static_assert((int)ROWS <= (int)CARVE_SLICE, "the plane is one slice");

/* The energy that full protection adds to a cell, as a multiple of the highest importance. */
static const float protection_gain = 4;

void carve_seam_order_reserve(CarveSeamOrder *order, CarveArena *arena)
{
    carve_dp_reserve(&order->dp, arena, (CarveSize){COLUMNS, ROWS});
}

static void set_energies(CarveSeamOrder *order, const CarveCells *importance,
                         const CarveCells *protection)
{
    float highest = 0, most_protected = 0;

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            highest = carve_maxf(highest, importance->cells[row][x]);
            most_protected = carve_maxf(most_protected, protection->cells[row][x]);
        }
    /* This leaves room for the 1 that is added, and for rounding. */
    const float scale = (CARVE_MAX_ENERGY - 1.5f) / (1 + protection_gain * most_protected);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            order->energy[row][x] =
                (uint16_t)(1 + scale * (importance->cells[row][x] / highest +
                                        protection_gain * protection->cells[row][x]));
}

void carve_find_seam_order(CarveSeamOrder *order, const CarveDsp *dsp, const CarveCells *importance,
                           const CarveCells *protection)
{
    CarveDp dp = order->dp;
    int16_t crossings[COLUMNS - 1][ROWS];

    set_energies(order, importance, protection);
    carve_dp_reset(&dp, dsp);
    for (int row = 0; row < ROWS; row++)
        memcpy(carve_dp_new_row(&dp, row), order->energy[row], sizeof *order->energy);
    for (int seam = 0; seam < COLUMNS - 1; seam++) {
        carve_dp_update(&dp, 0, NULL, 1);
        carve_dp_backtrack(&dp);
        memcpy(crossings[seam], dp.seam, sizeof *crossings);
        carve_dp_remove(&dp, 0);
    }

    /* Putting the seams back, the last first, gives each its column in the whole row. */
    for (int row = 0; row < ROWS; row++)
        order->seam[row][0] = COLUMNS - 1;
    for (int seam = COLUMNS - 2; seam >= 0; seam--)
        for (int row = 0; row < ROWS; row++) {
            uint8_t *cell = order->seam[row] + crossings[seam][row];
            memmove(cell + 1, cell, COLUMNS - 1 - seam - crossings[seam][row]);
            *cell = (uint8_t)seam;
        }
}
