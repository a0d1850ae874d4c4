/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows a target in time, through three lags in a row. They are solved exactly for any step, so
 * the frame rate does not matter, and a target that stays leaves nothing moving. */

#ifndef CARVE_STEADY_SMOOTHER_H
#define CARVE_STEADY_SMOOTHER_H

#include "carve/steady/slack.h"

typedef struct CarveSmoother {
    CarveCells target, lags[3];
} CarveSmoother;

static inline const CarveCells *carve_smoothed(const CarveSmoother *smoother)
{
    return &smoother->lags[2];
}

/* Puts it at rest on its target. */
void carve_smoother_jump(CarveSmoother *smoother);

/* `progress` is the time that has passed, over that in which nine tenths of a change are made. */
void carve_smoother_advance(CarveSmoother *smoother, float progress);

#endif
