/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/line_constraints.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

/* Smoothness weights, for a unit of line evidence: between columns, and between rows. A weight
 * evens out about as many cells as its square root. */
static const float column_smoothness = 15000, row_smoothness = 20;
/* Columns that are this important hold a subject, and lines must bend around it. Motion reaches
 * that easily, and saliency only in something large. */
static const float subject_importance = 1.3f;
/* How sharply smoothness gives way to a subject, as an exponent. */
static const float subject_sharpness = 4;
/* Standard deviations, in cells, of the blurs of the columns' slants and subjects. */
static const float slant_sigma = 2, subject_sigma = 3;

/* Moves `n` values to where the sum of change^2 + smoothness[i] * (value[i + 1] - value[i])^2 is
 * least. That is a tridiagonal system, which the Thomas algorithm solves. */
static void regularise(float *values, ptrdiff_t step, const float *smoothness, int n)
{
    float pull[COLUMNS], weight = 0, sum = 0;

    for (int i = 0; i < n; i++) {
        const float tie = i < n - 1 ? smoothness[i] : 0;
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

static void tie_columns(CarveCells *compressibility, const CarveOutlook *outlook)
{
    const CarveCells *importance = &outlook->layers[CARVE_LAYER_IMPORTANCE];
    float slants[COLUMNS] = {0}, subjects[COLUMNS] = {0}, smoothness[COLUMNS];

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            slants[x] += outlook->layers[CARVE_LAYER_SLANTS].cells[row][x];
            subjects[x] += carve_square(importance->cells[row][x] / subject_importance) / ROWS +
                           outlook->protection.cells[row][x];
        }
    carve_blur_columns(slants, slant_sigma);
    carve_blur_columns(subjects, subject_sigma);
    for (int x = 0; x < COLUMNS; x++)
        smoothness[x] = column_smoothness * carve_square(slants[x]) *
                        powf(carve_maxf(1 - subjects[x], 0), subject_sharpness);
    for (int row = 0; row < ROWS; row++)
        regularise(compressibility->cells[row], 1, smoothness, COLUMNS);
}

static void tie_rows(CarveCells *compressibility, const CarveCells *lines)
{
    float smoothness[ROWS] = {0};

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            smoothness[row] += row_smoothness * lines->cells[row][x];
    for (int x = 0; x < COLUMNS; x++)
        regularise((float *)compressibility->cells + x, COLUMNS, smoothness, ROWS);
}

void carve_straighten_lines(CarveCells *compressibility, const CarveOutlook *outlook)
{
    tie_columns(compressibility, outlook);
    tie_rows(compressibility, &outlook->layers[CARVE_LAYER_LINES]);
}
