/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One step of anisotropic diffusion (Perona and Malik, 1990), which smooths noise but not edges.
 * Each byte takes a fifth of d exp(-(d / K)^2) from each of its four neighbours, where d is their
 * difference. The result is within one level of what real numbers would give. */

#ifndef CARVE_OPS_DIFFUSION_H
#define CARVE_OPS_DIFFUSION_H

#include "carve/ops/op.h"

enum {
    CARVE_EDGE_CONTRAST = 16, /* K, in 8-bit levels */
    /* This turns d^2 into (d / K)^2 / 16, in 65536ths. */
    CARVE_STOP_GAIN = 65536 / 16 / (CARVE_EDGE_CONTRAST * CARVE_EDGE_CONTRAST),
    CARVE_FIFTH = 65536 / 5, /* in 65536ths */
};

/* `fraction` is in 65536ths. */
CARVE_INLINE uint16_t carve_times(uint16_t a, uint16_t fraction)
{
    return (uint16_t)((uint32_t)a * fraction >> 16);
}

/* Returns d exp(-(d / K)^2) for d = from - to, in 64ths of a level. exp(-t) is approximated by (1 -
 * t / 16)^16, which needs no table. */
CARVE_INLINE int16_t carve_flux(uint8_t from, uint8_t to)
{
    const uint8_t gap = from > to ? from - to : to - from;
    const uint16_t d = gap < 4 * CARVE_EDGE_CONTRAST ? gap : 4 * CARVE_EDGE_CONTRAST - 1;
    uint16_t stop = (uint16_t)(UINT16_MAX - d * d * CARVE_STOP_GAIN);

    for (int i = 0; i < 4; i++)
        stop = carve_times(stop, stop);
    const int16_t flux = (int16_t)carve_times((uint16_t)(d * 64), stop);
    return from > to ? flux : (int16_t)-flux;
}

/* src[0] and `dst` are planes of single bytes. Uses params.diffuse. */
CARVE_OP(diffuse)
{
    const CarvePlane src = a->src[0];
    CARVE_GLOBAL const uint8_t *row = carve_row(src, y);
    const uint8_t own = row[x];
    const int step = a->params.diffuse.pixel_size;
    const int left = near_edge && x < step ? x : x - step,
              right = near_edge && x + step >= src.width ? x : x + step;
    const int16_t sum =
        (int16_t)(carve_flux(row[left], own) + carve_flux(row[right], own) +
                  carve_flux(carve_row(src, carve_nearest_row(src, y - 1))[x], own) +
                  carve_flux(carve_row(src, carve_nearest_row(src, y + 1))[x], own));
    const int16_t fifth = (int16_t)(sum * CARVE_FIFTH >> 16);

    carve_row(a->dst, y)[x] = (uint8_t)(own + ((int16_t)(fifth + 32) >> 6));
}

#endif
