/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/amendments.h"

#define Y CARVE_AXIS_Y

/* A band is inserted only if it leaves no more than this share of the output's height empty below
 * it. */
static const double max_inserted_gap = 0.22;
/* It takes in a gap of up to this share. */
static const double max_sliver = 0.025;
/* The share of the frame that content may lose of its margin. */
static const double content_tolerance = 0.015;

/* Crops a framing from below, to the output's row `end` and the rows that the band leaves. Returns
 * false if that leaves too little, or a gap above another pane. */
static bool crop_framing(CarveFraming *framing, const CarveBrief *brief, const CarveNeeds *needs,
                         double end, bool is_lowest)
{
    CarveWindow *to = &framing->to.on[Y], *view = &framing->view.on[Y],
                *limits = &framing->limits.on[Y];
    const double before = carve_extent(*to), scale = before / carve_extent(*view);
    const bool was_whole = carve_extent(*view) > carve_extent(*limits) - 1e-9;

    *limits = carve_rows_beside_band(*limits, needs, CARVE_EDGE_BOTTOM);
    *to = carve_snap(brief,
                     (CarveWindow){to->begin, fmin(fmin(to->end, end),
                                                   to->begin + scale * carve_extent(*limits))},
                     Y);
    view->end = view->begin + carve_extent(*to) / scale;
    limits->end = fmax(was_whole ? 0 : limits->end, limits->begin + carve_extent(*view));
    return carve_is_empty(framing->kept) && carve_extent(*to) >= (is_lowest ? before / 2 : before);
}

bool carve_insert_band(CarveArrangement *arrangement, const CarveBrief *brief, CarveScheme scheme,
                       const CarveNeeds *needs)
{
    const CarveEdge edge = CARVE_EDGE_BOTTOM;
    CarveArrangement a = *arrangement;

    if (carve_is_empty(needs->captions[edge]) || !carve_scheme_has_bands(scheme) ||
        !carve_needs_band(brief, scheme, needs, edge))
        return false;

    const CarveWindow band = carve_band_rows(brief, needs, edge);
    a.n_framings -= a.has_lower_band;
    a.has_lower_band = false;

    const double lowest = carve_pane_rows(&a).end;
    for (CarveFraming *framing = a.framings; framing < a.framings + a.n_framings; framing++)
        if (framing->role != CARVE_ROLE_FIXED &&
            !crop_framing(framing, brief, needs, band.begin, framing->to.on[Y].end == lowest))
            return false;

    a.inserted_rows = arrangement->has_lower_band ? 0 : lowest - carve_pane_rows(&a).end;

    const double rest = 1 - carve_pane_rows(&a).end;
    if (rest - carve_extent(band) > max_inserted_gap && !arrangement->has_lower_band)
        return false;
    carve_add_band(&a, brief, needs, edge,
                   rest - carve_extent(band) < max_sliver ? rest : carve_extent(band));
    if (a.has_lower_band)
        *arrangement = a;
    return a.has_lower_band;
}

void carve_retract_band(CarveComposition *panes, const CarveArrangement *a, const CarveBrief *brief,
                        double share)
{
    const int band = a->n_framings - 1;
    const double top = panes->to[band].on[Y].begin,
                 shift =
                     carve_snap(brief, (CarveWindow){top, top + share * a->inserted_rows}, Y).end -
                     top;

    for (int i = 0; i <= band; i++) {
        CarveWindow *to = &panes->to[i].on[Y], *from = &panes->from[i].on[Y];
        const double scale = carve_extent(*from) / carve_extent(*to);

        if (i < band && to->end != top)
            continue;
        *to = (CarveWindow){to->begin + (i == band ? shift : 0), fmin(to->end + shift, 1)};
        *from = carve_confine((CarveWindow){from->begin, from->begin + scale * carve_extent(*to)},
                              CARVE_WHOLE);
    }
    panes->n_panes -= carve_extent(panes->to[band].on[Y]) < 1e-9;
}

bool carve_draw_back(CarveArrangement *a, const CarveBrief *brief, const CarveNeeds *needs)
{
    const CarveBounds content = carve_unite(carve_content(needs), a->framings->view);
    const CarveCrop most = carve_crop(brief, a->framings->to, a->framings->limits);
    const CarveAxis tight = carve_other_axis(most.axis);
    CarveBounds view = content;

    if (carve_extent(content.on[most.axis]) > most.extent + content_tolerance ||
        carve_bounds_excess(content, a->framings->limits) > 0)
        return false;
    view.on[most.axis] = carve_around(carve_middle(content.on[most.axis]),
                                      fmin(fmax(carve_extent(content.on[most.axis]),
                                                carve_true_extent(brief, a->framings->to, most.axis,
                                                                  carve_extent(content.on[tight]))),
                                           most.extent));
    view.on[tight] = carve_around(
        carve_middle(content.on[tight]),
        carve_true_extent(brief, a->framings->to, tight, carve_extent(view.on[most.axis])));
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        a->framings->view.on[axis] = carve_confine(view.on[axis], a->framings->limits.on[axis]);
    a->content = carve_unite(a->framings->view, content);
    return true;
}
