/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Black bars along the carved axis go before anything else does. */

#ifndef CARVE_PLAN_BARS_H
#define CARVE_PLAN_BARS_H

#include "carve/plan/outlook.h"
#include "carve/plan/shape.h"
#include "carve/plan/temporal_filter.h"
#include "carve/values/plan.h"

/* The part of the source that is worth showing. */
typedef struct CarveVisible {
    CarveWindow target;
    float lags[2][CARVE_N_LOWPASS_SECTIONS]; /* of its two ends, behind the target */
} CarveVisible;

/* Heads for the picture between the bars, and whatever the caller's `protection` covers. It keeps
 * as much of the bars as it takes to fill the output at the true shape. `length` is the source's,
 * in pixels. */
void carve_visible_retarget(CarveVisible *visible, CarveAhead ahead, CarveShape shape, int length,
                            const CarveCells *protection);

/* Eases it as a CarveCellFilter does, and returns where it has got to. */
CarveWindow carve_visible_advance(CarveVisible *visible, float progress);

#endif
