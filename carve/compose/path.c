/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/path.h"

#include <stdlib.h>
#include <string.h>

enum {
    PLACES = CARVE_N_PLACES,
    /* A long plan is made anew when one of this many parts of it has been taken. */
    PLAN_PARTS = 8,
};

/* These are in the unit of carve_weigh_places(). They are the costs of starting a pan, of each
 * second of it, of each view's length that it covers, and of a leap, which goes straight to any
 * place. */
static const float start_cost = 0.35f;
static const float pan_cost = 0.2f;
static const float distance_cost = 0.1f;
static const float leap_cost = 4;
/* The fastest pan that is not a leap, in the view's own lengths a second. */
static const float max_speed = 2.5f;

/* All in seconds. Beyond an open sight, its last part is expected to go on for a while. */
static const float persistence = 2;
static const float last_part = 0.6f;
/* A pan that has paused for less than this goes on without setting off again. */
static const float longest_pause = 0.5f;
/* By this much, what has been detected lags the picture. */
static const float detection_lag = 0.2f;

typedef float Costs[CARVE_N_HEADINGS][PLACES];

/* Sets what each place is expected to cost after the sight. The later glimpses count for more. */
static void expect(float *costs, const CarveAim *aim, CarveSight sight)
{
    const CarveGlimpse *last = carve_last_glimpse(sight);
    float glimpse[PLACES], total = 0;

    memset(costs, 0, PLACES * sizeof *costs);
    for (int i = sight.count - 1; i >= 0 && sight.is_open; i--) {
        const float weight =
            1 - (float)(last->clock - sight.glimpses[i].clock) / CARVE_SECOND / last_part;
        if (weight <= 0)
            break;
        carve_weigh_places(glimpse, aim, &sight.glimpses[i]);
        for (int x = 0; x < PLACES; x++)
            costs[x] += weight * glimpse[x];
        total += weight;
    }
    for (int x = 0; x < PLACES && total > 0; x++)
        costs[x] *= persistence / total;
}

/* Turns the least costs from a glimpse on, by the step into it, into those by the state before. */
static void step_back(Costs costs, CarveStep steps[CARVE_N_HEADINGS][PLACES], const CarveAim *aim,
                      float seconds)
{
    const float stride =
        (float)((carve_extent(aim->limits) - aim->extent) / aim->extent) / (PLACES - 1);
    const int reach = (int)carve_clampf(max_speed * seconds / stride, 1, PLACES),
              best = carve_argmin(costs[CARVE_HEADING_NONE], PLACES);
    Costs after;

    memcpy(after, costs, sizeof after);
    for (int x = 0; x < PLACES; x++) {
        CarveStep pans[CARVE_N_HEADINGS], step = {x, CARVE_HEADING_NONE};
        float pan_costs[CARVE_N_HEADINGS], least = after[CARVE_HEADING_NONE][x];

        for (CarveHeading h = CARVE_HEADING_BACK; h <= CARVE_HEADING_ON; h++) {
            const int way = h == CARVE_HEADING_ON ? 1 : -1,
                      n = carve_min(reach, way > 0 ? PLACES - 1 - x : x);

            pan_costs[h] = INFINITY;
            pans[h] = step;
            for (int d = 0; d <= n; d++) {
                const float cost =
                    after[h][x + way * d] + pan_cost * seconds + distance_cost * stride * (float)d;
                if (cost < pan_costs[h]) {
                    pan_costs[h] = cost;
                    pans[h] = (CarveStep){x + way * d, h};
                }
            }
            if (pan_costs[h] + start_cost < least) {
                least = pan_costs[h] + start_cost;
                step = pans[h];
            }
        }
        if (after[CARVE_HEADING_NONE][best] + leap_cost < least) {
            least = after[CARVE_HEADING_NONE][best] + leap_cost;
            step = (CarveStep){best, CARVE_HEADING_NONE};
        }
        for (CarveHeading h = 0; h < CARVE_N_HEADINGS; h++) {
            const bool goes_on = h != CARVE_HEADING_NONE && pan_costs[h] < least;

            costs[h][x] = goes_on ? pan_costs[h] : least;
            steps[h][x] = goes_on ? pans[h] : step;
        }
    }
}

