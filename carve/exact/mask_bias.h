/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads masks, whatever their size. */

#ifndef CARVE_EXACT_MASK_BIAS_H
#define CARVE_EXACT_MASK_BIAS_H

#include "carve/base/common.h"

/* From 0 to 1. The faintest values are taken for a JPEG's ringing. */
CARVE_INLINE float carve_mask_level(uint8_t value)
{
    return carve_clampf((float)(value - 32) / (128 - 32), 0, 1);
}

/* Sets a guide's marks for each pixel. Protection wins over removal. */
void carve_mask_marks(CarvePlane marks, const CarvePlane masks[CARVE_N_MASKS]);

/* Whether what the mask marks in a frame goes with clearly fewer seams that lie across it. */
bool carve_mask_is_flat(CarvePlane mask, CarveSize frame);

#endif
