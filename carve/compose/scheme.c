/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/compose/scheme.h"

_Static_assert((int)CARVE_N_SCHEMES <= (int)CARVE_MAX_ALTERNATIVES, "a choice takes them all");

static const struct {
    CarveLayout layout;
    float misfit_cost; /* of a second that does not call for it; those that show more lose less */
    bool has_bands;
} schemes[CARVE_N_SCHEMES] = {
    [CARVE_SCHEME_WINDOW] = {CARVE_LAYOUT_WINDOW, 1, true},
    [CARVE_SCHEME_WHOLE] = {CARVE_LAYOUT_FIT, 0.4f},
    [CARVE_SCHEME_SCREEN] = {CARVE_LAYOUT_STACK, 0.6f},
    [CARVE_SCHEME_PAIR] = {CARVE_LAYOUT_STACK, 1, true},
    [CARVE_SCHEME_GROUP] = {CARVE_LAYOUT_FIT, 0.6f, true},
};
/* These replace `misfit_cost` for two people in a pane each who could just share one view, and for
 * a slide that is cut. */
static const float close_pair_cost = 0.15f, cut_slide_cost = 2;
static const float forbidden_cost = 1000;
static const float scheme_switch_cost = 1.5f, scheme_dwell = 2;

/* A second of a caption that is cut costs 1, and one of an empty band costs this. Subtitles come
 * back after a pause, but a headline seldom does. */
static const float empty_band_cost[CARVE_N_EDGES] = {0.3f, 0.07f};
static const float caption_switch_cost = 0.35f, caption_dwell = 0.5f;
/* A head that reaches below this share of the frame is where subtitles would be. */
static const double lowest_chin = 0.8;

/* A slide has lines of this length together, in widths of the picture. Beside a head it takes that
 * many times the head's height, since a room in a close-up may hold some writing too. */
static const double min_slide_text = 0.3, slide_text_per_head = 2;
/* The head in a face camera is no higher than this share of the frame. */
static const double max_camera_head = 0.2;
/* Heads that span more than the first share of a window need a wider view. Two of them share it up
 * to the second, and get a pane each beyond that. */
static const double max_window_span = 0.92, max_shared_span = 1.12;
/* If a window would keep less than this share of the picture, a portrait picture is shown whole,
 * and a face camera gets a pane of its own. */
static const double severe_crop = 0.52;

static bool shows_slide(const CarveGlimpse *g)
{
    const double head = g->n_leading ? carve_extent(g->heads->bounds.on[CARVE_AXIS_Y]) : 0;
    const CarveWindow rows = g->text.on[CARVE_AXIS_Y];

    /* Captions above and below a head are no slide. */
    if (g->n_leading &&
        carve_excess(rows, carve_hull(g->captions[CARVE_EDGE_TOP].on[CARVE_AXIS_Y],
                                      g->captions[CARVE_EDGE_BOTTOM].on[CARVE_AXIS_Y])) <= 0 &&
        head > max_camera_head)
        return false;
    return g->has_fixed_camera && g->slide_text >= fmax(min_slide_text, slide_text_per_head * head);
}

static CarveScheme wanted_scheme(const CarveBrief *brief, const CarveGlimpse *g)
{
    const CarveCrop crop = carve_crop(brief, CARVE_ALL, g->picture);
    const double span = carve_extent(carve_leading_heads(g).on[crop.axis]) / crop.extent;
    const bool is_severe = crop.extent < severe_crop * carve_extent(g->picture.on[crop.axis]);

    if (brief->layout == CARVE_LAYOUT_STACK)
        return g->n_leading > 1 ? CARVE_SCHEME_PAIR : CARVE_SCHEME_SCREEN;
    if (shows_slide(g))
        return g->n_leading == 1 && is_severe ? CARVE_SCHEME_SCREEN : CARVE_SCHEME_WHOLE;
    if (g->n_leading == 2 && span > max_shared_span)
        return CARVE_SCHEME_PAIR;
    if (crop.axis == CARVE_AXIS_Y && is_severe)
        return CARVE_SCHEME_WHOLE;
    return g->n_leading > 1 && span > max_window_span ? CARVE_SCHEME_GROUP : CARVE_SCHEME_WINDOW;
}

static bool is_allowed(CarveLayout layout, CarveScheme scheme)
{
    if (layout == CARVE_LAYOUT_FIT)
        return scheme == CARVE_SCHEME_WHOLE;
    return layout == CARVE_LAYOUT_AUTO ||
           schemes[scheme].layout == (layout == CARVE_LAYOUT_SINGLE ? CARVE_LAYOUT_WINDOW : layout);
}

static float misfit_cost(CarveScheme scheme, CarveScheme wanted, const CarveGlimpse *g)
{
    if (scheme == CARVE_SCHEME_PAIR && wanted == CARVE_SCHEME_GROUP && g->n_leading == 2)
        return close_pair_cost;
    return schemes[scheme].has_bands && shows_slide(g) ? cut_slide_cost
                                                       : schemes[scheme].misfit_cost;
}

static void weigh_schemes(const void *context, const CarveGlimpse *g, float *costs)
{
    const CarveBrief *brief = context;
    const CarveScheme wanted = wanted_scheme(brief, g);

    for (CarveScheme s = 0; s < CARVE_N_SCHEMES; s++)
        costs[s] = !is_allowed(brief->layout, s) ? forbidden_cost
                   : s == wanted                 ? 0
                                                 : misfit_cost(s, wanted, g);
}

CarveAlternatives carve_schemes(const CarveBrief *brief)
{
    return (CarveAlternatives){CARVE_N_SCHEMES, weigh_schemes, brief, scheme_switch_cost,
                               scheme_dwell};
}

/* An empty band must not take a chin. A slide's lines wait for the scheme that shows them all. */
static void weigh_captions(const CarveBrief *brief, const CarveGlimpse *g, CarveEdge edge,
                           float *costs)
{
    const bool is_empty = carve_is_empty(g->captions[edge]),
               is_low = edge == CARVE_EDGE_BOTTOM && g->n_leading &&
                        g->heads->bounds.on[CARVE_AXIS_Y].end > lowest_chin;

    costs[false] = is_empty || (brief->layout == CARVE_LAYOUT_AUTO && shows_slide(g)) ? 0 : 1;
    costs[true] = !is_empty ? 0 : is_low ? 1 : empty_band_cost[edge];
}

static void weigh_upper_captions(const void *brief, const CarveGlimpse *g, float *costs)
{
    weigh_captions(brief, g, CARVE_EDGE_TOP, costs);
}

static void weigh_lower_captions(const void *brief, const CarveGlimpse *g, float *costs)
{
    weigh_captions(brief, g, CARVE_EDGE_BOTTOM, costs);
}

CarveAlternatives carve_caption_alternatives(const CarveBrief *brief, CarveEdge edge)
{
    return (CarveAlternatives){2,
                               edge == CARVE_EDGE_TOP ? weigh_upper_captions : weigh_lower_captions,
                               brief, caption_switch_cost, caption_dwell};
}

CarveLayout carve_scheme_layout(CarveScheme scheme)
{
    return schemes[scheme].layout;
}

bool carve_scheme_has_bands(CarveScheme scheme)
{
    return schemes[scheme].has_bands;
}
