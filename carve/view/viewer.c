/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/view/viewer.h"

#include <string.h>

#include "carve/base/plane_copy.h"
#include "carve/plan/outlook.h"
#include "carve/view/overlay.h"

/* Importance is drawn white where it is this many times its contraharmonic mean, which is about the
 * height of its peaks. */
static const float white_importance = 1.5f;

/* The subject map is drawn in red, which would be opaque at this level. */
static const float opaque_subject = 2;

/* The outlines of the view of detections, as 0xRRGGBB. */
static const uint32_t class_colours[CARVE_N_CLASSES] = {
    [CARVE_CLASS_OBJECT] = 0xff00ff, [CARVE_CLASS_FACE] = 0x00ff00, [CARVE_CLASS_TEXT] = 0xffff00};
static const uint32_t picture_colour = 0x0080ff, pane_colour = 0xffffff;

unsigned carve_shown_cues(CarveView view)
{
    static const unsigned cues[CARVE_N_VIEWS] = {
        [CARVE_VIEW_ENERGY] = 1 << CARVE_CUE_edge,
        [CARVE_VIEW_MOTION] = 1 << CARVE_CUE_motion | 1 << CARVE_CUE_background,
        [CARVE_VIEW_LINES] = 1 << CARVE_CUE_line,
    };
    return cues[view];
}

static bool shows_seams(const CarveViewer *v)
{
    return v->config->view == CARVE_VIEW_COST || v->config->view == CARVE_VIEW_SEAMS;
}

bool carve_viewer_shows_carver(const CarveViewer *v)
{
    return v->mode == CARVE_MODE_EXACT && (shows_seams(v) || v->config->view == CARVE_VIEW_ENERGY ||
                                           v->config->view == CARVE_VIEW_DENOISED);
}

static CarveSize cells_size(const CarveViewer *v)
{
    const CarveSize size = {CARVE_CELL_COLUMNS, CARVE_MAP_ROWS};
    return v->axis == CARVE_AXIS_Y ? carve_transposed(size) : size;
}

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveViewer *v = self;

    if (v->config->view == CARVE_VIEW_RESULT)
        return;
    v->overlays = carve_arena_take(&workspace->host, v->n_slots, v->overlay_bytes);
    v->canvas = carve_take_frame(&workspace->host, v->config->format, v->config->in);
}

CarveStatus carve_viewer_configure(CarveViewer *v, CarveDevice *device, CarveMode mode,
                                   CarveAxis axis, int n_slots)
{
    const CarveSize luma = carve_thumbnail_size(device->config->in);

    v->config = device->config;
    v->mode = mode;
    v->axis = axis;
    v->n_slots = n_slots;
    v->analysis_size =
        v->config->view == CARVE_VIEW_DENOISED ? carve_colour_size(luma) : carve_grid_size(luma);
    v->overlay_bytes = carve_viewer_shows_carver(v)
                           ? carve_area(v->config->in)
                           : carve_max(carve_area(v->analysis_size), carve_area(cells_size(v)));
    return carve_workspace_allocate(&v->workspace, device, reserve, v);
}

void carve_viewer_release(CarveViewer *v)
{
    carve_workspace_free(&v->workspace);
}

static CarvePlane overlay_of(const CarveViewer *v, int slot, CarveSize size)
{
    return carve_take_plane(&(CarveArena){.block = v->overlays + slot * v->overlay_bytes}, size, 1);
}

static CarvePlane new_overlay(const CarveViewer *v, int slot, CarveSize size)
{
    const CarvePlane overlay = overlay_of(v, slot, size);

    memset(overlay.data, 0, carve_area(size));
    return overlay;
}

static void draw_importance(CarvePlane overlay, const CarveGrid *grid, CarveAxis axis)
{
    float room[CARVE_MAX_GRID_AREA];
    const CarveFloatPlane importance =
        carve_centre_bias(room, carve_layer(grid, CARVE_LAYER_IMPORTANCE), axis);

    carve_draw_layer(overlay, importance,
                     white_importance * carve_floats_contraharmonic_mean(importance));
}

void carve_viewer_keep_analysis(CarveViewer *v, int slot, const CarveAnalyser *a)
{
    const CarveView view = v->config->view;

    if (view == CARVE_VIEW_RESULT || shows_seams(v) || carve_viewer_shows_carver(v))
        return;

    const CarvePlane overlay = new_overlay(v, slot, v->analysis_size);
    if (!a->n_sampled)
        return;
    if (view == CARVE_VIEW_IMPORTANCE)
        draw_importance(overlay, &a->grid, v->axis);
    if (view == CARVE_VIEW_DETECTIONS && a->detections.has_subject)
        carve_draw_layer(overlay, a->detections.subject, opaque_subject);
    if (view == CARVE_VIEW_DENOISED)
        carve_draw_grey(carve_overlay_lines(overlay, CARVE_AXIS_X), a->colour.host, 1);
    for (CarveCueId cue = 0; cue < CARVE_N_CUES; cue++)
        if (carve_shown_cues(view) >> cue & 1)
            carve_draw_layer(overlay, a->evidence[cue], 1);
}

