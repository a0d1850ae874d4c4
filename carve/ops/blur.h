/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The pixel ops that make a blurred backdrop from one plane, once it has been reduced to a grid of
 * a few dozen cells a side. The grid is smoothed by a binomial filter, and enlarged by a quadratic
 * B-spline, whose slope has no corners for the eye to find. Only the last op works at the output's
 * size, and it reads whole rows, so that it vectorises.
 *
 * Between the ops a sample has 16 bits, with the format's own bits at the top. All use params.blur.
 */

#ifndef CARVE_OPS_BLUR_H
#define CARVE_OPS_BLUR_H

#include "carve/ops/op.h"

enum {
    CARVE_BLUR_RADIUS = 3,                   /* cells */
    CARVE_BLUR_BITS = 2 * CARVE_BLUR_RADIUS, /* of the sum of the binomial weights */
    CARVE_BLUR_BORDER = 1,                   /* the cells that the spline reads beyond each side */
    CARVE_BLUR_STEP_BITS = 24,               /* of the fraction of params.blur.step */

    /* What Roberts' R2 sequence adds for each sample and each row, in 65536ths. */
    CARVE_DITHER_X = 49471,
    CARVE_DITHER_Y = 37345,
};

/* Returns 20, 15, 6 or 1. */
CARVE_INLINE int carve_binomial_weight(int offset)
{
    return carve_channel(0x01060f14, offset < 0 ? -offset : offset);
}

/* The grid is mirrored at its outermost cells. If they were repeated, they would have most of the
 * weight, and the backdrop would shimmer along its edges. */
CARVE_INLINE int carve_mirrored_cell(int cell, int n_cells)
{
    const int last = n_cells - 1;
    return carve_clamp(cell < 0 ? -cell : carve_min(cell, 2 * last - cell), 0, last);
}

/* The cell that an output pixel lies in, and the weights of its neighbours in 65536ths. */
typedef struct CarveSpline {
    int cell;
    uint16_t before, after;
} CarveSpline;

CARVE_INLINE CarveSpline carve_spline(int pixel, int step)
{
    const int position = pixel * step + (step >> 1);
    const uint32_t t = position >> (CARVE_BLUR_STEP_BITS - 15) & 0x7fff, rest = 0x8000 - t;
    const CarveSpline spline = {position >> CARVE_BLUR_STEP_BITS, (uint16_t)(rest * rest >> 15),
                                (uint16_t)(t * t >> 15)};
    return spline;
}

/* Smooths the columns of src[0], which has the format's depth. `x` counts samples. */
CARVE_OP(blur_columns)
{
    const CarveDepth depth = a->params.blur.depth;
    int sum = 0;

    CARVE_UNROLL
    for (int i = -CARVE_BLUR_RADIUS; i <= CARVE_BLUR_RADIUS; i++)
        sum += carve_binomial_weight(i) *
               carve_load_sample(carve_row(a->src[0], carve_mirrored_cell(y + i, a->src[0].height)),
                                 x, depth);
    carve_words(a->dst, y)[x] = (uint16_t)(sum << (16 - depth.bits) >> CARVE_BLUR_BITS);
}

/* Smooths the rows of src[0], darkens them, and adds CARVE_BLUR_BORDER cells at each end. */
CARVE_OP(blur_rows)
{
    const int n = a->params.blur.n_channels;

    for (int channel = 0; channel < n; channel++) {
        const int gain = a->params.blur.gains[channel], black = a->params.blur.blacks[channel];
        int sum = 0;

        CARVE_UNROLL
        for (int i = -CARVE_BLUR_RADIUS; i <= CARVE_BLUR_RADIUS; i++) {
            const int at = x - CARVE_BLUR_BORDER + i,
                      cell = near_edge ? carve_mirrored_cell(at, a->src[0].width) : at;
            sum += carve_binomial_weight(i) * carve_words(a->src[0], y)[cell * n + channel];
        }
        carve_words(a->dst, y)[x * n + channel] =
            (uint16_t)(black + (((sum >> CARVE_BLUR_BITS) - black) * gain >> 8));
    }
}

