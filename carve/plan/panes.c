/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/panes.h"

#define X CARVE_AXIS_X
#define Y CARVE_AXIS_Y

/* Panes that only touch can come to overlap by rounding. The later one then gives way. */
static void give_way(CarveSpan to[CARVE_N_AXES], CarveBox earlier)
{
    const int across = carve_span_overlap(to[X], carve_box_span(earlier, X)),
              down = carve_span_overlap(to[Y], carve_box_span(earlier, Y));
    const CarveAxis axis = across < down ? X : Y;
    const CarveSpan taken = carve_box_span(earlier, axis);

    if (across <= 0 || down <= 0)
        return;
    if (to[axis].begin + to[axis].end > taken.begin + taken.end)
        to[axis].begin = taken.end;
    else
        to[axis].end = taken.begin;
}

/* A view's edges move as its pane's have, so that rounding does not change its shape. */
static bool add_pane(CarvePlan *plan, int index, CarveBounds from, CarveBounds to, CarveSize out)
{
    CarveSpan pixels[CARVE_N_AXES];

    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        pixels[axis] = (CarveSpan){carve_pane_edge(to.on[axis].begin, carve_length(out, axis)),
                                   carve_pane_edge(to.on[axis].end, carve_length(out, axis))};
    for (int i = 0; i < index; i++)
        give_way(pixels, plan->panes[i].to);
    if (pixels[X].end <= pixels[X].begin || pixels[Y].end <= pixels[Y].begin)
        return false;

    CarvePane *pane = &plan->panes[index];
    pane->to = (CarveBox){pixels[X].begin, pixels[Y].begin, pixels[X].end - pixels[X].begin,
                          pixels[Y].end - pixels[Y].begin};
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++) {
        const CarveWindow placed = carve_box_bounds(pane->to, out).on[axis], view = from.on[axis];
        const double scale = carve_extent(view) / carve_extent(to.on[axis]);

        pane->from[axis] =
            carve_confine((CarveWindow){view.begin + scale * (placed.begin - to.on[axis].begin),
                                        view.end + scale * (placed.end - to.on[axis].end)},
                          CARVE_WHOLE);
    }
    return true;
}

/* The share of the source along its axis that fills a pane at the true shape. */
static double true_extent(const CarvePane *pane, const CarveConfig *config)
{
    const double shape = carve_widening(config) * pane->to.width / config->out.width *
                         config->out.height / pane->to.height,
                 across = carve_extent(pane->from[carve_other_axis(pane->axis)]);

    return carve_limit_ratio(pane->axis == X ? across * shape : across / shape);
}

static bool has_extent(const CarvePane *pane, float extent, double tolerance)
{
    return fabs(carve_extent(pane->from[pane->axis]) / extent - 1) <= tolerance;
}

/* Gives a view that may not be carved its pane's shape, in which it is `extent` long on its axis.
 */
static void reshape(CarvePane *pane, double extent)
{
    CarveWindow *along = &pane->from[pane->axis],
                *across = &pane->from[carve_other_axis(pane->axis)];

    *along = carve_confine(carve_around(carve_middle(*along), extent), CARVE_WHOLE);
    if (extent > 1)
        *across = carve_around(carve_middle(*across), carve_extent(*across) / extent);
}

void carve_place_panes(CarvePlan *plan, const CarveComposition *c, const CarveConfig *config,
                       CarveMeshInput mesh, double tolerance)
{
    int n = 0;

    for (int i = 0; i < c->n_panes; i++) {
        CarvePane *pane = &plan->panes[n];

        if (!add_pane(plan, n, c->from[i], c->to[i], config->out))
            continue;
        n++;
        pane->axis = mesh.shape.axis;
        pane->has_mesh = false;
        mesh.shape.ratio = (float)true_extent(pane, config);
        if (has_extent(pane, mesh.shape.ratio, tolerance))
            continue;
        if (mesh.strength == 0)
            reshape(pane, mesh.shape.ratio);
        else
            plan->scales_protected |= carve_fit_pane(pane, &mesh);
    }
    plan->n_panes = carve_max(n, 1);
    plan->layout = c->layout;
}

bool carve_is_misshapen(const CarveComposition *c, const CarveConfig *config, CarveAxis axis,
                        double tolerance)
{
    CarvePlan plan;

    for (int i = 0, n = 0; i < c->n_panes; i++) {
        CarvePane *pane = &plan.panes[n];

        if (!add_pane(&plan, n, c->from[i], c->to[i], config->out))
            continue;
        n++;
        pane->axis = axis;
        if (!has_extent(pane, (float)true_extent(pane, config), tolerance))
            return true;
    }
    return false;
}

/* The blur is of the first pane's view, which holds neither captions nor black bars. */
void carve_place_backdrop(CarvePlan *plan, const CarveConfig *config, const CarveOptions *options)
{
    const uint32_t colour = (uint32_t)options->values[CARVE_OPTION_FILL_COLOR];
    const CarveWindow *view = plan->panes->from;
    const double widening = carve_limit_ratio(carve_widening(config)),
                 width = fmin(carve_extent(view[X]), carve_extent(view[Y]) * widening);

    plan->backdrop = (CarveBackdrop){
        .kind = (CarveFill)options->values[CARVE_OPTION_FILL],
        .from = {carve_confine(carve_around(carve_middle(view[X]), width), view[X]),
                 carve_confine(carve_around(carve_middle(view[Y]), width / widening), view[Y])},
        .rgb = {colour >> 16 & 0xff, colour >> 8 & 0xff, colour & 0xff},
        .matrix = (CarveColorMatrix)options->values[CARVE_OPTION_MATRIX],
        .is_full_range = options->values[CARVE_OPTION_FULL_RANGE] != 0,
    };
}