static void copy_to_canvas(const CarveViewer *v, const CarveImage *frame)
{
    CarveDevice *device = v->workspace.owner;

    for (int i = 0; i < frame->n_planes; i++) {
        const CarvePlane plane = frame->planes[i];

        if (plane.memory == CARVE_MEMORY_HOST)
            carve_copy(v->canvas.planes[i], plane, (CarveSpan){0, plane.height});
        else
            carve_fetch(device,
                        (CarveMirror){v->canvas.planes[i], device->ops->wrap(device, plane)});
    }
}

static void paint(const CarveViewer *v, const CarveImage *frame, CarvePlane overlay)
{
    copy_to_canvas(v, frame);
    carve_paint_overlay(&v->canvas, v->config, overlay,
                        v->config->view == CARVE_VIEW_SEAMS ||
                                v->config->view == CARVE_VIEW_DETECTIONS
                            ? CARVE_PAINT_RED
                            : CARVE_PAINT_GREY);
}

void carve_view_detections(CarveViewer *v, const CarveFeatures *features, const CarvePlan *plan)
{
    const CarveSpan x = features->picture[CARVE_AXIS_X], y = features->picture[CARVE_AXIS_Y];
    const CarveBox picture = {x.begin, y.begin, x.end - x.begin, y.end - y.begin};
    const CarveTracks *tracks = &features->tracks;

    if (v->config->view != CARVE_VIEW_DETECTIONS)
        return;
    for (int i = 0; plan && i < plan->n_panes; i++) {
        const CarveWindow *from = plan->panes[i].from;
        const CarveRect rect = {(float)from[0].begin, (float)from[1].begin, (float)from[0].end,
                                (float)from[1].end};

        carve_paint_box(&v->canvas, v->config, carve_rect_box(rect, v->config->in), pane_colour);
    }
    if (picture.width < v->config->in.width || picture.height < v->config->in.height)
        carve_paint_box(&v->canvas, v->config, picture, picture_colour);
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (t->is_confirmed)
            carve_paint_box(&v->canvas, v->config, t->box, class_colours[t->kind]);
}

/* Shows the axis on which an object is removed, or else the first that changes. */
static CarvePlane draw_carver(const CarveViewer *v, CarveGeneralCarver *carver,
                              const CarveCarverInput *input)
{
    const CarveSize in = v->config->in, out = v->config->out;
    const CarveAxis first =
        out.width == in.width && out.height != in.height ? CARVE_AXIS_Y : CARVE_AXIS_X;
    const CarveAxis axis = carver->removal_axis == CARVE_N_AXES ? first : carver->removal_axis;
    const CarvePlane overlay = new_overlay(v, 0, in);
    const CarveOverlayLines lines = carve_overlay_lines(overlay, axis);

    if (v->config->view == CARVE_VIEW_DENOISED)
        carve_draw_grey(lines, carve_general_probe(carver, input, axis, CARVE_PROBE_WORKING_IMAGE),
                        3);
    else if (v->config->view == CARVE_VIEW_SEAMS)
        carve_draw_seams(lines, carve_general_probe(carver, input, axis, CARVE_PROBE_KEPT_COLUMNS));
    else
        (v->config->view == CARVE_VIEW_COST ? carve_draw_seam_costs : carve_draw_pixel_costs)(
            lines, carve_general_probe(carver, input, axis, CARVE_PROBE_PIXEL_COSTS));
    return overlay;
}

void carve_view_exact(CarveViewer *v, const CarveImage *frame, CarveGeneralCarver *carver,
                      const CarveCarverInput *input)
{
    paint(v, frame,
          carve_viewer_shows_carver(v) ? draw_carver(v, carver, input)
                                       : overlay_of(v, 0, v->analysis_size));
}

static CarvePlane draw_planner(const CarveViewer *v, int slot, const CarvePlanner *planner)
{
    const CarveSeamOrder *order = carve_planner_seams(planner);
    const CarvePlane overlay = new_overlay(v, slot, cells_size(v));
    const CarveOverlayLines lines = carve_overlay_lines(overlay, v->axis);

    if (order && v->config->view == CARVE_VIEW_COST)
        carve_draw_cell_costs(lines, order);
    else if (order)
        carve_draw_cell_seams(lines, order, carve_planner_shape(planner).ratio);
    return overlay;
}

void carve_view_planned(CarveViewer *v, int slot, const CarveImage *frame,
                        const CarvePlanner *planner, const CarvePlan *plan)
{
    paint(v, frame,
          shows_seams(v) ? draw_planner(v, slot, planner) : overlay_of(v, slot, v->analysis_size));
    if (v->config->view == CARVE_VIEW_IMPORTANCE && v->mode == CARVE_MODE_REFRAME) {
        const CarvePlane overlay = new_overlay(v, slot, cells_size(v));

        carve_draw_window(carve_overlay_lines(overlay, v->axis), plan->panes[0].from[v->axis]);
        carve_paint_overlay(&v->canvas, v->config, overlay, CARVE_PAINT_RED);
    }
}
