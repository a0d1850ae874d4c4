/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The energies. A guide pixel has three colours and, in its top byte, a mark. Its pixel_cost is
 * what a seam pays to pass:
 *
 *     extra from the right (10 bits) | extra from the left (10) | energy and mark (12)
 */

#ifndef CARVE_OPS_PIXEL_COST_H
#define CARVE_OPS_PIXEL_COST_H

#include "carve/ops/energy.h"
#include "carve/ops/op.h"

enum {
    /* Any lower mark adds twice its value to the energy. */
    CARVE_BIAS_REMOVE = 254,
    CARVE_BIAS_PROTECT = 255,
    CARVE_PIXEL_COST_REMOVE = 4094,
    CARVE_PIXEL_COST_WALL = 4095,
};

#define CARVE_COLOUR_BITS 0xffffffu

/* Rows, then columns. */
typedef struct CarveSquare {
    uint32_t at[3][3];
} CarveSquare;

CARVE_INLINE int carve_cost_base(uint32_t pixel_cost)
{
    return (int)(pixel_cost & 4095);
}

/* `side` is 0 for the left, or 1. */
CARVE_INLINE int carve_cost_extra(uint32_t pixel_cost, int side)
{
    return (int)(pixel_cost >> (12 + 10 * side) & 1023);
}

/* As one number, for the eye and for steady mode. */
CARVE_INLINE int carve_cost_magnitude(uint32_t pixel_cost)
{
    const int base = carve_cost_base(pixel_cost);
    return base == CARVE_PIXEL_COST_REMOVE
               ? 0
               : base + (carve_cost_extra(pixel_cost, 0) + carve_cost_extra(pixel_cost, 1)) / 2;
}

CARVE_INLINE int carve_colour_distance(uint32_t a, uint32_t b)
{
    int sum = 0;
    CARVE_UNROLL
    for (int c = 0; c < 3; c++)
        sum += carve_max(carve_channel(a, c), carve_channel(b, c)) -
               carve_min(carve_channel(a, c), carve_channel(b, c));
    return sum;
}

CARVE_INLINE int carve_sobel(const CarveSquare *s)
{
    int squares = 0;

    CARVE_UNROLL
    for (int c = 0; c < 3; c++) {
        int across = 0, down = 0;
        CARVE_UNROLL
        for (int i = 0; i < 3; i++) {
            across += (1 + i % 2) * (carve_channel(s->at[i][2], c) - carve_channel(s->at[i][0], c));
            down += (1 + i % 2) * (carve_channel(s->at[2][i], c) - carve_channel(s->at[0][i], c));
        }
        squares += across * across + down * down;
    }
    return carve_rounded_root(squares >> 4);
}

CARVE_INLINE uint32_t carve_energy_of(const CarveSquare *s, CarveEnergy energy)
{
    const uint32_t own = s->at[1][1], left = s->at[1][0], right = s->at[1][2], above = s->at[0][1],
                   below = s->at[2][1];

    switch (energy) {
    case CARVE_ENERGY_SIMPLE:
        return carve_min(carve_colour_distance(own, right) + carve_colour_distance(own, below) +
                             carve_colour_distance(own, s->at[2][2]),
                         UINT8_MAX);
    case CARVE_ENERGY_SOBEL:
        return carve_sobel(s);
    case CARVE_ENERGY_FORWARD:
        return carve_colour_distance(left, right) | carve_colour_distance(above, left) << 12 |
               (uint32_t)carve_colour_distance(above, right) << 22;
    default:
        return carve_dual_gradient(left, right, above, below, CARVE_COLOUR_BITS);
    }
}

CARVE_INLINE uint32_t carve_pixel_cost(const CarveSquare *s, CarveEnergy energy)
{
    const uint32_t bias = s->at[1][1] >> 24, pixel_cost = carve_energy_of(s, energy) + 2 * bias;
    const uint32_t is_special = 0 - (uint32_t)(bias >= CARVE_BIAS_REMOVE);
    return (pixel_cost & ~is_special) |
           ((bias + CARVE_PIXEL_COST_REMOVE - CARVE_BIAS_REMOVE) & is_special);
}

CARVE_INLINE void carve_set_pixel_cost(const CarveOpArgs *a, int x, int y, bool near_edge,
                                       CarveEnergy energy)
{
    const CarvePlane working = a->src[0];
    CarveSquare square;

    CARVE_UNROLL
    for (int i = 0; i < 9; i++)
        square.at[i / 3][i % 3] = carve_pixels(
            working,
            carve_nearest_row(
                working, y + i / 3 - 1))[carve_nearest_column(working, x + i % 3 - 1, near_edge)];
    carve_pixels(a->dst, y)[x] = carve_pixel_cost(&square, energy);
}

#define CARVE_COST_OP(name, energy)                                                                \
    CARVE_OP(name)                                                                                 \
    {                                                                                              \
        carve_set_pixel_cost(a, x, y, near_edge, energy);                                          \
    }
CARVE_COST_OP(dual_gradient, CARVE_ENERGY_DUAL_GRADIENT)
CARVE_COST_OP(simple, CARVE_ENERGY_SIMPLE)
CARVE_COST_OP(sobel, CARVE_ENERGY_SOBEL)
CARVE_COST_OP(forward, CARVE_ENERGY_FORWARD)

#endif
