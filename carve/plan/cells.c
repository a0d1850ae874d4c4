/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/cells.h"

#include <string.h>

#include "carve/values/features.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

/* Averages the layer's lines around a row of cells, with a triangle filter. Returns their length.
 */
static int average_lines(float *restrict line, CarveFloatPlane layer, CarveAxis axis, int row)
{
    const bool vertical = axis == CARVE_AXIS_Y;
    const int n = vertical ? layer.height : layer.width,
              n_lines = vertical ? layer.width : layer.height;
    const int along = vertical ? layer.width : 1, across = vertical ? 1 : layer.width;
    float total = 0;

    memset(line, 0, n * sizeof *line);
    for (int j = 0; j < n_lines; j++) {
        const float weight =
            1 - fabsf(((float)j + 0.5f) * (ROWS - 1) / (float)n_lines - (float)row);
        if (weight <= 0)
            continue;
        total += weight;
        for (int i = 0; i < n; i++)
            line[i] += weight * layer.data[j * across + i * along];
    }
    for (int i = 0; i < n; i++)
        line[i] /= total;
    return n;
}

void carve_cells_from_layer(CarveCells *cells, CarveFloatPlane layer, CarveAxis axis)
{
    float line[CARVE_MAX_GRID_SIDE + 1];

    for (int row = 0; row < ROWS; row++) {
        const int n = average_lines(line, layer, axis, row);

        line[n] = line[n - 1];
        for (int x = 0; x < COLUMNS; x++) {
            const float at = carve_maxf(((float)x + 0.5f) * (float)n / COLUMNS - 0.5f, 0);
            const int i = (int)at;
            cells->cells[row][x] = line[i] + (line[i + 1] - line[i]) * (at - (float)i);
        }
    }
}
