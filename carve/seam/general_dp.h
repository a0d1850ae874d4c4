/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general DP of ops/general_dp.h, on the CPU. It is the search of carve_plane.h, with entries
 * that come from pixel costs. */

#ifndef CARVE_SEAM_GENERAL_DP_H
#define CARVE_SEAM_GENERAL_DP_H

#include "carve/ops/general_dp.h"
#include "carve/seam/carve_plane.h"

/* Returns the bytes of scratch memory for a plane of `size`, or for any smaller one. */
size_t carve_general_dp_memory(CarveSize size);

/* Removes seams until the parameters say to stop, or it is interrupted. Sets dp->columns, and
 * returns how many are left. The pixel costs do not change. */
int carve_general_dp(const CarveGeneralDp *dp, CarveArena *scratch,
                     const CarveFrameContext *context);

#endif