CARVE_INLINE void carve_widen_pixel(const CarveOpArgs *a, int x, int y, int n)
{
    const CarveSpline s = carve_spline(a->params.blur.left + x, a->params.blur.step);
    CARVE_GLOBAL const uint16_t *cell =
        carve_words(a->src[0], y) + (s.cell + CARVE_BLUR_BORDER) * n;
    const uint32_t own = CARVE_ONE - s.before - s.after;

    for (int i = 0; i < n; i++)
        carve_words(a->dst, y)[x * n + i] =
            (uint16_t)(((uint32_t)cell[i - n] * s.before + cell[i] * own +
                        (uint32_t)cell[i + n] * s.after) >>
                       16);
}

/* Enlarges the rows of src[0], which have their border. `dst` starts at column `left`. */
CARVE_OP(blur_widen)
{
    if (a->params.blur.n_channels == 1)
        carve_widen_pixel(a, x, y, 1);
    else
        carve_widen_pixel(a, x, y, a->params.blur.n_channels);
}

CARVE_INLINE uint16_t carve_high_product(uint16_t a, uint16_t b)
{
    return (uint16_t)((uint32_t)a * b >> 16);
}

/* What the samples of one output row share. Weights are in 65536ths. */
typedef struct CarveBlurRow {
    CARVE_GLOBAL const uint16_t *sources[3];
    uint16_t weights[3];
    uint16_t noise; /* at the row's first sample */
    uint16_t least_dither, dither_range;
} CarveBlurRow;

/* Slow gradients would show bands, so the rounding to `bits` bits is dithered, alike in every
 * frame. The dither keeps an eighth of a level from either end. Up to 10 bits, that is more than
 * the products lose, so a flat area of a whole level stays flat, and alpha stays opaque. */
CARVE_INLINE CarveBlurRow carve_blur_row(const CarveOpArgs *a, int y, int bits)
{
    const CarvePlane src = a->src[0];
    const int line = a->params.blur.top + y, level = 1 << (16 - bits);
    const CarveSpline s = carve_spline(line, a->params.blur.step);
    const CarveBlurRow row = {
        {carve_words(src, carve_nearest_row(src, s.cell - 1)), carve_words(src, s.cell),
         carve_words(src, carve_nearest_row(src, s.cell + 1))},
        {s.before, (uint16_t)(CARVE_ONE - s.before - s.after), s.after},
        (uint16_t)((uint32_t)a->params.blur.left * CARVE_DITHER_X +
                   (uint32_t)line * CARVE_DITHER_Y),
        (uint16_t)(level / 8),
        (uint16_t)(level * 3 / 4),
    };
    return row;
}

CARVE_INLINE int carve_heighten_sample(const CarveOpArgs *a, int x, int y, int bits)
{
    const CarveBlurRow row = carve_blur_row(a, y, bits);
    const uint16_t noise = (uint16_t)(row.noise + (uint32_t)x * CARVE_DITHER_X);
    uint16_t sum = (uint16_t)(row.least_dither + carve_high_product(noise, row.dither_range));

    CARVE_UNROLL
    for (int i = 0; i < 3; i++)
        sum = (uint16_t)(sum + carve_high_product(row.sources[i][x], row.weights[i]));
    return sum >> (16 - bits);
}

/* Samples of 16 bits show no bands, and have no bits to spare for what short products lose. */
CARVE_INLINE int carve_heighten_word(const CarveOpArgs *a, int x, int y)
{
    const CarveBlurRow row = carve_blur_row(a, y, 16);
    uint32_t sum = CARVE_ONE / 2;

    CARVE_UNROLL
    for (int i = 0; i < 3; i++)
        sum += (uint32_t)row.sources[i][x] * row.weights[i];
    return (int)(sum >> 16);
}

/* Enlarges the columns of src[0] into the output. `x` counts samples. `dst` starts at sample `left`
 * of row `top`, and src[0] at the same sample of the grid's first row. */
CARVE_OP(blur_heighten)
{
    const CarveDepth depth = a->params.blur.depth;

    carve_store_sample(carve_row(a->dst, y), x, depth,
                       depth.bits == 16 ? carve_heighten_word(a, x, y)
                                        : carve_heighten_sample(a, x, y, depth.bits));
}

#endif
