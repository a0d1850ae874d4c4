/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/values/float_plane.h"

#include <string.h>

enum {
    MAX_RADIUS = 24, /* of a blur */
    LANES = 8,       /* sums that are kept apart, so that they can be vectorised */
};

/* Standard deviations, at which a Gaussian is cut off. */
static const float gaussian_extent = 2.5f;

CarveFloatPlane carve_take_floats(CarveArena *arena, CarveSize size)
{
    return (CarveFloatPlane){
        carve_arena_take(arena, (size_t)size.width * size.height, sizeof(float)), size.width,
        size.height};
}

void carve_floats_fill(CarveFloatPlane plane, float value)
{
    for (int i = 0; i < carve_floats_count(plane); i++)
        plane.data[i] = value;
}

void carve_floats_add(CarveFloatPlane plane, float value)
{
    for (int i = 0; i < carve_floats_count(plane); i++)
        plane.data[i] += value;
}

CARVE_INLINE float sum_of_powers(CarveFloatPlane plane, int power)
{
    const int n = carve_floats_count(plane);
    float sums[LANES] = {0}, sum = 0;

    for (int i = 0; i < n; i += LANES)
        for (int lane = 0; lane < carve_min(LANES, n - i); lane++) {
            const float value = plane.data[i + lane];
            sums[lane] += value * (power > 1 ? value : 1) * (power > 2 ? value : 1);
        }
    for (int lane = 0; lane < LANES; lane++)
        sum += sums[lane];
    return sum;
}

float carve_floats_mean(CarveFloatPlane plane)
{
    return sum_of_powers(plane, 1) / (float)carve_floats_count(plane);
}

float carve_floats_contraharmonic_mean(CarveFloatPlane plane)
{
    const float squares = sum_of_powers(plane, 2);
    return squares > 0 ? sum_of_powers(plane, 3) / squares : 0;
}

void carve_floats_normalise(CarveFloatPlane plane, float unit)
{
    for (int i = 0; i < carve_floats_count(plane); i++)
        plane.data[i] = carve_minf(plane.data[i] / unit, 1);
}

/* Sets weights[0] to weights[radius], and returns the radius. */
static int gaussian(float *weights, float sigma)
{
    const int radius = carve_min((int)(gaussian_extent * sigma), MAX_RADIUS);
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

void carve_floats_blur(CarveFloatPlane plane, float *scratch, float sigma_x, float sigma_y)
{
    const CarveFloatPlane half = {scratch, plane.width, plane.height};
    const int n = plane.width;
    float weights[MAX_RADIUS + 1], padded[CARVE_MAX_BLUR_WIDTH + 2 * MAX_RADIUS];
    float *line = padded + MAX_RADIUS;
    int radius = gaussian(weights, sigma_x);

    for (int y = 0; y < plane.height; y++) {
        memcpy(line, carve_floats_row(plane, y), n * sizeof *line);
        weigh(carve_floats_row(half, y), line, weights[0], n);
        for (int i = 1; i <= radius; i++) {
            line[-i] = line[0];
            line[n - 1 + i] = line[n - 1];
        }
        for (int i = 1; i <= radius; i++)
            add_pair(carve_floats_row(half, y), line - i, line + i, weights[i], n);
    }

    radius = gaussian(weights, sigma_y);
    for (int y = 0; y < plane.height; y++) {
        weigh(carve_floats_row(plane, y), carve_floats_row(half, y), weights[0], n);
        for (int i = 1; i <= radius; i++)
            add_pair(carve_floats_row(plane, y), carve_floats_row(half, carve_max(y - i, 0)),
                     carve_floats_row(half, carve_min(y + i, plane.height - 1)), weights[i], n);
    }
}
