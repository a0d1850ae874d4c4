/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads and writes the samples of a plane, at any depth. */

#ifndef CARVE_BASE_SAMPLE_H
#define CARVE_BASE_SAMPLE_H

#include "carve/base/common.h"

/* A sample is stored in `bytes` bytes. Its value is (stored >> shift) & max, and has `bits`
 * bits. */
typedef struct CarveDepth {
    int bytes, shift, bits, max;
} CarveDepth;

CARVE_INLINE int carve_load_sample(CARVE_GLOBAL const uint8_t *row, int i, CarveDepth depth)
{
    return depth.bytes == 1 ? row[i]
                            : ((CARVE_GLOBAL const uint16_t *)row)[i] >> depth.shift & depth.max;
}

/* Returns the highest eight bits of sample `i`. */
CARVE_INLINE int carve_load_8_bits(CARVE_GLOBAL const uint8_t *row, int i, CarveDepth depth)
{
    return carve_load_sample(row, i, depth) >> (depth.bits - 8);
}

CARVE_INLINE void carve_store_sample(CARVE_GLOBAL uint8_t *row, int i, CarveDepth depth, int value)
{
    if (depth.bytes == 1)
        row[i] = (uint8_t)value;
    else
        ((CARVE_GLOBAL uint16_t *)row)[i] = (uint16_t)(value << depth.shift);
}

#endif
