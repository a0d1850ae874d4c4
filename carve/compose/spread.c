/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/spread.h"

enum {
    CELLS = CARVE_PROFILE_CELLS,
};

/* A cell with this much interest is part of a subject. */
static const float subject_interest = 0.35f;
/* In crops: subjects that span more than the first call for widening, as long as they take up no
 * more than the second, with a gap of the third between them. */
static const double min_span = 1.2;
static const double max_load = 1.3;
static const double min_gap = 0.2;
/* As shares of the source: the room around the subjects, and how much further they may spread or
 * draw together before the window does. */
static const double margin = 0.022, slack = 0.035;
/* What is protected may miss the window by this share of the source, which is its own margin. */
static const double guard_margin = 2.0 / CELLS;
/* A second of widening that is not called for costs this many of one that is missed. */
static const float needless_cost = 4;
static const float switch_cost = 1.2f, dwell = 2;
/* Seconds ahead for which the window makes room. */
static const float horizon = 3;
/* It gives up widening if a face or text comes within this many seconds. */
static const float warning_time = 1.5f;

typedef struct Limits {
    const CarveAim *aim;
    double widest;
} Limits;

static bool forbids_carving(const CarveGlimpse *g)
{
    return g->n_heads || !carve_is_empty(g->text);
}

float carve_time_until_face_or_text(CarveSight sight)
{
    for (int i = 0; i < sight.count; i++)
        if (forbids_carving(&sight.glimpses[i]))
            return (float)(sight.glimpses[i].clock - sight.glimpses->clock) / CARVE_SECOND;
    return INFINITY;
}

/* Returns the span of the subjects, or an empty one if they do not call for widening. */
static CarveWindow subjects_of(const Limits *limits, const CarveGlimpse *g)
{
    const double crop = limits->aim->extent;
    CarveWindow span = {0};
    double load = 0;

    if (forbids_carving(g) || !g->has_fixed_camera)
        return span;
    for (int x = 0; x < CELLS; x++)
        if (g->interest[limits->aim->axis][x] >= subject_interest) {
            span = carve_hull(span, (CarveWindow){(double)x / CELLS, (double)(x + 1) / CELLS});
            load += 1.0 / CELLS;
        }

    const double extent = carve_extent(span);
    return extent > min_span * crop && extent <= limits->widest && load <= max_load * crop &&
                   extent - load >= min_gap * crop
               ? span
               : (CarveWindow){0};
}

static void weigh_widening(const void *context, const CarveGlimpse *g, float *costs)
{
    const bool is_wanted = carve_extent(subjects_of(context, g)) > 0;

    costs[false] = is_wanted;
    costs[true] = is_wanted ? 0 : needless_cost;
}

/* Returns the span of what is protected, or an empty one if a crop holds it, or nothing does. */
static CarveWindow guarded_span(CarveSpread *spread, const Limits *limits, CarveSight sight)
{
    const double crop = limits->aim->extent;
    CarveWindow span = {0};

    spread->crops_guarded = false;
    for (const CarveGlimpse *g = sight.glimpses;
         g < sight.glimpses + sight.count && limits->aim->is_guarded; g++) {
        const double extent = carve_extent(g->guarded) - guard_margin;

        if (g->guarded_length - guard_margin > crop || extent > limits->widest)
            spread->crops_guarded = true;
        else if (extent > crop)
            span = carve_hull(span, g->guarded);
    }
    return span;
}

void carve_spread_renew(CarveSpread *spread, const CarveAim *aim, CarveSight sight, float strength,
                        bool starts)
{
    const Limits limits = {aim, aim->extent + strength * (carve_extent(aim->limits) - aim->extent)};
    const CarveAlternatives widening = {2, weigh_widening, &limits, switch_cost, dwell};
    const CarveSight near = carve_sight_within(sight, horizon);
    CarveWindow span = guarded_span(spread, &limits, near);

    if (starts) {
        spread->window = (CarveWindow){0};
        carve_choice_start(&spread->choice, &widening, sight);
    } else {
        carve_choice_renew(&spread->choice, &widening, sight);
    }
    if (carve_time_until_face_or_text(sight) < warning_time)
        spread->choice = (CarveChoice){false, sight.glimpses->clock};
    if (spread->choice.taken && !aim->is_guarded) {
        for (int i = 0; i < near.count; i++)
            span = carve_hull(span, subjects_of(&limits, &near.glimpses[i]));
        if (carve_extent(span) <= 0 || (carve_excess(span, spread->window) <= slack - margin &&
                                        carve_excess(spread->window, span) <= 4 * slack))
            return;
        span = carve_around(carve_middle(span), carve_extent(span) + 2 * margin);
    }
    spread->window = carve_extent(span) > 0
                         ? carve_confine(carve_around(carve_middle(span),
                                                      fmin(carve_extent(span), limits.widest)),
                                         aim->limits)
                         : span;
}
