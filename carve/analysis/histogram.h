/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The bins by which colours are counted. */

#ifndef CARVE_ANALYSIS_HISTOGRAM_H
#define CARVE_ANALYSIS_HISTOGRAM_H

#include "carve/ops/op_table.h"

enum {
    CARVE_HISTOGRAM_BINS = 8 * 8 * 8,
};

/* Most colours are pale, so the bins are narrow there. Grey is in the middle of one. */
static inline int carve_chroma_bin(int chroma)
{
    return carve_clamp(chroma - 128 + 28, 0, 63) >> 3;
}

static inline int carve_colour_bin(uint32_t cell)
{
    return carve_channel(cell, 0) >> 5 << 6 | carve_chroma_bin(carve_channel(cell, 1)) << 3 |
           carve_chroma_bin(carve_channel(cell, 2));
}

#endif
