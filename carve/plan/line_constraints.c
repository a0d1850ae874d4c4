/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/line_constraints.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

/* A tie evens out the slack over as many cells as its root. */
static const float column_tie = 15000, row_tie = 20;
/* Columns that are this important hold a subject, which lines must bend around. Motion footprints
 * that easily, and saliency only in something large. */
static const float subject_importance = 1.3f;

/* Moves `n` values to where the sum of change^2 + tie * (next - own)^2 is least. */
static void relax(float *values, ptrdiff_t step, const float *ties, int n)
{
    float pull[COLUMNS], weight = 0, sum = 0;

    for (int i = 0; i < n; i++) {
        const float tie = i < n - 1 ? ties[i] : 0;
        weight += 1;
        sum += values[i * step];
        pull[i] = tie / (weight + tie);
        values[i * step] = sum / (weight + tie);
        weight *= pull[i];
        sum *= pull[i];
    }
    for (int i = n - 2; i >= 0; i--)
        values[i * step] += pull[i] * values[(i + 1) * step];
}

static void tie_columns(CarveCells *slack, const CarveCells *importance, const CarveCells *slants,
                        const CarveCells *guard)
{
    float ties[COLUMNS] = {0}, claim[COLUMNS] = {0}, scratch[COLUMNS];

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            ties[x] += slants->cells[row][x];
            claim[x] += carve_square(importance->cells[row][x] / subject_importance) / ROWS +
                        guard->cells[row][x];
        }
    carve_floats_blur((CarveFloatPlane){ties, COLUMNS, 1}, scratch, 2, 0);
    carve_floats_blur((CarveFloatPlane){claim, COLUMNS, 1}, scratch, 3, 0);
    for (int x = 0; x < COLUMNS; x++)
        ties[x] = column_tie * carve_square(ties[x]) * powf(carve_maxf(1 - claim[x], 0), 4);
    for (int row = 0; row < ROWS; row++)
        relax(slack->cells[row], 1, ties, COLUMNS);
}

static void tie_rows(CarveCells *slack, const CarveCells *lines)
{
    float ties[ROWS] = {0};

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            ties[row] += row_tie * lines->cells[row][x];
    for (int x = 0; x < COLUMNS; x++)
        relax(&slack->cells[0][x], COLUMNS, ties, ROWS);
}

void carve_stiffen(CarveCells *slack, const CarveCells *importance, const CarveCells *lines,
                   const CarveCells *slants, const CarveCells *guard)
{
    tie_columns(slack, importance, slants, guard);
    tie_rows(slack, lines);
}
