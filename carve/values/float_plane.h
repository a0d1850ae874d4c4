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

static inline int carve_floats_count(CarveFloatPlane field)
{
    return field.width * field.height;
}

static inline float *carve_floats_row(CarveFloatPlane field, int y)
{
    return field.data + (ptrdiff_t)y * field.width;
}

CarveFloatPlane carve_take_floats(CarveArena *arena, CarveSize size);

void carve_floats_fill(CarveFloatPlane field, float value);
void carve_floats_copy(CarveFloatPlane dst, CarveFloatPlane src);
float carve_floats_mean(CarveFloatPlane field);

/* What its high values come to: a mean in which each counts as its square. */
float carve_floats_contraharmonic_mean(CarveFloatPlane field);

/* Divides by `unit`, and clips to 1. */
void carve_floats_normalise(CarveFloatPlane field, float unit);

/* A Gaussian, with deviations in cells. The border repeats. `scratch` is as large as the field. */
void carve_floats_blur(CarveFloatPlane field, float *scratch, float sigma_x, float sigma_y);

#endif
