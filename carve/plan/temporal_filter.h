/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows a target in time, through three lags in a row. They are solved exactly for any step, so
 * the frame rate does not matter, and a target that stays leaves nothing moving. */

#ifndef CARVE_PLAN_TEMPORAL_FILTER_H
#define CARVE_PLAN_TEMPORAL_FILTER_H

#include "carve/plan/cells.h"

enum {
    CARVE_N_LAGS = 3,
};

typedef struct CarveLagStep {
    float time, decay; /* the time is in time constants */
} CarveLagStep;

/* `progress` is the time that has passed, over that in which nine tenths of a change are made. */
static inline CarveLagStep carve_lag_step(float progress)
{
    const float constants_to_settle = 5.32f, time = carve_minf(progress * constants_to_settle, 40);
    return (CarveLagStep){time, expf(-time)};
}

/* Far below what a map can show. It keeps a lag from decaying into slow, subnormal numbers. */
CARVE_INLINE float carve_unless_tiny(float error)
{
    return fabsf(error) > 1e-6f ? error : 0;
}

CARVE_INLINE void carve_lag(float *lags, ptrdiff_t stride, float target, CarveLagStep step)
{
    const float a = carve_unless_tiny(lags[0] - target),
                b = carve_unless_tiny(lags[stride] - target),
                c = carve_unless_tiny(lags[2 * stride] - target);

    lags[0] = target + step.decay * a;
    lags[stride] = target + step.decay * (b + step.time * a);
    lags[2 * stride] = target + step.decay * (c + step.time * (b + step.time / 2 * a));
}

typedef struct CarveSmoother {
    CarveCells target, lags[CARVE_N_LAGS];
} CarveSmoother;

static inline const CarveCells *carve_smoothed(const CarveSmoother *smoother)
{
    return &smoother->lags[CARVE_N_LAGS - 1];
}

/* Puts it at rest on its target. */
static inline void carve_smoother_jump(CarveSmoother *smoother)
{
    for (int i = 0; i < CARVE_N_LAGS; i++)
        smoother->lags[i] = smoother->target;
}

static inline void carve_smoother_advance(CarveSmoother *smoother, float progress)
{
    const int n = CARVE_MAP_ROWS * CARVE_CELL_COLUMNS;
    const CarveLagStep step = carve_lag_step(progress);

    for (int i = 0; i < n; i++)
        carve_lag((float *)smoother->lags + i, n, ((float *)&smoother->target)[i], step);
}

#endif
