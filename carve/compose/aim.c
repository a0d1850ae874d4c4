/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/aim.h"

enum {
    CELLS = CARVE_PROFILE_CELLS,
};

/* A head within this many of its own sizes of where a person was, is that person. */
static const double same_person = 1;

/* The cost of a head that lies a whole view from where it belongs. It grows with the square. */
static const float off_centre_cost = 3;
/* The cost of losing a head, or anything else that must be in view. Half of it is due as soon as a
 * tenth is lost. */
static const float loss_cost = 4;
/* The room around a head, as a share of its size on each side, which counts as part of it. */
static const double head_margin = 0.1;
/* The cost of cutting through another leading head, and of leaving it out. */
static const float cut_cost = 1, absence_cost = 0.3f;
/* A head in profile belongs this share of the view behind the middle, so it has room to look. */
static const double look_room = 0.12;
/* A head's middle belongs this share of the view above the middle. */
static const double head_rise = 0.1;

/* What stands out counts this much less at the view's edges than in its middle. */
static const float edge_loss = 0.6f;
/* The cost of showing none of what stands out. */
static const float subject_cost = 3;
/* Beside a head of the first weight or more, what stands out counts for only the second share. */
static const float ruling_weight = 0.7f, subject_share = 0.03f;
/* This breaks ties in favour of the picture's middle. */
static const float tie_cost = 1e-3f;

const CarveHead *carve_find_person(const CarveHead *person, const CarveGlimpse *g)
{
    const CarveHead *nearest = NULL;
    double least = same_person;

    for (const CarveHead *h = g->heads; h < g->heads + g->n_heads && person->weight > 0; h++) {
        double distance = 0;

        if (h->id == person->id)
            return h;
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            distance = fmax(distance, fabs(carve_middle(h->bounds.on[axis]) -
                                           carve_middle(person->bounds.on[axis])) /
                                          carve_extent(person->bounds.on[axis]));
        if (distance < least) {
            least = distance;
            nearest = h;
        }
    }
    return nearest;
}

/* A thing that is larger than the view counts as whole if it fills the view. */
static float cost_of_loss(CarveWindow thing, CarveWindow view)
{
    const double most = fmin(carve_extent(thing), carve_extent(view));
    const float lost = most > 0 ? (float)(1 - carve_overlap(thing, view) / most) : 0;

    return loss_cost * 1.125f * lost / (lost + 0.125f);
}

static void add_target(float *costs, const CarveAim *aim, CarveWindow target, double shift,
                       float weight)
{
    /* A head that nearly fills the view has no room to be off centre. */
    const double spare = fmax(aim->extent - carve_extent(target), 0) / 4,
                 middle = carve_middle(target) + fmin(fmax(shift * aim->extent, -spare), spare);

    for (int i = 0; i < CARVE_N_PLACES; i++) {
        const CarveWindow view = carve_place_window(aim, i);
        const float offset = (float)((carve_middle(view) - middle) / aim->extent);

        costs[i] += weight * (off_centre_cost * carve_minf(carve_square(offset), 1) +
                              cost_of_loss(target, view));
    }
}

static CarveWindow with_margin(CarveWindow head)
{
    return carve_around(carve_middle(head), (1 + 2 * head_margin) * carve_extent(head));
}

static void add_others(float *costs, const CarveAim *aim, const CarveGlimpse *g,
                       const CarveHead *person)
{
    for (const CarveHead *h = g->heads; h < g->heads + g->n_leading; h++) {
        const CarveWindow head = h->bounds.on[aim->axis];

        /* Somebody who is level with the person on this axis cannot be parted from them. */
        if (h == person ||
            carve_overlap(head, person->bounds.on[aim->axis]) > carve_extent(head) / 2)
            continue;
        for (int i = 0; i < CARVE_N_PLACES; i++) {
            const float shown =
                (float)(carve_overlap(head, carve_place_window(aim, i)) / carve_extent(head));

            costs[i] +=
                cut_cost * carve_minf(8 * shown * (1 - shown), 1) +
                (aim->role == CARVE_ROLE_PERSON ? cut_cost * shown : absence_cost * (1 - shown));
        }
    }
}

