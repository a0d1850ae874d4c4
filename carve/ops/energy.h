/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The dual-gradient energy, which is the default, defined once for every back end. */

#ifndef CARVE_OPS_ENERGY_H
#define CARVE_OPS_ENERGY_H

#include "carve/base/common.h"

enum {
    CARVE_MAX_GRADIENT = 625, /* the greatest energy: the rounded root of 6 * 255^2 */
};

CARVE_INLINE int carve_squared_distance(uint32_t a, uint32_t b)
{
    int sum = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        const int difference = (int)(a >> shift & 0xff) - (int)(b >> shift & 0xff);
        sum += difference * difference;
    }
    return sum;
}

CARVE_INLINE int carve_rounded_root(int squares)
{
#ifdef __OPENCL_VERSION__
    /* OpenCL's roots need not be correctly rounded. But r is right if r^2 - r < squares <= r^2 + r.
     */
    const int root = (int)(sqrt((float)squares) + 0.5f);
    return root + (squares > root * (root + 1)) - (root > 0 && squares <= root * (root - 1));
#else
    /* Single precision is exact here: the root of an integer up to 6 * 255^2 is at least 2e-4 away
     * from any half, which is three times the spacing of floats of that size. It is never negative,
     * and lroundf does not vectorise. */
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings) */
    return (int)(sqrtf((float)squares) + 0.5f);
#endif
}

/* Returns a pixel's energy, from its four neighbours. `colour` has the bits that are not alpha. */
CARVE_INLINE int carve_dual_gradient(uint32_t left, uint32_t right, uint32_t above, uint32_t below,
                                     uint32_t colour)
{
    return carve_rounded_root(carve_squared_distance(left & colour, right & colour) +
                              carve_squared_distance(above & colour, below & colour));
}

#endif
