/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/needs.h"

#include "carve/compose/aim.h"

/* Around a slide's content, as a share of the frame's sides. */
static const double content_margin = 0.03;
static const float bar_time = 2; /* seconds */

typedef struct Mean {
    CarveBounds sum;
    double weight;
} Mean;

static void add(Mean *mean, CarveBounds bounds, double weight)
{
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        mean->sum.on[axis].begin += weight * bounds.on[axis].begin;
        mean->sum.on[axis].end += weight * bounds.on[axis].end;
    }
    mean->weight += weight;
}

static CarveBounds mean_of(const Mean *mean)
{
    Mean scaled = {0};

    if (mean->weight > 0)
        add(&scaled, mean->sum, 1 / mean->weight);
    return scaled.sum;
}

/* They are put in order along the axis on which they are further apart, in sizes of a head. */
static void add_pair(Mean means[2], const CarveHead *heads)
{
    double apart[CARVE_N_AXES];

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        apart[axis] =
            (carve_middle(heads[1].bounds.on[axis]) - carve_middle(heads[0].bounds.on[axis])) /
            carve_extent(heads[0].bounds.on[axis]);

    const bool swaps = apart[fabs(apart[CARVE_AXIS_Y]) > fabs(apart[CARVE_AXIS_X])] < 0;
    add(&means[0], heads[swaps].bounds, 1);
    add(&means[1], heads[!swaps].bounds, 1);
}

CarveBounds carve_settled_picture(CarveSight sight)
{
    return carve_last_glimpse(carve_sight_within(sight, bar_time))->picture;
}

CarveNeeds carve_survey_needs(CarveSight sight, const CarveHead *lead)
{
    CarveNeeds needs = {.may_grow = sight.is_open};
    Mean leads = {0}, pair[2] = {0}, group = {0};

    for (const CarveGlimpse *g = sight.glimpses; g < sight.glimpses + sight.count; g++) {
        const CarveHead *head = carve_find_person(lead, g);

        for (CarveEdge edge = 0; edge < CARVE_N_EDGES; edge++)
            needs.captions[edge] = carve_unite(needs.captions[edge], g->captions[edge]);
        needs.text = carve_unite(needs.text, g->text);
        needs.detail = carve_unite(needs.detail, g->detail);
        /* The lead counts only among the leading heads, and most where it is largest. */
        head = head && head < g->heads + g->n_leading ? head : g->heads;
        if (g->n_leading) {
            add(&leads, head->bounds, pow(carve_extent(head->bounds.on[CARVE_AXIS_Y]), 4));
            needs.lead_range = carve_unite(needs.lead_range, head->bounds);
        }
        if (g->n_leading > 1) {
            add_pair(pair, g->heads);
            /* A glimpse that misses somebody hardly counts. */
            add(&group, carve_leading_heads(g), pow(g->n_leading, 4));
        }
    }
    needs.lead = mean_of(&leads);
    needs.pair[0] = mean_of(&pair[0]);
    needs.pair[1] = mean_of(&pair[1]);
    needs.group = mean_of(&group);
    return needs;
}

CarveBounds carve_content(const CarveNeeds *needs)
{
    const CarveBounds limits =
        carve_unite(needs->picture, carve_unite(needs->captions[CARVE_EDGE_TOP],
                                                needs->captions[CARVE_EDGE_BOTTOM]));
    CarveBounds content = carve_unite(carve_unite(needs->detail, needs->text), needs->lead);

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        content.on[axis] = carve_pad(content.on[axis], content_margin, limits.on[axis]);
    return carve_is_empty(content) ? limits : content;
}
