/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The CPU's side of search.h. */

#ifndef CARVE_SEAM_GENERAL_DP_H
#define CARVE_SEAM_GENERAL_DP_H

#include "carve/backend/context.h"
#include "carve/ops/general_dp.h"

/* Takes seams until the search is over, or the context is interrupted. */
void carve_general_dp(const CarveGeneralDp *search, const CarveContext *context);

#endif
