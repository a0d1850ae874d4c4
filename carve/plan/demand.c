/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/demand.h"

#include "carve/plan/panes.h"

static bool is_carved_at(const CarveDemand *d, const CarveShot *shot, int64_t timestamp)
{
    const CarveComposition shown = carve_shot_show(shot, timestamp);
    return carve_is_misshapen(&shown, d->config, d->axis, CARVE_GIVEN_TOLERANCE);
}

/* A shot that is carved at any key counts as a whole, since its mesh depends on its past. */
static bool needs_features(const CarveDemand *d, const CarveShot *shot)
{
    for (const CarveShotPane *pane = shot->panes; pane < shot->panes + shot->n_panes; pane++)
        for (int i = 0; i < pane->n_keys; i++)
            if (is_carved_at(d, shot, pane->keys[i].time))
                return true;
    return !shot->n_panes;
}

void carve_demand_reserve(CarveDemand *d, CarveArena *arena)
{
    d->needed_from = carve_arena_take(arena, d->shots->count, sizeof *d->needed_from);
}

void carve_demand_survey(CarveDemand *d)
{
    const CarveShotList *list = d->shots;

    for (int i = list->count - 1; i >= 0; i--) {
        const CarveShot *shot = list->shots[i];
        const bool meets_next = i + 1 < list->count && list->shots[i + 1]->start == shot->end;

        d->needed_from[i] = needs_features(d, shot) ? shot->start
                            : meets_next            ? d->needed_from[i + 1]
                                                    : shot->end;
    }
}

int64_t carve_time_until_demand(const CarveDemand *d, int64_t timestamp)
{
    const CarveShot *shot = carve_shot_at(d->shots, timestamp);

    if (!shot)
        return 0;

    /* A view can leave its pane's shape between two keys that have it. */
    const int64_t from = d->needed_from[carve_first_shot_after(d->shots, shot->start)];
    return from == shot->start || is_carved_at(d, shot, timestamp) ? 0 : from - timestamp;
}
