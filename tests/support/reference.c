/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static inline int squared_gradient(const uint8_t *a, const uint8_t *b)
{
    int sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

CARVE_INLINE int energy_at(Picture p, int x, int y)
{
    const int left = carve_max(x - 1, 0), right = carve_min(x + 1, p.plane.width - 1);
    const int up = carve_max(y - 1, 0), down = carve_min(y + 1, p.plane.height - 1);
    return (int)lrint(
        sqrt(squared_gradient(picture_colour(p, left, y), picture_colour(p, right, y)) +
             squared_gradient(picture_colour(p, x, up), picture_colour(p, x, down))));
}

int reference_energy(Picture picture, int x, int y)
{
    return energy_at(picture, x, y);
}

void reference_costs(int *cells, CarveSize size)
{
    for (int y = 1; y < size.height; y++) {
        int *row = cells + (ptrdiff_t)y * size.width;
        const int *above = row - size.width;
        for (int x = 0; x < size.width; x++)
            row[x] += carve_min(above[x], carve_min(above[carve_max(x - 1, 0)],
                                                    above[carve_min(x + 1, size.width - 1)]));
    }
}

static void remove_seam(Picture *picture, int *cells)
{
    const int width = picture->plane.width, height = picture->plane.height;

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            cells[y * width + x] = energy_at(*picture, x, y);
    reference_costs(cells, picture_size(*picture));

    int x = 0;
    for (int y = height - 1; y >= 0; y--) {
        const int *cost = cells + (ptrdiff_t)y * width;
        const int first = y == height - 1 ? 0 : carve_max(x - 1, 0);
        const int last = y == height - 1 ? width - 1 : carve_min(x + 1, width - 1);
        for (int other = first; other <= last; other++)
            if (cost[other] < cost[x])
                x = other;
        memmove(picture_pixel(*picture, x, y), picture_pixel(*picture, x + 1, y),
                (size_t)(width - 1 - x) * picture->plane.pixel_size);
    }
    picture->plane.width--;
}

/* Frees `picture`. */
static Picture narrow_and_transpose(Picture picture, int width)
{
    int *cells = must_allocate((size_t)picture.plane.width * picture.plane.height, sizeof *cells);
    while (picture.plane.width > width)
        remove_seam(&picture, cells);
    free(cells);

    const Picture result = picture_new(picture.format, (CarveSize){picture.plane.height, width}, 0);
    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < width; x++)
            memcpy(picture_pixel(result, y, x), picture_pixel(picture, x, y),
                   picture.plane.pixel_size);
    picture_free(picture);
    return result;
}

Picture reference_carve(Picture picture, CarveSize size)
{
    const Picture copy = picture_new(picture.format, picture_size(picture), 0);
    for (int y = 0; y < picture.plane.height; y++)
        memcpy(carve_row(copy.plane, y), carve_row(picture.plane, y), copy.plane.stride);
    return narrow_and_transpose(narrow_and_transpose(copy, size.width), size.height);
}
