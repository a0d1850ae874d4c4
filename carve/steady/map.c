/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/steady/map.h"

void carve_map_even(CarveKnots knots, int length)
{
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++)
            knots[row][i] = length * (CARVE_ONE / CARVE_KNOTS) * i;
}

/* Inverts the running sum of the widths that the cells keep. */
static void place_knots(int32_t *knots, int length, const float *density)
{
    const double cell = (double)length * CARVE_ONE / CARVE_MAP_COLUMNS;
    double total = 0, before = 0;

    for (int x = 0; x < CARVE_MAP_COLUMNS; x++)
        total += density[x];
    for (int i = 0, x = 0; i < CARVE_KNOTS; i++) {
        const double at = total * i / CARVE_KNOTS;
        while (before + density[x] <= at)
            before += density[x++];
        knots[i] = (int32_t)lrint((x + (at - before) / density[x]) * cell);
    }
    knots[CARVE_KNOTS] = length * CARVE_ONE;
}

void carve_map_from_slack(CarveKnots knots, int length, const CarveSlack *slack, float ratio,
                          float strength)
{
    const float least = CARVE_LEAST_DENSITY * ratio;
    float density[CARVE_MAP_COLUMNS];

    for (int row = 0; row < CARVE_MAP_ROWS; row++) {
        for (int x = 0; x < CARVE_MAP_COLUMNS; x++)
            density[x] =
                carve_maxf(ratio + strength * (ratio - 1) * (slack->cells[row][x] - 1), least);
        place_knots(knots[row], length, density);
    }
}
