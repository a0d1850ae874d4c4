/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/cast.h"

#include "carve/compose/aim.h"

enum {
    PEOPLE = CARVE_MAX_ALTERNATIVES,
};

/* A head's merit is its weight times this share if it is silent, or times 1 if it speaks. A head
 * that is lost, or not among the leading ones, has the second share of that. */
static const float silent_share = 0.4f, minor_share = 0.5f;
/* The merit, times seconds, that a change of lead has to gain. */
static const float switch_cost = 0.3f;
/* Seconds by which the sign of speech lags the speech. */
static const float speech_lag = 0.3f;

static void weigh_people(const void *context, const CarveGlimpse *g, float *costs)
{
    const CarveCast *cast = context;

    for (int k = 0; k < PEOPLE; k++) {
        const CarveHead *head = carve_find_person(&cast->people[k], g);

        costs[k] = 1;
        if (head)
            costs[k] -= head->weight * (silent_share + (1 - silent_share) * head->speech) *
                        (head < g->heads + g->n_leading && !head->is_lost ? 1 : minor_share);
    }
}

/* The lead is matched first, so that it is not lost to a neighbour's place. */
static void match_people(CarveCast *cast, const CarveGlimpse *g)
{
    bool is_matched[CARVE_MAX_HEADS] = {0};

    for (int i = 0; i < PEOPLE; i++) {
        const int k = (cast->lead.taken + i) % PEOPLE;
        const CarveHead *head = carve_find_person(&cast->people[k], g);

        if (head && !is_matched[head - g->heads]) {
            is_matched[head - g->heads] = true;
            cast->people[k] = *head;
        } else {
            cast->people[k].weight = cast->lead.savings[k] = 0;
        }
    }
    for (int i = 0, k = 0; i < g->n_heads; i++) {
        while (k < PEOPLE && cast->people[k].weight > 0)
            k++;
        if (k < PEOPLE && !is_matched[i])
            cast->people[k] = g->heads[i];
    }
}

bool carve_cast_renew(CarveCast *cast, CarveSight sight, bool may_switch)
{
    const CarveAlternatives people = {PEOPLE, weigh_people, cast, switch_cost,
                                      .is_held = !may_switch};
    const CarveHead before = carve_lead(cast);
    const CarveSight ahead = carve_sight_after(sight, speech_lag);
    const bool stays = carve_find_person(&before, sight.glimpses);

    match_people(cast, sight.glimpses);
    if (stays)
        return carve_choice_renew(&cast->lead, &people, ahead);
    carve_choice_start(&cast->lead, &people, ahead);
    return carve_lead(cast).weight > 0;
}
