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

void reference_costs(int *entries, CarveSize size)
{
    for (int y = 1; y < size.height; y++) {
        int *row = entries + (ptrdiff_t)y * size.width;
        const int *above = row - size.width;
        for (int x = 0; x < size.width; x++)
            row[x] += carve_min(above[x], carve_min(above[carve_max(x - 1, 0)],
                                                    above[carve_min(x + 1, size.width - 1)]));
    }
}

/* Leaves its columns in `seam`. */
static void remove_seam(Picture *picture, int *entries, int *seam)
{
    const int width = picture->plane.width, height = picture->plane.height;

    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            entries[y * width + x] = energy_at(*picture, x, y);
    reference_costs(entries, picture_size(*picture));

    int x = 0;
    for (int y = height - 1; y >= 0; y--) {
        const int *cost = entries + (ptrdiff_t)y * width;
        const int first = y == height - 1 ? 0 : carve_max(x - 1, 0);
        const int last = y == height - 1 ? width - 1 : carve_min(x + 1, width - 1);
        for (int other = first; other <= last; other++)
            if (cost[other] < cost[x])
                x = other;
        seam[y] = x;
        memmove(picture_pixel(*picture, x, y), picture_pixel(*picture, x + 1, y),
                (size_t)(width - 1 - x) * picture->plane.pixel_size);
    }
    picture->plane.width--;
}

static Picture copy_of(Picture picture)
{
    const Picture copy = picture_new(picture.format, picture_size(picture), 0);
    for (int y = 0; y < picture.plane.height; y++)
        memcpy(carve_row(copy.plane, y), carve_row(picture.plane, y), copy.plane.stride);
    return copy;
}

/* Returns a flag for each of the picture's former pixels: whether a seam took it. */
static bool *remove_seams(Picture *picture, int n_seams)
{
    const size_t width = picture->plane.width, height = picture->plane.height;
    int *entries = must_allocate(width * height, sizeof *entries);
    int *seam = must_allocate(height, sizeof *seam);
    bool *taken = must_allocate(width * height, sizeof *taken);

    for (int i = 0; i < n_seams; i++) {
        remove_seam(picture, entries, seam);
        for (size_t y = 0; y < height; y++) {
            bool *flag = taken + y * width;
            for (int to_pass = seam[y]; *flag || to_pass--;)
                flag++;
            *flag = true;
        }
    }
    free(entries);
    free(seam);
    return taken;
}

bool *reference_seams(Picture picture, int n_seams)
{
    Picture narrowed = copy_of(picture);
    bool *taken = remove_seams(&narrowed, n_seams);

    picture_free(narrowed);
    return taken;
}

/* These free `picture`. */
static Picture insert_seams(Picture picture, int n_seams)
{
    const int width = picture.plane.width, size = picture.plane.pixel_size;
    const Picture result =
        picture_new(picture.format, (CarveSize){width + n_seams, picture.plane.height}, 0);
    bool *taken = reference_seams(picture, n_seams);

    for (int y = 0; y < picture.plane.height; y++) {
        uint8_t *to = carve_row(result.plane, y);
        for (int x = 0; x < width; x++) {
            const uint8_t *pixel = picture_pixel(picture, x, y),
                          *right = picture_pixel(picture, carve_min(x + 1, width - 1), y);
            for (int i = 0; i < (taken[y * width + x] ? 2 : 1) * size; i++)
                *to++ = i < size ? pixel[i] : (pixel[i - size] + right[i - size] + 1) / 2;
        }
    }
    free(taken);
    picture_free(picture);
    return result;
}

static Picture resize_and_transpose(Picture picture, int width)
{
    if (picture.plane.width > width)
        free(remove_seams(&picture, picture.plane.width - width));
    while (picture.plane.width < width)
        picture = insert_seams(
            picture, carve_clamp(picture.plane.width / 2, 1, width - picture.plane.width));

    const Picture result = picture_new(picture.format, (CarveSize){picture.plane.height, width}, 0);
    for (int y = 0; y < picture.plane.height; y++)
        for (int x = 0; x < width; x++)
            memcpy(picture_pixel(result, y, x), picture_pixel(picture, x, y),
                   picture.plane.pixel_size);
    picture_free(picture);
    return result;
}

static const uint8_t *colour_at(Picture p, int x, int y)
{
    return picture_colour(p, carve_clamp(x, 0, p.plane.width - 1),
                          carve_clamp(y, 0, p.plane.height - 1));
}

static int distance(const uint8_t *a, const uint8_t *b)
{
    return abs(a[0] - b[0]) + abs(a[1] - b[1]) + abs(a[2] - b[2]);
}

/* Of passing (x, y), having come from column x + `turn` of the row above. */
static int step_cost(Picture p, int x, int y, int turn, CarveEnergy energy)
{
    const uint8_t *own = colour_at(p, x, y);
    int squares = 0;

    if (energy == CARVE_ENERGY_DUAL_GRADIENT)
        return energy_at(p, x, y);
    if (energy == CARVE_ENERGY_SIMPLE)
        return carve_min(distance(own, colour_at(p, x + 1, y)) +
                             distance(own, colour_at(p, x, y + 1)) +
                             distance(own, colour_at(p, x + 1, y + 1)),
                         255);
    if (energy == CARVE_ENERGY_FORWARD)
        return distance(colour_at(p, x - 1, y), colour_at(p, x + 1, y)) +
               (turn ? distance(colour_at(p, x, y - 1), colour_at(p, x + turn, y)) : 0);

    for (int c = 0; c < 3; c++) {
        int across = 0, down = 0;
        for (int j = -1; j <= 1; j++)
            for (int i = -1; i <= 1; i++) {
                across += i * (2 - abs(j)) * colour_at(p, x + i, y + j)[c];
                down += j * (2 - abs(i)) * colour_at(p, x + i, y + j)[c];
            }
        squares += across * across + down * down;
    }
    return (int)lrint(sqrt(floor(squares / 16.0)));
}

Picture reference_narrow(Picture picture, int width, CarveEnergy energy)
{
    const int stride = picture.plane.width, height = picture.plane.height;
    struct {
        int cost, turn;
    } *entries = must_allocate((size_t)stride * height, sizeof *entries);
    Picture p = copy_of(picture);

    for (; p.plane.width > width; p.plane.width--) {
        for (int i = 0; i < p.plane.width * height; i++) {
            const int x = i % p.plane.width, y = i / p.plane.width, at = y * stride + x;
            entries[at].cost = INT32_MAX;
            for (const int *turn = (int[]){0, -1, 1, 2}; *turn < 2; turn++) {
                if (x + *turn < 0 || x + *turn == p.plane.width)
                    continue;
                const int cost =
                    (y ? entries[at - stride + *turn].cost : 0) + step_cost(p, x, y, *turn, energy);
                entries[at].turn = cost < entries[at].cost ? *turn : entries[at].turn;
                entries[at].cost = carve_min(cost, entries[at].cost);
            }
        }
        int x = 0;
        for (int other = 1, last = (height - 1) * stride; other < p.plane.width; other++)
            x = entries[last + other].cost < entries[last + x].cost ? other : x;
        for (int y = height - 1; y >= 0; x += entries[y-- * stride + x].turn)
            memmove(picture_pixel(p, x, y), picture_pixel(p, x + 1, y),
                    (size_t)(p.plane.width - 1 - x) * p.plane.pixel_size);
    }
    free(entries);
    return p;
}

Picture reference_carve(Picture picture, CarveSize size)
{
    return resize_and_transpose(resize_and_transpose(copy_of(picture), size.width), size.height);
}
