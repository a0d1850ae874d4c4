/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/planner.h"

#include <stdlib.h>

#include "carve/plan/compressibility.h"
#include "carve/plan/layout.h"
#include "carve/plan/line_constraints.h"
#include "carve/plan/protection.h"
#include "carve/plan/temporal_filter.h"

/* The automatic settling time in seconds: without look-ahead, and with the default one. The further
 * a planner sees, the quicker it can be without shaking. */
static const float live_settling_time = 1.55f, lookahead_settling_time = 1.2f;

static const CarveLayout *const layouts[CARVE_N_MODES] = {
    [CARVE_MODE_STEADY] = &carve_steady_layout,
    [CARVE_MODE_REFRAME] = &carve_reframe_layout,
};

struct CarvePlanner {
    const CarveLayout *layout;
    void *layout_state;
    const CarveDsp *dsp;
    const CarveLog *log;
    CarveArena arena;

    CarveConfig config;
    CarveShape shape;
    int64_t lookahead;
    CarveCellGeometry geometry;
    CarveCells mask_protection;

    bool has_target; /* from a sampled frame of this shot */
    CarveOutlook outlook;
    CarveSeamOrder order;
    CarveCellFilter compressibility;
};

static void lay_out(CarvePlanner *p)
{
    p->layout_state = carve_arena_take(&p->arena, 1, p->layout->size);
    carve_seam_order_layout(&p->order, &p->arena);
}

CarvePlanner *carve_planner_new(CarveMode mode, const CarveDsp *dsp, const CarveLog *log)
{
    CarvePlanner *p = calloc(1, sizeof *p);

    if (!p)
        return NULL;
    p->layout = layouts[mode];
    p->dsp = dsp;
    p->log = log;
    lay_out(p);
    if (!carve_arena_allocate(&p->arena)) {
        free(p);
        return NULL;
    }
    lay_out(p);
    return p;
}

void carve_planner_free(CarvePlanner *p)
{
    if (p)
        carve_arena_free(&p->arena);
    free(p);
}

void carve_planner_configure(CarvePlanner *p, const CarveConfig *config, int64_t lookahead)
{
    const CarveShape shape = p->layout->shape(config);

    if (shape.axis != p->shape.axis ||
        (p->layout->restarts_with_ratio && shape.ratio != p->shape.ratio) ||
        config->format != p->config.format || !carve_same_size(config->in, p->config.in))
        carve_planner_reset(p);
    p->config = *config;
    p->shape = shape;
    p->lookahead = lookahead;
    carve_planner_set_mask(p, (CarvePlane){0}, NULL);
}

void carve_planner_reset(CarvePlanner *p)
{
    p->has_target = false;
}

void carve_planner_set_mask(CarvePlanner *p, CarvePlane mask, const CarveMap *removal)
{
    p->geometry = (CarveCellGeometry){p->config.in, p->shape.axis, removal};
    p->mask_protection = (CarveCells){0};
    carve_protect_mask(&p->mask_protection, &p->geometry, mask);
}

static CarveAhead look_ahead(const CarvePlanner *p, const CarveFeatures *const *features, int count)
{
    int n = 1;

    while (n < count && !features[n]->starts_shot &&
           features[n]->time.clock - features[0]->time.clock < p->lookahead)
        n++;
    return (CarveAhead){features, n, p->lookahead};
}

/* Sets the protection of the mask, and of the tracks in the first `n_frames` ahead. */
static void protect(CarveCells *protection, const CarvePlanner *p, CarveAhead ahead, int n_frames,
                    CarveTrackState state)
{
    *protection = p->mask_protection;
    for (int i = 0; i < n_frames; i++)
        carve_protect_tracks(protection, &p->geometry, &ahead.frames[i]->tracks,
                             &ahead.frames[ahead.count - 1]->tracks, state);
}

/* Sets the outlook and the compressibility's target. Returns false if no frame ahead is sampled. */
static bool find_target(CarvePlanner *p, CarveAhead ahead)
{
    CarveOutlook *outlook = &p->outlook;

    if (!carve_outlook_average(outlook, ahead, p->shape.axis))
        return false;
    protect(&outlook->protection, p, ahead, ahead.count, CARVE_TRACKS_SEEN);
    carve_find_seam_order(&p->order, p->dsp, &outlook->layers[CARVE_LAYER_IMPORTANCE],
                          &outlook->protection);
    carve_find_compressibility(&p->compressibility.target, &p->order, p->shape);
    carve_straighten_lines(&p->compressibility.target, outlook);
    return true;
}

/* In seconds, and above 0. */
static float settling_time(const CarveOptions *options, float foresight)
{
    const double smoothing = options->values[CARVE_OPTION_SMOOTHING];

    if (smoothing >= 0)
        return (float)smoothing / CARVE_SECOND + 1e-9f;
    return live_settling_time + (lookahead_settling_time - live_settling_time) * foresight;
}

static void follow(CarvePlanner *p, CarveLayoutStep *step)
{
    CarveCellFilter *filter = &p->compressibility;

    if (step->is_first)
        carve_floats_fill(carve_cells_plane(&filter->target), 1);
    if ((step->is_first || step->ahead.frames[0]->is_sampled) && find_target(p, step->ahead))
        step->outlook = &p->outlook;
    if (p->layout->follow)
        p->layout->follow(p->layout_state, step, &filter->target);
    if (step->is_first)
        carve_cell_filter_jump(filter);
    else
        carve_cell_filter_advance(filter, step->progress);
    p->has_target = !step->is_first || step->outlook;
}

void carve_plan(CarvePlanner *p, const CarveFeatures *const *features, int count,
                const CarveOptions *options, CarvePlan *plan)
{
    const float foresight = carve_minf((float)p->lookahead / CARVE_LOOKAHEAD, 1);
    CarveLayoutStep step = {
        .config = &p->config,
        .shape = p->shape,
        .ahead = look_ahead(p, features, count),
        .is_first = !p->has_target || features[0]->starts_shot,
        .progress = carve_step_seconds(features[0]->time) / settling_time(options, foresight),
        .foresight = foresight,
        .strength = (float)options->values[CARVE_OPTION_STRENGTH],
        .log = p->log,
    };
    CarveCells protection;

    follow(p, &step);
    protect(&protection, p, step.ahead, 1, CARVE_TRACKS_EASED);
    carve_plan_uniform(plan, p->config.out, p->shape.axis);
    p->layout->compose(p->layout_state, &step,
                       (CarveMeshInput){carve_filtered_cells(&p->compressibility), &protection,
                                        carve_length(p->config.in, p->shape.axis), p->shape},
                       plan);
}

CarveShape carve_planner_shape(const CarvePlanner *p)
{
    return p->shape;
}

const CarveSeamOrder *carve_planner_seams(const CarvePlanner *p)
{
    return p->has_target ? &p->order : NULL;
}
