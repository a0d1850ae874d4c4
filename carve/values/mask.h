/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The caller's masks, as the engine keeps them. */

#ifndef CARVE_VALUES_MASK_H
#define CARVE_VALUES_MASK_H

#include "carve/base/common.h"

typedef struct CarveMasks {
    CarvePlane planes[CARVE_N_MASKS]; /* of bytes, in any size; without data if not set */
    unsigned version;                 /* changes whenever one of them does */
} CarveMasks;

/* How far a byte of a mask marks its pixel, from 0 to 1. */
static inline float carve_mask_level(uint8_t value)
{
    return carve_clampf((float)(value - CARVE_MASK_LOW) / (CARVE_MASK_HIGH - CARVE_MASK_LOW), 0, 1);
}

#endif
