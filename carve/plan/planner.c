/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/planner.h"

#include <stdlib.h>
#include <string.h>

#include "carve/plan/bars.h"
#include "carve/plan/compressibility.h"
#include "carve/plan/faces.h"
#include "carve/plan/layout.h"
#include "carve/plan/line_constraints.h"
#include "carve/plan/protection.h"
#include "carve/plan/temporal_filter.h"

/* The automatic settling time in seconds: without look-ahead, and with the default one. The further
 * a planner sees, the quicker it can be without shaking. */
static const float live_settling_time = 1.55f, lookahead_settling_time = 1.2f;

#define T(name, value) (getenv(#name) ? (float)atof(getenv(#name)) : value)
/* While faces or text are in the picture and the camera moves slower than this, in widths of the
 * frame a second, the target holds still unless that costs too much. */
#define fixed_camera_speed T(CS, 0.03f)
/* The share of their length that may be lost by holding still: by any column of a face, and by the
 * picture as a whole, weighted by importance. */
#define face_tolerance T(FT, 0.06f)
#define picture_tolerance T(PT, 0.12f)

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
    CarveTextFilter text;
    CarveFaceChoice faces;
    bool has_own_protection; /* the caller's masks or boxes protect something ahead */
    CarveWindow visible;     /* the target, and how far each end still lags behind it */
    float visible_lag[2][CARVE_N_LOWPASS_SECTIONS];
};

static void reserve(CarvePlanner *p)
{
    p->layout_state = carve_arena_take(&p->arena, 1, p->layout->size);
    carve_seam_order_reserve(&p->order, &p->arena);
}

CarvePlanner *carve_planner_new(CarveMode mode, const CarveDsp *dsp, const CarveLog *log)
{
    CarvePlanner *p = calloc(1, sizeof *p);

    if (!p)
        return NULL;
    p->layout = layouts[mode];
    p->dsp = dsp;
    p->log = log;
    reserve(p);
    if (!carve_arena_allocate(&p->arena)) {
        free(p);
        return NULL;
    }
    reserve(p);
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

static bool is_camera_fixed(CarveAhead ahead)
{
    float excess = 0;

    for (int i = 0; i < ahead.count; i++)
        if (ahead.frames[i]->is_sampled)
            excess += ahead.frames[i]->camera_speed - fixed_camera_speed;
    return excess < 0;
}

/* Whether the present target is nearly as good as a new one. `strict` covers what must keep its
 * shape. */
static bool is_good_enough(const CarvePlanner *p, const CarveCells *fresh, const CarveCells *strict)
{
    const CarveCells *held = &p->compressibility.target,
                     *importance = &p->outlook.layers[CARVE_LAYER_IMPORTANCE];
    const float change = fabsf(1 - p->shape.ratio), tolerance = face_tolerance;
    float loss = 0, total = 0;

    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int x = 0; x < CARVE_CELL_COLUMNS; x++) {
            const float lost = change * (held->cells[row][x] - fresh->cells[row][x]);

            if (strict->cells[row][x] * lost > tolerance)
                return false;
            loss += importance->cells[row][x] * lost;
            total += importance->cells[row][x];
        }
    return loss <= picture_tolerance * total;
}

static void set_visible(CarvePlanner *p, CarveWindow visible)
{
    for (int i = 0; i < CARVE_N_LOWPASS_SECTIONS; i++) {
        p->visible_lag[0][i] += (float)(p->visible.begin - visible.begin);
        p->visible_lag[1][i] += (float)(p->visible.end - visible.end);
    }
    p->visible = visible;
}

/* Sets the outlook and all targets. Returns false if no frame ahead is sampled. */
static bool find_target(CarvePlanner *p, const CarveLayoutStep *step)
{
    const CarveAhead ahead = step->ahead;
    CarveOutlook *outlook = &p->outlook;
    CarveCells strict, fresh;

    if (!carve_outlook_average(outlook, ahead, p->shape.axis))
        return false;
    protect(&strict, p, ahead, ahead.count, CARVE_TRACKS_SEEN);
    p->has_own_protection = carve_floats_mean(carve_cells_plane(&strict)) > 0;
    set_visible(p, carve_visible_window(ahead, p->shape, carve_length(p->config.in, p->shape.axis),
                                        &strict));
    p->faces =
        carve_choose_faces(ahead, &p->geometry, &strict, p->shape.ratio * CARVE_CELL_COLUMNS);
    outlook->protection = strict;
    carve_protect_faces_ahead(&outlook->protection, &p->geometry, &p->faces, ahead,
                              p->faces.margin);
    carve_protect_faces_ahead(&strict, &p->geometry, &p->faces, ahead, 0);

    carve_find_seam_order(&p->order, p->dsp, &outlook->layers[CARVE_LAYER_IMPORTANCE],
                          &outlook->protection);
    carve_find_compressibility(&fresh, &p->order, p->shape);
    carve_straighten_lines(&fresh, outlook);

    const bool has_text = carve_text_retarget(&p->text, ahead, &p->geometry);
    if (step->is_first || !(has_text || p->faces.count) || !is_camera_fixed(ahead) ||
        !is_good_enough(p, &fresh, &strict))
        p->compressibility.target = fresh;
    return true;
}

static void start_shot(CarvePlanner *p)
{
    carve_floats_fill(carve_cells_plane(&p->compressibility.target), 1);
    p->text.target = (CarveTextCells){0};
    p->faces.count = 0;
    p->visible = CARVE_WHOLE;
}

static void jump_to_targets(CarvePlanner *p)
{
    carve_cell_filter_jump(&p->compressibility);
    carve_text_jump(&p->text);
    memset(p->visible_lag, 0, sizeof p->visible_lag);
}

static void ease_to_targets(CarvePlanner *p, float progress)
{
    carve_cell_filter_advance(&p->compressibility, progress);
    carve_text_advance(&p->text, progress);
    for (int i = 0; i < 2; i++)
        carve_lowpass(p->visible_lag[i], 1, 0, carve_lowpass_step(progress));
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
    const int last = CARVE_N_LOWPASS_SECTIONS - 1;

    if (step->is_first)
        start_shot(p);
    if ((step->is_first || step->ahead.frames[0]->is_sampled) && find_target(p, step))
        step->outlook = &p->outlook;
    if (p->layout->follow)
        p->layout->follow(p->layout_state, step, &p->compressibility.target);
    if (step->is_first)
        jump_to_targets(p);
    else
        ease_to_targets(p, step->progress);
    step->visible = (CarveWindow){fmax(p->visible.begin + p->visible_lag[0][last], 0),
                                  fmin(p->visible.end + p->visible_lag[1][last], 1)};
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
    carve_protect_faces(&protection, &p->geometry, &p->faces, &features[0]->tracks);
    carve_plan_uniform(plan, p->config.out, p->shape.axis);
    p->layout->compose(p->layout_state, &step,
                       (CarveMeshInput){carve_filtered_cells(&p->compressibility), &protection,
                                        carve_length(p->config.in, p->shape.axis), p->shape,
                                        carve_filtered_text(&p->text)},
                       plan);
    /* That a face does not fit is no news to the caller, who has not asked for it. */
    plan->scales_protected &= p->has_own_protection || !p->faces.count;
    plan->crops_protected &= p->has_own_protection || !p->faces.count;
}

CarveShape carve_planner_shape(const CarvePlanner *p)
{
    return p->shape;
}

const CarveSeamOrder *carve_planner_seams(const CarvePlanner *p)
{
    return p->has_target ? &p->order : NULL;
}
