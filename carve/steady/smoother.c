/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/steady/smoother.h"

void carve_smoother_jump(CarveSmoother *smoother)
{
    for (int i = 0; i < 3; i++)
        smoother->lags[i] = smoother->target;
}

/* Far below what a map can show. It keeps a lag from decaying into slow, subnormal numbers. */
CARVE_INLINE float unless_tiny(float error)
{
    return fabsf(error) > 1e-7f ? error : 0;
}

void carve_smoother_advance(CarveSmoother *s, float progress)
{
    const float constants_to_settle = 5.32f;
    const float t = carve_minf(progress * constants_to_settle, 40), decay = expf(-t);

    for (int y = 0; y < CARVE_MAP_ROWS; y++)
        for (int x = 0; x < CARVE_MAP_COLUMNS; x++) {
            const float target = s->target.cells[y][x];
            const float a = unless_tiny(s->lags[0].cells[y][x] - target),
                        b = unless_tiny(s->lags[1].cells[y][x] - target),
                        c = unless_tiny(s->lags[2].cells[y][x] - target);
            s->lags[0].cells[y][x] = target + decay * a;
            s->lags[1].cells[y][x] = target + decay * (b + t * a);
            s->lags[2].cells[y][x] = target + decay * (c + t * (b + t / 2 * a));
        }
}
