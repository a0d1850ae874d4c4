/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The general carver's energies. A pixel of the working image has three 8-bit colours and, in its
 * top byte, a bias. Its pixel cost is what a seam pays to go through it. From the highest bit down:
 *
 *     extra from the right (10 bits) | extra from the left (10) | energy and bias (12)
 *
 * The extras are paid by a seam that arrives diagonally. Only forward energy has them (Rubinstein,
 * Shamir and Avidan, 2008).
 */

#ifndef CARVE_OPS_PIXEL_COST_H
#define CARVE_OPS_PIXEL_COST_H

#include "carve/ops/energy.h"
#include "carve/ops/op.h"

enum {
    CARVE_BASE_BITS = 12,
    CARVE_EXTRA_BITS = 10,
    /* These two biases mark a pixel for removal or protection. Any lower one adds twice its value
     * to the energy. */
    CARVE_BIAS_REMOVE = 254,
    CARVE_BIAS_PROTECT = 255,
    /* These are the pixel costs that those two biases give. No seam goes through a wall. */
    CARVE_PIXEL_COST_REMOVE = 4094,
    CARVE_PIXEL_COST_WALL = 4095,
};

#define CARVE_COLOUR_BITS 0xffffffu

/* The 3x3 pixels around one pixel, indexed by row and then by column. */
typedef struct CarveSquare {
    uint32_t at[3][3];
} CarveSquare;

CARVE_INLINE int carve_cost_base(uint32_t pixel_cost)
{
    return (int)(pixel_cost & ((1 << CARVE_BASE_BITS) - 1));
}

/* Returns the extra cost of arriving from the left, if `side` is 0, or from the right, if 1. */
CARVE_INLINE int carve_cost_extra(uint32_t pixel_cost, int side)
{
    return (int)(pixel_cost >> (CARVE_BASE_BITS + CARVE_EXTRA_BITS * side) &
                 ((1 << CARVE_EXTRA_BITS) - 1));
}

/* Returns a pixel cost as a single number, for the views and for the edge cue. */
CARVE_INLINE int carve_cost_magnitude(uint32_t pixel_cost)
{
    const int base = carve_cost_base(pixel_cost);
    return base == CARVE_PIXEL_COST_REMOVE
               ? 0
               : base + (carve_cost_extra(pixel_cost, 0) + carve_cost_extra(pixel_cost, 1)) / 2;
}

/* Returns the sum of the absolute differences of the three colours, from 0 to 765. */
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
        return carve_colour_distance(left, right) |
               carve_colour_distance(above, left) << CARVE_BASE_BITS |
               (uint32_t)carve_colour_distance(above, right)
                   << (CARVE_BASE_BITS + CARVE_EXTRA_BITS);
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
