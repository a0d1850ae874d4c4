/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses and makes the overlay for each view. */

#include <string.h>

#include "carve/base/plane_copy.h"
#include "carve/modes/overlay.h"
#include "carve/modes/state.h"

/* These are of exact mode's first side, at the frame's own size. */
bool carve_steady_shows_guide(const CarveSteady *s)
{
    const CarveView view = s->config.view;
    return s->context->params.mode == CARVE_MODE_EXACT &&
           (view == CARVE_VIEW_ENERGY || view == CARVE_VIEW_COST || view == CARVE_VIEW_SEAMS ||
            view == CARVE_VIEW_DENOISED);
}

static bool shows_analysis(const CarveSteady *s)
{
    const CarveView view = s->config.view;
    return !carve_steady_shows_guide(s) && view != CARVE_VIEW_RESULT && view != CARVE_VIEW_COST &&
           view != CARVE_VIEW_SEAMS;
}

CarveSize carve_steady_slot_overlay(const CarveSteady *s)
{
    if (!shows_analysis(s))
        return (CarveSize){0, 0};
    return s->config.view == CARVE_VIEW_DENOISED ? carve_plane_size(s->analyser.thumbnail.cells)
                                                 : carve_grid_size(&s->analyser.thumbnail);
}

CarveSize carve_steady_due_overlay(const CarveSteady *s)
{
    if (carve_steady_shows_guide(s))
        return s->config.in;
    return s->shape.vertical ? (CarveSize){CARVE_MAP_ROWS, CARVE_CELL_COLUMNS}
                             : (CarveSize){CARVE_CELL_COLUMNS, CARVE_MAP_ROWS};
}

static void clear(CarvePlane overlay)
{
    memset(overlay.data, 0, overlay.stride * overlay.height);
}

void carve_steady_note_view(const CarveSteady *s, const CarveSlot *newest)
{
    const CarveAnalyser *a = &s->analyser;
    const CarveView view = s->config.view;

    if (!shows_analysis(s))
        return;
    clear(newest->overlay);
    if (!a->n_keys)
        return;

    const CarveFloatPlane importance = carve_layer(a->findings, CARVE_LAYER_IMPORTANCE);
    if (view == CARVE_VIEW_IMPORTANCE)
        carve_view_field(newest->overlay, importance,
                         1.5f * carve_floats_contraharmonic_mean(importance));
    if (view == CARVE_VIEW_DENOISED)
        carve_view_colours(carve_overlay_lines(newest->overlay, false), a->cells, 1);
    for (CarveCueId cue = 0; cue < CARVE_N_CUES; cue++)
        if (carve_cue_view(cue) == view)
            carve_view_field(newest->overlay, a->evidence[cue], 1);
}

static void show_guide(CarveSteady *s, const CarveSlot *slot)
{
    const CarveSize in = s->config.in, out = s->config.out;
    const bool removes_object = s->context->masks[CARVE_MASK_REMOVE].data;
    CarveGuided *g = &s->guided;

    carve_guided_start(g, &slot->held, &slot->controls,
                       s->analyser.n_keys ? s->analyser.cued : (CarveFloatPlane){0},
                       &slot->tracker);

    const bool vertical =
        removes_object ? g->clears_down : out.width == in.width && out.height != in.height;
    const CarveLines lines = carve_overlay_lines(s->overlay, vertical);
    carve_guided_face(g, vertical);
    if (s->config.view == CARVE_VIEW_DENOISED) {
        carve_view_colours(lines, carve_guided_fetch(g, g->guide), 3);
    } else if (s->config.view == CARVE_VIEW_SEAMS) {
        carve_guided_search(
            g,
            removes_object ? 1 : carve_pass_kept(g->guide.width, vertical ? out.height : out.width),
            removes_object);
        carve_view_survivors(lines, carve_guided_fetch(g, g->search.columns));
    } else {
        carve_guided_tolls(g);
        (s->config.view == CARVE_VIEW_COST ? carve_view_toll_costs : carve_view_tolls)(
            lines, carve_guided_fetch(g, g->search.pixel_costs));
    }
}

void carve_steady_show(CarveSteady *s)
{
    const CarveSlot *slot = carve_slot_at(s, 0);
    const CarveLines lines = carve_overlay_lines(s->overlay, s->shape.vertical);

    clear(s->overlay);
    if (carve_steady_shows_guide(s))
        show_guide(s, slot);
    else if (s->has_slack && s->config.view == CARVE_VIEW_COST)
        carve_view_cost(lines, &s->order);
    else if (s->has_slack && s->config.view == CARVE_VIEW_SEAMS)
        carve_view_seams(lines, &s->order, s->shape.ratio);

    for (int i = 0; i < s->canvas.n_planes; i++)
        carve_copy(s->canvas.planes[i], slot->frame.planes[i],
                   (CarveSpan){0, s->canvas.planes[i].height});
    carve_view_paint(&s->canvas, s->config.format, shows_analysis(s) ? slot->overlay : s->overlay,
                     s->config.view == CARVE_VIEW_SEAMS);
    if (s->config.view == CARVE_VIEW_IMPORTANCE && s->context->params.mode == CARVE_MODE_REFRAME) {
        carve_view_window(lines, s->window);
        carve_view_paint(&s->canvas, s->config.format, s->overlay, true);
    }
}
