/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Small planes of floats, on the host. */

#ifndef CARVE_ANALYSIS_FIELD_H
#define CARVE_ANALYSIS_FIELD_H

#include "carve/arena.h"

enum {
    CARVE_MAX_FIELD_SIDE = 160,
};

typedef struct CarveField {
    float *data; /* no gaps between rows */
    int width, height;
} CarveField;

static inline int carve_field_count(CarveField field)
{
    return field.width * field.height;
}

static inline float *carve_field_row(CarveField field, int y)
{
    return field.data + (ptrdiff_t)y * field.width;
}

CarveField carve_take_field(CarveArena *arena, CarveSize size);

void carve_field_fill(CarveField field, float value);
void carve_field_copy(CarveField dst, CarveField src);
float carve_field_mean(CarveField field);

/* What its high values come to: a mean in which each counts as its square. */
float carve_field_height(CarveField field);

/* Divides by `unit`, and clips to 1. */
void carve_field_normalise(CarveField field, float unit);

/* A Gaussian, with deviations in cells. The border repeats. `scratch` is as large as the field. */
void carve_field_blur(CarveField field, float *scratch, float sigma_x, float sigma_y);

#endif
