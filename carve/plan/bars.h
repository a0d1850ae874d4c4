/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Black bars along the carved axis go before anything else does. */

#ifndef CARVE_PLAN_BARS_H
#define CARVE_PLAN_BARS_H

#include "carve/plan/protection.h"
#include "carve/plan/shape.h"
#include "carve/plan/temporal_filter.h"
#include "carve/values/plan.h"

/* The part of the source that is worth showing. */
typedef struct CarveVisible {
    CarveSpan text; /* the pixels of all the text that has had to stay in this shot; may be empty */
    CarveWindow target;
    float lags[2][CARVE_N_LOWPASS_SECTIONS]; /* of its two ends, behind the target */
} CarveVisible;

/* Heads for the picture between the bars, and whatever the caller's `protection` covers. It keeps
 * as much of the bars as it takes to fill the output at the true shape. Text in a bar stays if that
 * is so, or if the bar's edge would cut it through. */
void carve_visible_retarget(CarveVisible *visible, CarveAhead ahead,
                            const CarveCellGeometry *geometry, CarveShape shape,
                            const CarveCells *protection);

/* Eases it as a CarveCellFilter does, and returns where it has got to. */
CarveWindow carve_visible_advance(CarveVisible *visible, float progress);

#endif
