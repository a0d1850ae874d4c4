/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel ops that convert colours. Most make the colour thumbnail from downscaled planes. Its
 * pixels hold 8-bit Y, Cb and Cr, from the lowest byte up. */

#ifndef CARVE_OPS_COLOUR_H
#define CARVE_OPS_COLOUR_H

#include "carve/ops/op.h"

/* Converts 8-bit RGB by BT.601, to the limited range that most decoded video has. */
CARVE_INLINE uint32_t carve_to_ycbcr(int r, int g, int b)
{
    const int y = (66 * r + 129 * g + 25 * b + 4224) >> 8;
    const int cb = (112 * b - 38 * r - 74 * g + 32896) >> 8,
              cr = (112 * r - 94 * g - 18 * b + 32896) >> 8;
    return (uint32_t)(y | cb << 8 | cr << 16);
}

/* Converts an RGB pixel whose channels lie as params.rgb says. */
CARVE_INLINE uint32_t carve_pixel_to_ycbcr(const CarveOpArgs *a, uint32_t pixel)
{
    return carve_to_ycbcr(carve_channel(pixel, a->params.rgb.channels[0]),
                          carve_channel(pixel, a->params.rgb.channels[1]),
                          carve_channel(pixel, a->params.rgb.channels[2]));
}

/* Makes a plane of luma bytes from the RGB pixels in src[0]. Uses params.rgb. */
CARVE_OP(luma)
{
    carve_row(a->dst, y)[x] = (uint8_t)carve_pixel_to_ycbcr(a, carve_pixels(a->src[0], y)[x]);
}

/* Returns the mean of the 2x2 pixels whose top left is at (2x, 2y). */
CARVE_INLINE uint32_t carve_halve_pixels(CarvePlane plane, int x, int y)
{
    CARVE_GLOBAL const uint32_t *upper = carve_pixels(plane, 2 * y) + 2 * x,
                                *lower = carve_pixels(plane, 2 * y + 1) + 2 * x;
    return carve_mean_pixel(carve_mean_pixel(upper[0], upper[1]),
                            carve_mean_pixel(lower[0], lower[1]));
}

CARVE_INLINE int carve_halve_bytes(CarvePlane plane, int x, int y)
{
    CARVE_GLOBAL const uint8_t *upper = carve_row(plane, 2 * y) + 2 * x,
                               *lower = upper + plane.stride;
    return (upper[0] + upper[1] + lower[0] + lower[1] + 2) >> 2;
}

/* src[0] has RGB pixels, at twice the size of `dst`. Uses params.rgb. */
CARVE_OP(colour_from_rgb)
{
    carve_pixels(a->dst, y)[x] = carve_pixel_to_ycbcr(a, carve_halve_pixels(a->src[0], x, y));
}

/* src[0] has luma at twice the size of `dst`. src[1] has Cb and src[2] has Cr, at its size. */
CARVE_OP(colour_from_ycbcr)
{
    const int at = x * a->src[1].pixel_size;
    carve_pixels(a->dst, y)[x] =
        (uint32_t)(carve_halve_bytes(a->src[0], x, y) | carve_row(a->src[1], y)[at] << 8 |
                   carve_row(a->src[2], y)[at] << 16);
}

/* src[0] has luma at twice the size of `dst`. The chroma is set to neutral. */
CARVE_OP(colour_from_grey)
{
    carve_pixels(a->dst, y)[x] = (uint32_t)carve_halve_bytes(a->src[0], x, y) | 0x808000;
}

/* Row y is one of evenly spaced rows of a frame, or columns if params.samples.vertical. A pixel is
 * the brightest of the three sources, each of which starts at its component's first sample. */
CARVE_OP(probe)
{
    const bool vertical = a->params.samples.vertical;
    const int line =
        (2 * y + 1) * (vertical ? a->src[0].width : a->src[0].height) / (2 * a->dst.height);
    const ptrdiff_t at =
        (vertical ? x : line) * a->src[0].stride + (vertical ? line : x) * a->src[0].pixel_size;
    int brightest = 0;

    CARVE_UNROLL
    for (int c = 0; c < 3; c++)
        brightest = carve_max(brightest,
                              carve_load_8_bits(a->src[c].data + at, 0, a->params.samples.depth));
    carve_row(a->dst, y)[x] = (uint8_t)brightest;
}

CARVE_INLINE void carve_store_pixel(CARVE_GLOBAL uint8_t *row, int x, int size, uint32_t pixel)
{
    CARVE_UNROLL
    for (int i = 0; i < size; i++)
        row[x * size + i] = (uint8_t)carve_channel(pixel, i);
}

/* Sets every pixel to params.fill. Each size is spelled out, so that it vectorises. */
CARVE_OP(fill)
{
    CARVE_GLOBAL uint8_t *row = carve_row(a->dst, y);

    if (a->dst.pixel_size == 1)
        carve_store_pixel(row, x, 1, a->params.fill.pixel);
    else if (a->dst.pixel_size == 2)
        carve_store_pixel(row, x, 2, a->params.fill.pixel);
    else if (a->dst.pixel_size == 3)
        carve_store_pixel(row, x, 3, a->params.fill.pixel);
    else
        carve_store_pixel(row, x, 4, a->params.fill.pixel);
}

#endif
