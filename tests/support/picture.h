/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Packed RGB pictures for tests and benchmarks. Each is allocated with no byte to spare, so that a
 * sanitizer sees any access outside it. */

#ifndef TESTS_PICTURE_H
#define TESTS_PICTURE_H

#include "carve/base/format.h"
#include "tests/support/random.h"

typedef struct Picture {
    CarveFormat format;
    CarvePlane plane;
} Picture;

typedef enum Pattern {
    PATTERN_SCENE,  /* shapes on a gradient, with grain */
    PATTERN_FLAT,   /* all seams tie */
    PATTERN_TIES,   /* a few values that lie close together, so that many seams tie */
    PATTERN_NOISE,  /* every byte 0 or 255 */
    PATTERN_CLIFFS, /* the highest energy beside none, for costs that lie far apart */
    N_PATTERNS,
} Pattern;

/* Works as calloc() does, but ends the program if it fails. */
void *must_allocate(size_t count, size_t size);

/* A new picture is all zeros, and has `padding` bytes between its rows. */
Picture picture_new(CarveFormat format, CarveSize size, int padding);
void picture_free(Picture picture);

/* Alpha is random in every pattern. */
void picture_paint(Picture picture, Pattern pattern, Random *random);

/* Returns how many pixels differ. The sizes must match. */
long picture_differences(Picture a, Picture b);

static inline CarveSize picture_size(Picture picture)
{
    return (CarveSize){picture.plane.width, picture.plane.height};
}

static inline uint8_t *picture_pixel(Picture picture, int x, int y)
{
    return carve_row(picture.plane, y) + (ptrdiff_t)x * picture.plane.pixel_size;
}

/* Returns the address of the first of a pixel's three colours. */
static inline uint8_t *picture_colour(Picture picture, int x, int y)
{
    return picture_pixel(picture, x, y) +
           (picture.format == CARVE_FORMAT_ARGB || picture.format == CARVE_FORMAT_ABGR);
}

static inline CarveFrame picture_frame(Picture picture)
{
    return (CarveFrame){.data = {picture.plane.data}, .stride = {picture.plane.stride}};
}

#endif
