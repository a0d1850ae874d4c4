/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the masks mean for seams at a frame's own size. */

#ifndef CARVE_EXACT_MASK_BIAS_H
#define CARVE_EXACT_MASK_BIAS_H

#include "carve/values/mask.h"

/* Sets the bias of each pixel, as ops/pixel_cost.h defines it. Protection wins over removal. */
void carve_mask_bias(CarvePlane bias, const CarveMasks *masks);

/* The axis along which the remove mask's object goes with the fewest seams, or CARVE_N_AXES if
 * there is no such mask. */
CarveAxis carve_removal_axis(const CarveMasks *masks, CarveSize frame);

#endif
