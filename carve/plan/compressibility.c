/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/compressibility.h"

#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    EROSION_RADIUS = 2, /* cells by which subjects are widened, so that the blur spares them */
    N_BISECTIONS = 20,
};

/* Standard deviations of the blur, as shares of the frame's sides: along the carved axis, and
 * across it. The second is large, so that upright things do not bend. */
static const float blur_along = 0.012f, blur_across = 0.2f;

/* Compressibility is found for a narrowing to at most the first ratio, since a slighter one would
 * put all its loss in one place. An enlargement goes to the cells that a narrowing to the second
 * takes. */
static const float max_ratio = 0.8f, enlarging_ratio = 0.55f;

/* Turns each seam's value into the share of its width that it keeps: in proportion to the value,
 * but from `min_scale` to 1, and with `ratio` as the mean. The factor is found by bisection. */
static void scales_from_values(float values[COLUMNS], float ratio, float min_scale)
{
    float low = min_scale, high = 1;

    for (int i = 0; i < COLUMNS; i++)
        high = carve_maxf(high, 1 / values[i]);
    for (int step = 0; step < N_BISECTIONS; step++) {
        const float factor = sqrtf(low * high);
        float sum = 0;
        for (int i = 0; i < COLUMNS; i++)
            sum += carve_clampf(factor * values[i], min_scale, 1);
        *(sum < ratio * COLUMNS ? &low : &high) = factor;
    }
    for (int i = 0; i < COLUMNS; i++)
        values[i] = carve_clampf(low * values[i], min_scale, 1);
}

/* Morphological erosion by one cell: each takes the least of itself and its two neighbours. */
static void erode(float row[COLUMNS])
{
    float padded[COLUMNS + 2];

    memcpy(padded + 1, row, COLUMNS * sizeof *row);
    padded[0] = row[0];
    padded[COLUMNS + 1] = row[COLUMNS - 1];
    for (int x = 0; x < COLUMNS; x++)
        row[x] = carve_minf(carve_minf(padded[x], padded[x + 1]), padded[x + 2]);
}

void carve_find_compressibility(CarveCells *compressibility, const CarveSeamOrder *order,
                                CarveShape shape)
{
    const float ratio = shape.ratio > 1 ? enlarging_ratio : carve_minf(shape.ratio, max_ratio);
    float seams[COLUMNS] = {0};
    CarveCells scratch;

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            seams[order->seam[row][x]] += (float)order->energy[row][x] / (ROWS * CARVE_MAX_ENERGY);
    /* Cubed, so that a subject is kept whole before its background gets more than the least. */
    for (int i = 0; i < COLUMNS; i++)
        seams[i] = seams[i] * seams[i] * seams[i];
    scales_from_values(seams, ratio, shape.min_share * ratio);

    for (int row = 0; row < ROWS; row++) {
        for (int x = 0; x < COLUMNS; x++)
            compressibility->cells[row][x] = (1 - seams[order->seam[row][x]]) / (1 - ratio);
        for (int i = 0; i < EROSION_RADIUS; i++)
            erode(compressibility->cells[row]);
    }
    carve_floats_blur(carve_cells_plane(compressibility), (float *)scratch.cells,
                      blur_along * COLUMNS, blur_across * ROWS);
}
