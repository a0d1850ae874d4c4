/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/compressibility.h"

#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    SUBJECT_MARGIN = 2, /* cells */
};

/* Shares of the frame's sides. The second keeps what runs along the seams from bending. */
static const float blur_along = 0.012f, blur_across = 0.2f;

/* The narrowing that the slack is found for. A slight one would put all its loss in one place, and
 * an enlargement is shared among the cells that a strong one would take. */
static float planned_ratio(float ratio)
{
    return ratio > 1 ? 0.55f : carve_minf(ratio, 0.8f);
}

int carve_slack_seams(float ratio)
{
    return (int)lrintf(COLUMNS * carve_minf(fabsf(1 - ratio), ratio > 1 ? 0.5f : 1));
}

/* Turns the seams' worths into the widths that they keep: in proportion, but within bounds. */
static void widths_from_worths(float worth[COLUMNS], float ratio, float least)
{
    float low = least, high = 1;

    for (int i = 0; i < COLUMNS; i++)
        high = carve_maxf(high, 1 / worth[i]);
    for (int round = 0; round < 20; round++) {
        const float gain = sqrtf(low * high);
        float sum = 0;
        for (int i = 0; i < COLUMNS; i++)
            sum += carve_clampf(gain * worth[i], least, 1);
        *(sum < ratio * COLUMNS ? &low : &high) = gain;
    }
    for (int i = 0; i < COLUMNS; i++)
        worth[i] = carve_clampf(low * worth[i], least, 1);
}

/* So that blurring does not eat into them. */
static void widen_subjects(CarveCells *slack, int n_cells)
{
    float line[COLUMNS + 2];

    for (int i = 0; i < ROWS * n_cells; i++) {
        float *row = slack->cells[i % ROWS];
        memcpy(line + 1, row, sizeof *slack->cells);
        line[0] = row[0];
        line[COLUMNS + 1] = row[COLUMNS - 1];
        for (int x = 0; x < COLUMNS; x++)
            row[x] = carve_minf(carve_minf(line[x], line[x + 1]), line[x + 2]);
    }
}

void carve_slack_from_order(CarveCells *slack, const CarveSeamOrder *order, CarveShape shape)
{
    const float planned = planned_ratio(shape.ratio);
    float seams[COLUMNS] = {0};
    CarveCells scratch;

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            seams[order->seam[row][x]] += (float)order->energy[row][x] / (ROWS * CARVE_MAX_ENERGY);
    /* Cubed, so that a subject is kept whole before its background gets more than the least. */
    for (int i = 0; i < COLUMNS; i++)
        seams[i] = seams[i] * seams[i] * seams[i];
    widths_from_worths(seams, planned, shape.least * planned);

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            slack->cells[row][x] = (1 - seams[order->seam[row][x]]) / (1 - planned);
    widen_subjects(slack, SUBJECT_MARGIN);
    carve_floats_blur(carve_cells_field(slack), (float *)scratch.cells, blur_along * COLUMNS,
                      blur_across * ROWS);
}
