/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Black bars along the carved axis go before anything else does. */

#ifndef CARVE_PLAN_BARS_H
#define CARVE_PLAN_BARS_H

#include "carve/plan/outlook.h"
#include "carve/plan/shape.h"
#include "carve/values/plan.h"

/* The part of the source that is worth showing: the picture between the bars, and whatever the
 * caller's `protection` covers. It keeps as much of the bars as it takes to fill the output at the
 * true shape. */
CarveWindow carve_visible_window(CarveAhead ahead, CarveShape shape, int length,
                                 const CarveCells *protection);

#endif
