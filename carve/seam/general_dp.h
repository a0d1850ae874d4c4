/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general DP of ops/general_dp.h, on the CPU. */

#ifndef CARVE_SEAM_GENERAL_DP_H
#define CARVE_SEAM_GENERAL_DP_H

#include <stdatomic.h>

#include "carve/dsp/dsp.h"
#include "carve/ops/general_dp.h"

/* Takes the DP's costs and seam, for a plane of `size`. */
void carve_general_dp_reserve(CarveGeneralDp *dp, CarveArena *arena, CarveSize size);

/* Removes seams until the parameters say to stop, or `interrupted` is set. Returns how many columns
 * are left. */
int carve_general_dp(const CarveGeneralDp *dp, const CarveDsp *dsp, const atomic_bool *interrupted);

#endif
