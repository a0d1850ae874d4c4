/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/choice.h"

/* What would last less than this many seconds at the start is skipped, or it would flicker. */
static const float shortest_opening = 0.6f;

/* For each alternative, if it is taken at some glimpse: the least cost from there on, and until
 * when it then lasts. */
typedef struct Prospects {
    float cost[CARVE_MAX_ALTERNATIVES];
    int64_t until[CARVE_MAX_ALTERNATIVES];
} Prospects;

/* Sets `first` to what the first glimpse alone costs. */
static Prospects look_ahead(const CarveAlternatives *a, CarveSight sight, float *first)
{
    Prospects p = {0};

    for (int k = 0; k < a->count; k++)
        p.until[k] = INT64_MAX;
    for (int i = sight.count - 1; i >= 0; i--) {
        const float switched = p.cost[carve_argmin(p.cost, a->count)] + a->switch_cost;

        a->weigh(a->context, &sight.glimpses[i], first);
        for (int k = 0; k < a->count; k++) {
            first[k] *= carve_glimpse_seconds(sight, i);
            p.until[k] = p.cost[k] <= switched ? p.until[k] : sight.glimpses[i].clock;
            p.cost[k] = first[k] + carve_minf(p.cost[k], switched);
        }
    }
    return p;
}

static void take(CarveChoice *choice, const Prospects *p, int k, CarveSight sight)
{
    *choice = (CarveChoice){k, sight.glimpses->clock, p->until[k]};
}

void carve_choice_start(CarveChoice *choice, const CarveAlternatives *a, CarveSight sight)
{
    float first[CARVE_MAX_ALTERNATIVES] = {0};
    Prospects p = look_ahead(a, sight, first);

    if (p.until[carve_argmin(p.cost, a->count)] <
        sight.glimpses->clock + carve_nanoseconds(shortest_opening))
        p = look_ahead(a, carve_sight_after(sight, shortest_opening), first);
    take(choice, &p, carve_argmin(p.cost, a->count), sight);
}

bool carve_choice_renew(CarveChoice *choice, const CarveAlternatives *a, CarveSight sight)
{
    const bool may_switch =
        !a->is_held && sight.glimpses->clock - choice->since >= carve_nanoseconds(a->dwell);
    const int taken = choice->taken;
    float first[CARVE_MAX_ALTERNATIVES] = {0};
    const Prospects p = look_ahead(a, sight, first);
    float least = p.cost[taken];
    int best = taken;

    for (int k = 0; k < a->count; k++) {
        const float cost = p.cost[k] + a->switch_cost - choice->savings[k];

        /* A switch waits until the present glimpse gains by it. */
        if (first[k] < first[taken] && cost < least) {
            least = cost;
            best = k;
        }
        choice->savings[k] =
            carve_clampf(choice->savings[k] + first[taken] - first[k], 0, a->switch_cost);
    }
    choice->until =
        may_switch || p.until[taken] > sight.glimpses->clock ? p.until[taken] : INT64_MAX;
    if (best == taken || !may_switch)
        return false;
    take(choice, &p, best, sight);
    return true;
}