/* Interpolates prefix sums over the cells. */
static double sum_until(const double *sums, double share)
{
    const int x = carve_clamp((int)(share * CELLS), 0, CELLS - 1);
    return sums[x] + (sums[x + 1] - sums[x]) * (share * CELLS - x);
}

/* Interest is weighed by a parabola over the view, so three moments of it give every place's sum.
 */
static void add_interest(float *costs, const CarveAim *aim, const float *interest, float weight)
{
    const double curve = 4 * edge_loss / (aim->extent * aim->extent);
    double moments[3][CELLS + 1] = {0};
    float shown[CARVE_N_PLACES], most = 0;

    for (int x = 0; x < CELLS; x++) {
        const double at = (x + 0.5) / CELLS;

        moments[0][x + 1] = moments[0][x] + interest[x];
        moments[1][x + 1] = moments[1][x] + interest[x] * at;
        moments[2][x + 1] = moments[2][x] + interest[x] * at * at;
    }
    for (int i = 0; i < CARVE_N_PLACES; i++) {
        const CarveWindow view = carve_place_window(aim, i);
        const double middle = carve_middle(view);
        double m[3];

        for (int k = 0; k < 3; k++)
            m[k] = sum_until(moments[k], view.end) - sum_until(moments[k], view.begin);
        shown[i] =
            (float)fmax(m[0] - curve * (m[2] - 2 * middle * m[1] + middle * middle * m[0]), 0);
        most = carve_maxf(most, shown[i]);
    }
    for (int i = 0; i < CARVE_N_PLACES && most > 0; i++)
        costs[i] += weight * subject_cost * (1 - shown[i] / most);
}

/* Adds the costs of the heads. Returns how far they overrule what stands out, from 0 to 1. */
static float add_people(float *costs, const CarveAim *aim, const CarveGlimpse *g)
{
    const double rise = aim->axis == CARVE_AXIS_Y ? head_rise : 0;
    const CarveHead *head = carve_find_person(&aim->person, g);
    const CarveWindow group = carve_leading_heads(g).on[aim->axis];

    if ((aim->role == CARVE_ROLE_GROUP && g->n_leading) ||
        (aim->role == CARVE_ROLE_LEAD && g->n_leading > 1 && carve_extent(group) <= aim->extent)) {
        add_target(costs, aim, group, rise, 1);
        return 1;
    }
    if (!head && aim->role != CARVE_ROLE_PERSON && g->n_heads)
        head = g->heads;
    if (!head)
        return 0;
    add_target(costs, aim, with_margin(head->bounds.on[aim->axis]),
               aim->axis == CARVE_AXIS_X ? look_room * head->gaze : rise, head->weight);
    add_others(costs, aim, g, head);
    return carve_minf(head->weight / ruling_weight, 1);
}

void carve_weigh_places(float costs[CARVE_N_PLACES], const CarveAim *aim, const CarveGlimpse *g)
{
    const bool is_guarded = aim->is_guarded && g->guarded_length > 0;
    const CarveWindow kept = is_guarded ? g->guarded : aim->kept;
    const bool keeps = !is_guarded || carve_extent(kept) <= aim->extent;

    for (int i = 0; i < CARVE_N_PLACES; i++)
        costs[i] = tie_cost * carve_square(carve_centred(i, CARVE_N_PLACES)) +
                   (keeps ? 2 * cost_of_loss(kept, carve_place_window(aim, i)) : 0);

    const float ruled = is_guarded ? 0 : add_people(costs, aim, g);
    if (aim->role != CARVE_ROLE_PERSON)
        add_interest(costs, aim, g->interest[aim->axis], 1 - (1 - subject_share) * ruled);
}
