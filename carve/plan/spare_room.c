/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/spare_room.h"

#include "carve/plan/outlook.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    N_BLURS = 4,       /* that make up the spread, since one does not reach so far */
    NARROW_RADIUS = 4, /* a narrow thing ends within this many cells to each side */
};

/* Between these speeds, a picture goes from resting to moving. */
static const float speed_ramp[] = {0.003f, 0.012f};
/* The share of the importance that is spread to the sides, and the standard deviation of that, in
 * cells. */
static const float spread_share = 0.6f, spread_sigma = 16;
/* What the middle gains over the borders, as a share of the most important column. */
static const float centre_gain = 0.3f;
/* Between these multiples of the importance at its sides, a narrow thing comes to stand alone. */
static const float contrast_ramp[] = {1.15f, 1.35f};
/* All narrow things together are spared this many cells at the most. */
static const float narrow_room = 14;

/* Sets the mean of each column, spread out, and returns the highest mean. */
static float spread_columns(float columns[COLUMNS], const CarveCells *importance)
{
    float peak = 0;

    for (int x = 0; x < COLUMNS; x++) {
        columns[x] = 0;
        for (int row = 0; row < ROWS; row++)
            columns[x] += importance->cells[row][x] / ROWS;
        peak = carve_maxf(peak, columns[x]);
    }
    for (int i = 0; i < N_BLURS; i++)
        carve_blur_columns(columns, spread_sigma / sqrtf(N_BLURS));
    return peak;
}

void carve_allot_spare_room(CarveCells *importance, CarveAxis axis, float speed)
{
    const float moving = carve_ramp(speed, speed_ramp);
    float spread[COLUMNS];
    const float peak = spread_columns(spread, importance);

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            const float cell = importance->cells[row][x], u = carve_centred(x, COLUMNS);
            /* The cube root makes the scales proportional to the importance: see compressibility.c.
             */
            const float at_rest = peak * cbrtf(cell / carve_bias_along(u, axis) / peak),
                        on_the_move = cell + spread_share * (spread[x] - cell) +
                                      centre_gain * peak * (1 - fabsf(u));

            importance->cells[row][x] = at_rest + moving * (on_the_move - at_rest);
        }
}

void carve_spare_narrow_things(CarveCells *compressibility, const CarveCells *importance,
                               float speed)
{
    float spared[COLUMNS] = {0}, total = 0;

    for (int x = NARROW_RADIUS; x < COLUMNS - NARROW_RADIUS; x++) {
        float contrast = 0;

        for (int row = 0; row < ROWS; row++) {
            const float *cell = &importance->cells[row][x];
            contrast =
                carve_maxf(contrast, *cell / carve_maxf(cell[-NARROW_RADIUS], cell[NARROW_RADIUS]));
        }
        for (int near = x - NARROW_RADIUS / 2; near <= x + NARROW_RADIUS / 2; near++)
            spared[near] = carve_maxf(spared[near], carve_ramp(contrast, contrast_ramp));
    }
    carve_blur_columns(spared, 1);
    for (int x = 0; x < COLUMNS; x++)
        total += spared[x] * carve_minf(compressibility->cells[ROWS / 2][x], 1);

    const float share =
        (1 - carve_ramp(speed, speed_ramp)) * narrow_room / carve_maxf(total, narrow_room);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            compressibility->cells[row][x] *= 1 - share * spared[x];
}
