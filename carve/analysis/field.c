/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/field.h"

#include <string.h>

enum {
    MAX_RADIUS = 24,
    LANES = 8, /* sums that are kept apart, so that they can be vectorised */
};

CarveField carve_take_field(CarveArena *arena, CarveSize size)
{
    return (CarveField){carve_arena_take(arena, (size_t)size.width * size.height, sizeof(float)),
                        size.width, size.height};
}

void carve_field_fill(CarveField field, float value)
{
    for (int i = 0; i < carve_field_count(field); i++)
        field.data[i] = value;
}

void carve_field_copy(CarveField dst, CarveField src)
{
    memcpy(dst.data, src.data, carve_field_count(dst) * sizeof(float));
}

CARVE_INLINE float sum_of_powers(CarveField field, int power)
{
    const int n = carve_field_count(field);
    float sums[LANES] = {0}, sum = 0;

    for (int i = 0; i < n; i += LANES)
        for (int lane = 0; lane < carve_min(LANES, n - i); lane++) {
            const float value = field.data[i + lane];
            sums[lane] += value * (power > 1 ? value : 1) * (power > 2 ? value : 1);
        }
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

float carve_field_mean(CarveField field)
{
    return sum_of_powers(field, 1) / (float)carve_field_count(field);
}

float carve_field_height(CarveField field)
{
    const float squares = sum_of_powers(field, 2);
    return squares > 0 ? sum_of_powers(field, 3) / squares : 0;
}

void carve_field_normalise(CarveField field, float unit)
{
    for (int i = 0; i < carve_field_count(field); i++)
        field.data[i] = carve_minf(field.data[i] / unit, 1);
}

/* Sets weights[0] to weights[radius], and returns the radius. */
static int gaussian(float *weights, float sigma)
{
    const int radius = carve_min((int)(2.5f * sigma), MAX_RADIUS);
    float sum = weights[0] = 1;

    for (int i = 1; i <= radius; i++) {
        weights[i] = expf(-carve_square((float)i / sigma) / 2);
        sum += 2 * weights[i];
    }
    for (int i = 0; i <= radius; i++)
        weights[i] /= sum;
    return radius;
}

static void weigh(float *restrict sums, const float *row, float weight, int n)
{
    for (int x = 0; x < n; x++)
        sums[x] = weight * row[x];
}

static void add_pair(float *restrict sums, const float *a, const float *b, float weight, int n)
{
    for (int x = 0; x < n; x++)
        sums[x] += weight * (a[x] + b[x]);
}

void carve_field_blur(CarveField field, float *scratch, float sigma_x, float sigma_y)
{
    const CarveField half = {scratch, field.width, field.height};
    const int n = field.width;
    float weights[MAX_RADIUS + 1], padded[CARVE_MAX_FIELD_SIDE + 2 * MAX_RADIUS];
    float *line = padded + MAX_RADIUS;
    int radius = gaussian(weights, sigma_x);

    for (int y = 0; y < field.height; y++) {
        memcpy(line, carve_field_row(field, y), n * sizeof *line);
        weigh(carve_field_row(half, y), line, weights[0], n);
        for (int i = 1; i <= radius; i++) {
            line[-i] = line[0];
            line[n - 1 + i] = line[n - 1];
        }
        for (int i = 1; i <= radius; i++)
            add_pair(carve_field_row(half, y), line - i, line + i, weights[i], n);
    }

    radius = gaussian(weights, sigma_y);
    for (int y = 0; y < field.height; y++) {
        weigh(carve_field_row(field, y), carve_field_row(half, y), weights[0], n);
        for (int i = 1; i <= radius; i++)
            add_pair(carve_field_row(field, y), carve_field_row(half, carve_max(y - i, 0)),
                     carve_field_row(half, carve_min(y + i, field.height - 1)), weights[i], n);
    }
}
