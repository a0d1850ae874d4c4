/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/steady/slack.h"

#include <string.h>

#include "carve/kernels.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_MAP_COLUMNS,
    SUBJECT_MARGIN = 2, /* cells */
};

/* Shares of the frame's sides. The second keeps what runs along the seams from bending. */
static const float blur_along = 0.012f, blur_across = 0.2f;

/* The mean of the lines near a row of the map, by how near they are. */
static void gather_row(float *restrict line, CarveField field, bool vertical, int row)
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

void carve_cells_from_field(CarveCells *cells, CarveField field, bool vertical)
{
    const int n = vertical ? field.height : field.width;
    float line[CARVE_MAX_FIELD_SIDE + 1];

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

void carve_slack_energies(CarveSeamPlane *plane, const CarveCells *importance,
                          const CarveCells *guard)
{
    const float guard_gain = 4; /* over the most important cell */
    float most = 0, firmest = 0;

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++) {
            most = carve_maxf(most, importance->cells[row][x]);
            firmest = carve_maxf(firmest, guard->cells[row][x]);
        }

    const float scale = (CARVE_MAX_ENERGY - 1.5f) / (1 + guard_gain * firmest);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            plane->energy[row][x] = (uint16_t)(1 + scale * (importance->cells[row][x] / most +
                                                            guard_gain * guard->cells[row][x]));
}

void carve_slack_order(uint8_t order[ROWS][COLUMNS], const CarveSeamPlane *plane)
{
    /* Putting the seams back, last first, leaves each where it was. */
    for (int row = 0; row < ROWS; row++) {
        uint8_t cells[2 * COLUMNS] = {COLUMNS - 1};
        for (int seam = COLUMNS - 2; seam >= 0; seam--) {
            const int x = plane->seams[seam][row];
            memmove(cells + x + 1, cells + x, COLUMNS - 1 - seam - x);
            cells[x] = (uint8_t)seam;
        }
        memcpy(order[row], cells, COLUMNS);
    }
}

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
static void share_out(float worth[COLUMNS], float ratio, float least)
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

void carve_slack_from_seams(CarveCells *slack, const CarveSeamPlane *plane, CarveShape shape)
{
    const float planned = planned_ratio(shape.ratio);
    uint8_t order[ROWS][COLUMNS];
    float seams[COLUMNS] = {0};
    CarveCells scratch;

    carve_slack_order(order, plane);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            seams[order[row][x]] += (float)plane->energy[row][x] / (ROWS * CARVE_MAX_ENERGY);
    /* Cubed, so that a subject is kept whole before its background gets more than the least. */
    for (int i = 0; i < COLUMNS; i++)
        seams[i] = seams[i] * seams[i] * seams[i];
    share_out(seams, planned, shape.least * planned);

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            slack->cells[row][x] = (1 - seams[order[row][x]]) / (1 - planned);
    widen_subjects(slack, SUBJECT_MARGIN);
    carve_field_blur(carve_cells_field(slack), (float *)scratch.cells, blur_along * COLUMNS,
                     blur_across * ROWS);
}
