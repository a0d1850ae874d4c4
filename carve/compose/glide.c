/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/glide.h"

bool carve_glide_to(CarveGlide *g, CarveWindow target, int64_t start, int64_t duration)
{
    const CarveWindow change = {target.begin - g->target.begin, target.end - g->target.end};
    int n = 0;

    for (int i = 0; i < g->n_moves; i++)
        if (start - g->moves[i].start < g->moves[i].duration)
            g->moves[n++] = g->moves[i];
    g->n_moves = n;
    if (change.begin == 0 && change.end == 0)
        return true;
    if (n == CARVE_MAX_MOVES)
        return false;
    g->moves[g->n_moves++] = (CarveMove){start, duration, change};
    g->target = target;
    return true;
}

CarveWindow carve_glide_at(const CarveGlide *g, int64_t clock)
{
    CarveWindow window = g->target;

    for (const CarveMove *m = g->moves; m < g->moves + g->n_moves; m++) {
        if (clock - m->start >= m->duration)
            continue;

        const double left = 1 - carve_smoothstep((float)(clock - m->start) / (float)m->duration);
        window.begin -= left * m->change.begin;
        window.end -= left * m->change.end;
    }
    return window;
}