/* Plans the glimpses from `first` on. Without a step to go on from, it starts anywhere. */
static void plan(CarvePath *path, const CarvePathInput *in, int first, const CarveStep *from)
{
    const int n = in->sight.count - first;
    float glimpse[PLACES];
    CarveStep step = {0};
    Costs costs;

    expect(costs[0], in->aim, in->sight);
    for (CarveHeading h = 1; h < CARVE_N_HEADINGS; h++)
        memcpy(costs[h], costs[0], sizeof *costs);
    for (int i = n - 1; i >= 0; i--) {
        const float seconds = carve_glimpse_seconds(in->sight, first + i);

        carve_weigh_places(glimpse, in->aim, &in->sight.glimpses[first + i]);
        for (CarveHeading h = 0; h < CARVE_N_HEADINGS; h++)
            for (int x = 0; x < PLACES; x++)
                costs[h][x] += seconds * glimpse[x];
        step.place = (uint8_t)carve_argmin(costs[CARVE_HEADING_NONE], PLACES);
        step_back(costs, in->trellis->steps[i], in->aim, seconds);
    }
    step = from ? *from : step;
    for (int i = 0; i < n; i++) {
        step = in->trellis->steps[i][step.heading][step.place];
        path->places[i] = step.place;
    }
    path->n_planned = n;
    path->n_taken = 0;
}

static bool is_resting(const CarvePath *path, int64_t clock)
{
    return path->last.heading == CARVE_HEADING_NONE ||
           clock - path->moved_at > carve_nanoseconds(longest_pause);
}

/* Takes the steps that are due, from glimpse `first` on. Those of a new path may lie in the past.
 */
static bool take_steps(CarvePath *path, const CarvePathInput *in, int first, bool is_new)
{
    const int64_t advance = carve_nanoseconds(in->pan_time / 2 + detection_lag);
    bool sets_off = false;

    for (int i = first; i < in->sight.count && path->n_taken < path->n_planned; i++) {
        const int64_t clock = in->sight.glimpses[i].clock;
        if (clock - advance > in->clock)
            break;

        const int place = path->places[path->n_taken++];
        path->taken_until = clock;
        if (!carve_glide_to(&path->glide, carve_place_window(in->aim, place),
                            is_new ? clock - advance : in->clock,
                            carve_nanoseconds(in->pan_time)) ||
            place == path->last.place)
            continue;
        sets_off |= is_resting(path, clock);
        path->last =
            (CarveStep){place, place > path->last.place ? CARVE_HEADING_ON : CARVE_HEADING_BACK};
        path->moved_at = clock;
    }
    return sets_off;
}

void carve_path_start(CarvePath *path, const CarvePathInput *in)
{
    *path = (CarvePath){.glide.target = in->aim->limits, .taken_until = in->clock - 1};
    if (!carve_can_travel(in->aim))
        return;
    plan(path, in, 0, NULL);
    path->last.place = path->places[0];
    path->glide.target = carve_place_window(in->aim, path->last.place);
    take_steps(path, in, 0, true);
}

bool carve_path_follow(CarvePath *path, const CarvePathInput *in)
{
    int first = 0;

    while (first < in->sight.count && in->sight.glimpses[first].clock <= path->taken_until)
        first++;
    if (first == in->sight.count || !carve_can_travel(in->aim))
        return false;
    if (path->n_taken >= path->n_planned / PLAN_PARTS) {
        const bool rests = is_resting(path, in->sight.glimpses[first].clock);
        plan(path, in, first,
             &(CarveStep){path->last.place, rests ? CARVE_HEADING_NONE : path->last.heading});
    }
    return take_steps(path, in, first, false);
}
