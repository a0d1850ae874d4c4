/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/cells.h"

#include <string.h>

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

/* The mean of the lines near a row of the map, by how near they are. */
static void gather_row(float *restrict line, CarveFloatPlane field, bool vertical, int row)
{
    const int n = vertical ? field.height : field.width,
              n_lines = vertical ? field.width : field.height;
    const int along = vertical ? field.width : 1, across = vertical ? 1 : field.width;
    float total = 0;

    memset(line, 0, n * sizeof *line);
    for (int j = 0; j < n_lines; j++) {
        const float weight =
            1 - fabsf(((float)j + 0.5f) * (ROWS - 1) / (float)n_lines - (float)row);
        if (weight <= 0)
            continue;
        total += weight;
        for (int i = 0; i < n; i++)
            line[i] += weight * field.data[j * across + i * along];
    }
    for (int i = 0; i < n; i++)
        line[i] /= total;
}

void carve_cells_from_field(CarveCells *cells, CarveFloatPlane field, bool vertical)
{
    const int n = vertical ? field.height : field.width;
    float line[CARVE_MAX_BLUR_WIDTH + 1];

    for (int row = 0; row < ROWS; row++) {
        gather_row(line, field, vertical, row);
        line[n] = line[n - 1];
        for (int x = 0; x < COLUMNS; x++) {
            const float at = carve_maxf(((float)x + 0.5f) * (float)n / COLUMNS - 0.5f, 0);
            const int i = (int)at;
            cells->cells[row][x] = line[i] + (line[i + 1] - line[i]) * (at - (float)i);
        }
    }
}
