/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Per-pixel work on the small planes, defined in integers for every back end. A stencil sets one
 * pixel of `dst`, and has a row in the table at the end. */

#ifndef CARVE_STENCILS_H
#define CARVE_STENCILS_H

#include "carve/energy.h"
#include "carve/warp.h"

enum {
    CARVE_MAX_SMALL_SIDE = 640,
    CARVE_SHRINK_ROWS = 3,     /* that are read, of those which a small pixel covers */
    CARVE_SHRINK_COLUMNS = 64, /* at most, so that the sum fits 16 bits */
};

/* A plane of a frame, to a smaller or larger one with the same channels in 8 bits. Three
 * channels are padded to four bytes. */
typedef struct CarveShrink {
    CarvePlane src, dst;
    int n_channels;
    CarveDepth depth;
} CarveShrink;

CARVE_INLINE int carve_shrink_row(const CarveShrink *s, int y, int i)
{
    const int n_rows = s->src.height / s->dst.height;
    return y * s->src.height / s->dst.height + (2 * i + 1) * n_rows / (2 * CARVE_SHRINK_ROWS);
}

CARVE_INLINE int carve_shrink_columns(const CarveShrink *s)
{
    return carve_clamp(s->src.width / s->dst.width, 1, CARVE_SHRINK_COLUMNS);
}

/* Times x, the first column that is read, in 16.16. */
CARVE_INLINE int carve_shrink_step(const CarveShrink *s)
{
    return s->src.width * CARVE_ONE / s->dst.width;
}

CARVE_INLINE int carve_shrink_gain(const CarveShrink *s)
{
    return CARVE_ONE / (CARVE_SHRINK_ROWS * carve_shrink_columns(s));
}

CARVE_INLINE int carve_shrink_sample(const uint8_t *row, int i, CarveDepth depth)
{
    return carve_load_sample(row, i, depth) >> 2 * (depth.bytes - 1);
}

CARVE_INLINE uint8_t carve_shrink_mean(int sum, int gain)
{
    return (uint8_t)((sum + 1) * gain >> 16);
}

CARVE_INLINE void carve_shrink_pixel(const CarveShrink *s, int x, int y)
{
    const int first = x * carve_shrink_step(s) >> 16;

    for (int channel = 0; channel < s->n_channels; channel++) {
        int sum = 0;
        for (int i = 0; i < CARVE_SHRINK_ROWS; i++)
            for (int at = first; at < first + carve_shrink_columns(s); at++)
                sum += carve_shrink_sample(carve_row(s->src, carve_shrink_row(s, y, i)),
                                           at * s->n_channels + channel, s->depth);
        carve_row(s->dst, y)[x * s->dst.pixel_size + channel] =
            carve_shrink_mean(sum, carve_shrink_gain(s));
    }
}

typedef struct CarveStencilArgs {
    CarvePlane dst, src[3];
    int values[3];
} CarveStencilArgs;

/* Cells hold Y, Cb and Cr, from the lowest byte up. */
#define CARVE_CELL_COLOUR 0xffffffu

CARVE_INLINE uint32_t *carve_pixels(CarvePlane plane, int y)
{
    return (uint32_t *)carve_row(plane, y);
}

CARVE_INLINE int carve_channel(uint32_t pixel, int channel)
{
    return (int)(pixel >> 8 * channel & 0xff);
}

/* Outside the plane, the border repeats. */
CARVE_INLINE uint32_t carve_pixel_at(CarvePlane plane, int x, int y)
{
    return carve_pixels(plane,
                        carve_clamp(y, 0, plane.height - 1))[carve_clamp(x, 0, plane.width - 1)];
}

/* BT.601, in limited range, as most decoded video is. */
CARVE_INLINE uint32_t carve_to_ycbcr(int r, int g, int b)
{
    const int y = (66 * r + 129 * g + 25 * b + 4224) >> 8;
    const int cb = (112 * b - 38 * r - 74 * g + 32896) >> 8,
              cr = (112 * r - 94 * g - 18 * b + 32896) >> 8;
    return (uint32_t)(y | cb << 8 | cr << 16);
}

/* `values` are the channels of R, G and B. */
CARVE_INLINE uint32_t carve_pixel_to_ycbcr(const CarveStencilArgs *a, uint32_t pixel)
{
    return carve_to_ycbcr(carve_channel(pixel, a->values[0]), carve_channel(pixel, a->values[1]),
                          carve_channel(pixel, a->values[2]));
}

CARVE_INLINE void carve_stencil_luma(const CarveStencilArgs *a, int x, int y)
{
    carve_row(a->dst, y)[x] = (uint8_t)carve_pixel_to_ycbcr(a, carve_pixels(a->src[0], y)[x]);
}

/* The mean of the square of four at twice (x, y). */
CARVE_INLINE uint32_t carve_halve_pixels(CarvePlane plane, int x, int y)
{
    const uint32_t *upper = carve_pixels(plane, 2 * y) + 2 * x,
                   *lower = carve_pixels(plane, 2 * y + 1) + 2 * x;
    return carve_mean_pixel(carve_mean_pixel(upper[0], upper[1]),
                            carve_mean_pixel(lower[0], lower[1]));
}

CARVE_INLINE int carve_halve_bytes(CarvePlane plane, int x, int y)
{
    const uint8_t *upper = carve_row(plane, 2 * y) + 2 * x, *lower = upper + plane.stride;
    return (upper[0] + upper[1] + lower[0] + lower[1] + 2) >> 2;
}

CARVE_INLINE void carve_stencil_rgb_cells(const CarveStencilArgs *a, int x, int y)
{
    carve_pixels(a->dst, y)[x] = carve_pixel_to_ycbcr(a, carve_halve_pixels(a->src[0], x, y));
}

/* Luma at twice the size, Cb and Cr. */
CARVE_INLINE void carve_stencil_ycbcr_cells(const CarveStencilArgs *a, int x, int y)
{
    const int at = x * a->src[1].pixel_size;
    carve_pixels(a->dst, y)[x] =
        (uint32_t)(carve_halve_bytes(a->src[0], x, y) | carve_row(a->src[1], y)[at] << 8 |
                   carve_row(a->src[2], y)[at] << 16);
}

CARVE_INLINE void carve_stencil_grey_cells(const CarveStencilArgs *a, int x, int y)
{
    carve_pixels(a->dst, y)[x] = (uint32_t)carve_halve_bytes(a->src[0], x, y) | 0x808000;
}

CARVE_INLINE void carve_stencil_energy(const CarveStencilArgs *a, int x, int y)
{
    const CarvePlane cells = a->src[0];
    ((uint16_t *)carve_row(a->dst, y))[x] = (uint16_t)carve_dual_gradient(
        carve_pixel_at(cells, x - 1, y), carve_pixel_at(cells, x + 1, y),
        carve_pixel_at(cells, x, y - 1), carve_pixel_at(cells, x, y + 1), CARVE_CELL_COLOUR);
}

#define CARVE_STENCILS(X) X(luma) X(rgb_cells) X(ycbcr_cells) X(grey_cells) X(energy)

#define CARVE_STENCIL_ID(name) CARVE_STENCIL_##name,
typedef enum CarveStencil {
    CARVE_STENCILS(CARVE_STENCIL_ID) CARVE_N_STENCILS
} CarveStencil;
#undef CARVE_STENCIL_ID

#endif
