/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/mesh.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    LANES = 8, /* sums that are kept apart, so that they can be vectorised */
};

/* Of what even scaling would leave: all that the rest gets where protection takes the room. */
static const float sliver = 0.03f;
/* A cell without slack still gives a little, so that it can if nothing else is left. */
static const float least_slack = 1e-3f;

/* Inverts the running sum of the widths that the cells keep. `inside` says how much of each counts.
 */
static void place_knots(int32_t *knots, const CarveMapping *m, const float *density,
                        const float *inside)
{
    const double whole = (double)m->length * CARVE_ONE, begin = m->window.begin * COLUMNS;
    double total = 0, before = 0;

    for (int x = 0; x < COLUMNS; x++)
        total += density[x] * inside[x];
    for (int i = 0, x = (int)begin; i < CARVE_KNOTS; i++) {
        const double at = total * i / CARVE_KNOTS;
        for (; x < COLUMNS - 1 && before + density[x] * inside[x] <= at; x++)
            before += density[x] * inside[x];
        knots[i] = (int32_t)lrint((fmax(x, begin) + (at - before) / density[x]) * whole / COLUMNS);
    }
    knots[CARVE_KNOTS] = (int32_t)lrint(m->window.end * whole);
}

static float sum_inside(const float *values, const float *inside)
{
    float sums[LANES] = {0}, sum = 0;

    for (int x = 0; x < COLUMNS; x += LANES)
        for (int lane = 0; lane < LANES; lane++)
            sums[lane] += values[x + lane] * inside[x + lane];
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

/* Sets each density to 1 plus a multiple of its cell's give, but at least `least`, so that their
 * mean is `ratio`. The mean is convex in that multiple, so Newton's method closes in from one side.
 */
static void share_out(float *density, const float *give, const float *inside, float n_cells,
                      float ratio, float least)
{
    float free[COLUMNS], gain = 0;

    for (int round = 0; round < 12; round++) {
        for (int x = 0; x < COLUMNS; x++) {
            density[x] = carve_maxf(1 + gain * give[x], least);
            free[x] = density[x] > least ? give[x] : 0;
        }
        const float shortfall = ratio * n_cells - sum_inside(density, inside),
                    slope = sum_inside(free, inside);
        if (slope <= 0 || fabsf(shortfall) < 1e-6f * n_cells)
            break;
        gain += shortfall / slope;
    }
}

/* The largest share of a row that is protected. A fading guard hardly counts. */
static float guarded_share(const CarveCells *guard, const float *inside, float n_cells)
{
    float firm[COLUMNS], most = 0;

    for (int row = 0; row < ROWS; row++) {
        for (int x = 0; x < COLUMNS; x++)
            firm[x] = carve_square(carve_square(guard->cells[row][x]));
        most = carve_maxf(most, sum_inside(firm, inside) / n_cells);
    }
    return most;
}

bool carve_map_from_slack(CarveMesh knots, const CarveMapping *m)
{
    const float begin = (float)m->window.begin * COLUMNS, end = (float)m->window.end * COLUMNS,
                n_cells = end - begin;
    float inside[COLUMNS], give[COLUMNS], density[COLUMNS];

    for (int x = 0; x < COLUMNS; x++)
        inside[x] = carve_cell_inside(x, begin, end);

    /* What is protected takes what it needs. If that is more than there is, all is scaled down. */
    const float asked = m->shape.ratio * COLUMNS / n_cells,
                guarded = guarded_share(m->guard, inside, n_cells);
    const float ratio = carve_maxf(asked, guarded / (1 - sliver * (1 - guarded)));
    const float least = carve_minf(carve_minf(m->shape.least * ratio, 0.5f),
                                   0.8f * (ratio - guarded) / (1.001f - guarded) + 1e-4f);

    for (int row = 0; row < ROWS; row++) {
        for (int x = 0; x < COLUMNS; x++)
            give[x] = (m->slack->cells[row][x] + least_slack) * (1 - m->guard->cells[row][x]);
        share_out(density, give, inside, n_cells, ratio, least);
        for (int x = 0; x < COLUMNS; x++)
            density[x] = ratio + m->strength * (density[x] - ratio);
        place_knots(knots[row], m, density, inside);
    }
    return asked < 0.97f * ratio || (guarded > 0.999f && asked > 1.03f);
}
