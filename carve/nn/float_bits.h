/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Arithmetic on the bits of floats. Unlike libm, it gives the same result everywhere. Unlike a cast
 * or a comparison of floats, it is defined for any value, and compilers vectorise it. */

#ifndef CARVE_NN_FLOAT_BITS_H
#define CARVE_NN_FLOAT_BITS_H

#include <float.h>

#include "carve/base/common.h"

/* From 2^23 to 2^24 floats are whole numbers. So adding this rounds a small value, and leaves it in
 * the low bits in two's complement. */
#define CARVE_ROUNDER 0x1.8p23f

typedef union CarveFloatBits {
    float value;
    int32_t bits;
} CarveFloatBits;

CARVE_INLINE float carve_bits_float(int32_t bits)
{
    return (CarveFloatBits){.bits = bits}.value;
}

/* Turns the bits of floats into integers that are in the same order, and back again. */
CARVE_INLINE int32_t carve_ordered(int32_t bits)
{
    return bits ^ (bits >> 31 & INT32_MAX);
}

/* The nearest integer, modulo 256. */
CARVE_INLINE uint32_t carve_round_to_byte(float value)
{
    return carve_float_bits(value + CARVE_ROUNDER) & UINT8_MAX;
}

/* The magnitude of a value, up to `limit`. A NaN gives the limit. */
CARVE_INLINE float carve_magnitude(float value, float limit)
{
    return carve_bits_float(
        carve_min(carve_float_bits(value) & INT32_MAX, carve_float_bits(limit)));
}

/* 2 to the power of -|x|, to within 0.008 %, but at least 2^-64. */
CARVE_INLINE float carve_decay(float x)
{
    /* The minimax polynomial for 2^f, where f is from -1/2 to 1/2. */
    const float c0 = 0.99992803f, c1 = 0.69326101f, c2 = 0.24261189f, c3 = 0.055171973f;
    const float max_halvings = 64;
    const float halvings = carve_magnitude(x, max_halvings), whole = halvings + CARVE_ROUNDER,
                f = whole - CARVE_ROUNDER - halvings;
    const int32_t exponent = (int32_t)((uint32_t)carve_float_bits(whole) << (FLT_MANT_DIG - 1));

    return carve_bits_float(carve_float_bits(((c3 * f + c2) * f + c1) * f + c0) - exponent);
}

#endif
