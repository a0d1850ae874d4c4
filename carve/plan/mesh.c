/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/mesh.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    LANES = 8, /* partial sums that are kept apart, so that they can be vectorised */
    MAX_NEWTON_STEPS = 12,
};

/* Where protection would take all the room, the rest still gets this share of what uniform scaling
 * would leave it. */
static const float sliver = 0.03f;
/* Even an incompressible cell gives a little, so that it can if nothing else is left. */
static const float min_compressibility = 1e-3f;
/* No cell's scale falls below a floor. That floor is never higher than this scale. */
static const float highest_floor = 0.5f;
/* Nor is it higher than this share of the mean scale that is left for the unprotected cells. */
static const float floor_share = 0.8f;
/* What is protected counts as scaled if its scale falls outside these. */
static const float min_true_scale = 0.97f, max_true_scale = 1.03f;
/* A row of which this share is protected has nothing left to stretch. */
static const float all_protected = 0.999f;
/* A window this near to the output's shape, as a share of the source, needs no mesh. */
static const double same_shape = 1e-5;

/* Inverts the running sum of the cells' widths in the output. `inside` is the share of each cell
 * that lies in the window. */
static void place_knots(int32_t *knots, CarveWindow window, int length, const float *scale,
                        const float *inside)
{
    const double whole = (double)length * CARVE_ONE, begin = window.begin * COLUMNS;
    double total = 0, before = 0;

    for (int x = 0; x < COLUMNS; x++)
        total += scale[x] * inside[x];
    for (int i = 0, x = (int)begin; i < CARVE_KNOTS; i++) {
        const double at = total * i / CARVE_KNOTS;
        for (; x < COLUMNS - 1 && before + scale[x] * inside[x] <= at; x++)
            before += scale[x] * inside[x];
        knots[i] = (int32_t)lrint((fmax(x, begin) + (at - before) / scale[x]) * whole / COLUMNS);
    }
    knots[CARVE_KNOTS] = (int32_t)lrint(window.end * whole);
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

/* Sets each scale to 1 plus a multiple of its cell's weight, but to at least `min_scale`, so that
 * their mean is `ratio`. The mean is convex in that multiple, so Newton's method closes in from one
 * side. */
static void solve_scales(float *scale, const float *weight, const float *inside, float n_cells,
                         float ratio, float min_scale)
{
    float slopes[COLUMNS], multiple = 0;

    for (int step = 0; step < MAX_NEWTON_STEPS; step++) {
        for (int x = 0; x < COLUMNS; x++) {
            scale[x] = carve_maxf(1 + multiple * weight[x], min_scale);
            slopes[x] = scale[x] > min_scale ? weight[x] : 0;
        }
        const float shortfall = ratio * n_cells - sum_inside(scale, inside),
                    slope = sum_inside(slopes, inside);
        if (slope <= 0 || fabsf(shortfall) < 1e-6f * n_cells)
            break;
        multiple += shortfall / slope;
    }
}

/* The largest share of a row that is protected. In the fourth power, fading protection hardly
 * counts. */
static float protected_share(const CarveCells *protection, const float *inside, float n_cells)
{
    float firm[COLUMNS], largest = 0;

    for (int row = 0; row < ROWS; row++) {
        for (int x = 0; x < COLUMNS; x++)
            firm[x] = carve_square(carve_square(protection->cells[row][x]));
        largest = carve_maxf(largest, sum_inside(firm, inside) / n_cells);
    }
    return largest;
}

/* The rows of a mesh span its pane, and those of the cells the whole source. */
static void blend_rows(float *restrict out, const CarveCells *cells, CarveWindow across, int row)
{
    const double at = across.begin * (ROWS - 1) + (across.end - across.begin) * row;
    const float *above = cells->cells[(int)at],
                *below = cells->cells[carve_min((int)at + 1, ROWS - 1)];
    const float share = (float)(at - floor(at));

    for (int x = 0; x < COLUMNS; x++)
        out[x] = above[x] + (below[x] - above[x]) * share;
}

bool carve_fit_pane(CarvePane *pane, const CarveMeshInput *in)
{
    const CarveWindow window = pane->from[pane->axis],
                      across = pane->from[carve_other_axis(pane->axis)];
    const float begin = (float)window.begin * COLUMNS, end = (float)window.end * COLUMNS,
                n_cells = end - begin;
    float inside[COLUMNS], weight[COLUMNS], scale[COLUMNS];

    pane->has_mesh =
        in->strength != 0 && fabs(window.end - window.begin - in->shape.ratio) >= same_shape;
    if (!pane->has_mesh)
        return false;
    for (int x = 0; x < COLUMNS; x++)
        inside[x] = carve_cell_inside(x, begin, end);

    CarveCells protection;
    for (int row = 0; row < ROWS; row++)
        blend_rows(protection.cells[row], in->protection, across, row);

    /* What is protected takes what it needs. If that is more than there is, the scales are solved
     * for a longer output, and placing the knots then shrinks all of them alike. */
    const float asked = in->shape.ratio * COLUMNS / n_cells,
                fixed = protected_share(&protection, inside, n_cells);
    const float ratio = carve_maxf(asked, fixed / (1 - sliver * (1 - fixed)));
    /* The small terms keep this finite and above 0 when everything is protected. */
    const float min_scale = carve_minf(carve_minf(in->shape.min_share * ratio, highest_floor),
                                       floor_share * (ratio - fixed) / (1.001f - fixed) + 1e-4f);

    for (int row = 0; row < ROWS; row++) {
        blend_rows(weight, in->compressibility, across, row);
        for (int x = 0; x < COLUMNS; x++)
            weight[x] = (weight[x] + min_compressibility) * (1 - protection.cells[row][x]);
        solve_scales(scale, weight, inside, n_cells, ratio, min_scale);
        for (int x = 0; x < COLUMNS; x++)
            scale[x] = ratio + in->strength * (scale[x] - ratio);
        place_knots(pane->mesh[row], window, in->length, scale, inside);
    }
    return asked < min_true_scale * ratio || (fixed > all_protected && asked > max_true_scale);
}
