/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Small planes of floats, on the host. */

#ifndef CARVE_VALUES_FLOAT_PLANE_H
#define CARVE_VALUES_FLOAT_PLANE_H

#include "carve/base/arena.h"

enum {
    CARVE_MAX_BLUR_WIDTH = 160,
};

typedef struct CarveFloatPlane {
    float *data; /* no gaps between rows */
    int width, height;
} CarveFloatPlane;

static inline int carve_floats_count(CarveFloatPlane plane)
{
    return plane.width * plane.height;
}

static inline float *carve_floats_row(CarveFloatPlane plane, int y)
{
    return plane.data + (ptrdiff_t)y * plane.width;
}

static inline CarvePlane carve_floats_as_plane(CarveFloatPlane plane)
{
    return carve_take_plane(&(CarveArena){.block = (uint8_t *)plane.data},
                            (CarveSize){plane.width, plane.height}, sizeof(float));
}

CarveFloatPlane carve_take_floats(CarveArena *arena, CarveSize size);

void carve_floats_fill(CarveFloatPlane plane, float value);
void carve_floats_add(CarveFloatPlane plane, float value);
float carve_floats_mean(CarveFloatPlane plane);

/* The sum of cubes over the sum of squares. It tells how high the plane's peaks are, whatever share
 * of it they cover. */
float carve_floats_contraharmonic_mean(CarveFloatPlane plane);

/* Divides by `unit`, and clips to 1. */
void carve_floats_normalise(CarveFloatPlane plane, float unit);

/* A Gaussian blur, in which the border repeats. The plane may be up to CARVE_MAX_BLUR_WIDTH wide,
 * and `scratch` is as large as it is. */
void carve_floats_blur(CarveFloatPlane plane, float *scratch, float sigma_x, float sigma_y);

#endif
