/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/planner.h"

#include <stdlib.h>

#include "carve/plan/bars.h"
#include "carve/plan/compressibility.h"
#include "carve/plan/faces.h"
#include "carve/plan/hold.h"
#include "carve/plan/line_constraints.h"
#include "carve/plan/panes.h"
#include "carve/plan/protection.h"
#include "carve/plan/reframe.h"
#include "carve/plan/spare_room.h"
#include "carve/plan/temporal_filter.h"

/* The automatic settling time in seconds: without look-ahead, and with the default one. The further
 * a planner sees, the quicker it can be without shaking. */
static const float live_settling_time = 1.55f, lookahead_settling_time = 1.2f;
/* With a map of the subject there is less noise to smooth, so the latter is shorter. */
static const float subject_settling_time = 0.9f;

struct CarvePlanner {
    CarveMode asked_mode, mode; /* the latter is never automatic */
    const CarveDsp *dsp;
    CarveArena arena;

    CarveConfig config;
    CarveShape shape;
    int64_t lookahead;
    CarveCellGeometry geometry;
    CarveCells mask_protection;

    bool has_target; /* from a sampled frame of this shot */
    CarveOutlook outlook;
    CarveSeamOrder order;
    CarveKeptFaces faces;
    CarveVisible visible;
    CarveTarget target;
    bool may_hold;           /* the target was made for faces or text, and may outlast its frame */
    bool has_own_protection; /* the caller's masks or boxes protect something ahead */
    CarveCellFilter compressibility;

    const CarveShotList *shots;
    CarveRecording *recording;
    bool was_composed; /* the last frame */
    CarveReframer reframer;
};

CarvePlanner *carve_planner_new(CarveMode mode, const CarveDsp *dsp, const CarveLog *log)
{
    CarvePlanner *p = calloc(1, sizeof *p);

    if (!p)
        return NULL;
    p->asked_mode = mode;
    p->dsp = dsp;
    p->reframer.composer.log = log;
    p->reframer.composer.slides_bands = true;
    carve_seam_order_reserve(&p->order, &p->arena);
    if (!carve_arena_allocate(&p->arena)) {
        free(p);
        return NULL;
    }
    carve_seam_order_reserve(&p->order, &p->arena);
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
    const CarveMode mode = carve_resolve_mode(p->asked_mode, config);
    const CarveShape shape = carve_shape(config, mode);

    if (mode != p->mode || shape.axis != p->shape.axis ||
        (mode == CARVE_MODE_REFRAME && shape.ratio != p->shape.ratio) ||
        config->format != p->config.format || !carve_same_size(config->in, p->config.in))
        carve_planner_reset(p);
    p->mode = mode;
    p->config = *config;
    p->shape = shape;
    p->lookahead = lookahead;
    p->may_hold = false;
    carve_planner_set_mask(p, (CarvePlane){0}, NULL);
}

void carve_planner_reset(CarvePlanner *p)
{
    p->has_target = p->was_composed = false;
    carve_composer_reset(&p->reframer.composer);
}

void carve_planner_set_plans(CarvePlanner *p, const CarveShotList *shots, CarveRecording *recording)
{
    p->shots = shots;
    p->recording = recording;
}

void carve_planner_set_mask(CarvePlanner *p, CarvePlane mask, const CarveMap *removal)
{
    p->geometry =
        (CarveCellGeometry){p->config.in, p->shape.axis, removal, p->mode == CARVE_MODE_REFRAME};
    p->mask_protection = (CarveCells){0};
    carve_reframer_forget(&p->reframer);
    carve_protect_mask(&p->mask_protection, &p->geometry, mask);
}

static CarveAhead look_ahead(const CarvePlanner *p, const CarveFeatures *const *features, int count)
{
    int n = 1;

    while (n < count && !features[n]->starts_shot &&
           features[n]->time.clock - features[0]->time.clock < p->lookahead)
        n++;
    return (CarveAhead){
        features, n, p->lookahead, !p->lookahead || (n < count && !features[n]->starts_shot),
        n < count && features[n]->starts_shot ? features[n]->time.clock : INT64_MAX};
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

/* Sets the outlook's protection, with a margin around the faces, and `strict` without that. */
static void protect_ahead(CarvePlanner *p, CarveAhead ahead, CarveCells *strict)
{
    protect(strict, p, ahead, ahead.count, CARVE_TRACKS_SEEN);
    p->has_own_protection = carve_floats_mean(carve_cells_plane(strict)) > 0;
    carve_visible_retarget(&p->visible, ahead, &p->geometry, p->shape, strict);
    carve_choose_faces(
        &p->faces, ahead, &p->geometry, strict,
        p->geometry.crops && p->has_own_protection ? 0 : p->shape.ratio * CARVE_CELL_COLUMNS);
    p->outlook.protection = *strict;
    carve_protect_faces_ahead(&p->outlook.protection, &p->geometry, &p->faces, ahead,
                              p->faces.margin);
    carve_protect_faces_ahead(strict, &p->geometry, &p->faces, ahead, 0);
}

/* Sets the outlook and all targets. Returns false if no frame ahead is sampled. */
static bool find_target(CarvePlanner *p, CarveAhead ahead)
{
    CarveOutlook *outlook = &p->outlook;
    const CarveCells *importance = &outlook->layers[CARVE_LAYER_IMPORTANCE];
    CarveCells strict;

    if (!carve_outlook_average(outlook, ahead, p->shape.axis))
        return false;
    protect_ahead(p, ahead, &strict);

    /* The first frame of a live shot shows no motion yet. Unlike a still, it must allow for some.
     */
    const bool starts_live =
        !p->lookahead && p->config.frame_duration && ahead.frames[0]->starts_shot;
    const float speed = starts_live ? INFINITY : outlook->speed;

    CarveTarget fresh = {.text = carve_find_text_cells(ahead, &p->geometry)};
    CarveCells worth = *importance;
    if (ahead.frames[0]->has_subject)
        carve_allot_spare_room(&worth, p->shape.axis, speed);
    carve_find_seam_order(&p->order, p->dsp, &worth, &outlook->protection);
    carve_find_compressibility(&fresh.compressibility, &p->order, p->shape);
    carve_straighten_lines(&fresh.compressibility, outlook);
    if (ahead.frames[0]->has_subject)
        carve_spare_narrow_things(&fresh.compressibility, importance, speed);
    carve_even_out_text(&fresh.compressibility, &fresh.text, &strict, &outlook->protection);
    if (p->faces.n_chosen)
        carve_keep_faces_upright(&fresh.compressibility, &strict, fresh.text.rows);

    const bool may_hold = (fresh.text.has_text || p->faces.n_chosen) && !p->has_own_protection;
    if (!may_hold || !p->may_hold ||
        !carve_can_hold(&p->target, &fresh, &(CarveHoldInput){outlook, &strict, p->shape.ratio}))
        p->target = fresh;
    p->may_hold = may_hold;
    p->compressibility.target = p->target.compressibility;
    if (p->mode == CARVE_MODE_REFRAME)
        carve_spare_subjects(&p->compressibility.target, importance);
    return true;
}

static void start_shot(CarvePlanner *p)
{
    carve_floats_fill(carve_cells_plane(&p->compressibility.target), 1);
    p->faces = (CarveKeptFaces){0};
    p->visible = (CarveVisible){.target = CARVE_WHOLE};
    p->may_hold = false;
}

/* In seconds, and above 0. */
static float settling_time(const CarveOptions *options, float foresight, bool has_subject)
{
    const double smoothing = options->values[CARVE_OPTION_SMOOTHING];

    if (smoothing >= 0)
        return (float)smoothing / CARVE_SECOND + 1e-9f;
    return live_settling_time +
           ((has_subject ? subject_settling_time : lookahead_settling_time) - live_settling_time) *
               foresight;
}

/* Renews and eases the compressibility. Returns the part of the source that is not black bars. */
static CarveWindow follow(CarvePlanner *p, CarveAhead ahead, const CarveOptions *options,
                          bool is_first)
{
    const CarveFeatures *frame = ahead.frames[0];
    const float progress =
        is_first ? INFINITY
                 : carve_step_seconds(frame->time) /
                       settling_time(options, carve_foresight(ahead), frame->has_subject);

    if (is_first) {
        start_shot(p);
        p->has_target = find_target(p, ahead);
        carve_cell_filter_jump(&p->compressibility);
    } else {
        if (frame->is_sampled)
            find_target(p, ahead);
        carve_cell_filter_advance(&p->compressibility, progress);
    }
    carve_ease_faces(&p->faces, progress);
    return carve_visible_advance(&p->visible, progress);
}

/* One pane, which carves the whole source less its black bars. With no strength, the bars are
 * scaled along with the rest. */
static void plan_steady(CarvePlan *plan, const CarveMeshInput *mesh, CarveWindow visible)
{
    plan->panes[0].from[mesh->shape.axis] =
        (CarveWindow){mesh->strength * visible.begin, 1 - mesh->strength * (1 - visible.end)};
    plan->scales_protected = carve_fit_pane(plan->panes, mesh);
}

/* Here the strength limits how far a window widens, so its mesh is always made in full. */
static void plan_composed(CarvePlanner *p, CarvePlan *plan, CarveMeshInput mesh,
                          const CarveReframeInput *input)
{
    const CarveComposition composition = carve_reframe(&p->reframer, input);

    mesh.strength = 1;
    carve_place_panes(plan, &composition, &p->config, mesh, CARVE_COMPOSED_TOLERANCE);
    plan->crops_protected = p->reframer.composer.cameras.spread.crops_guarded;
}

static const CarveShot *given_shot(const CarvePlanner *p, const CarveFeatures *frame)
{
    return p->shots ? carve_shot_at(p->shots, frame->time.timestamp) : NULL;
}

static bool is_composed(const CarvePlanner *p, const CarveShot *given)
{
    return given && (given->n_panes || given->layout) ? !given->n_panes
                                                      : p->mode == CARVE_MODE_REFRAME;
}

/* `is_first` says that the frame has sought its shot's first target. */
static CarveReframeInput reframe_input(const CarvePlanner *p, CarveAhead ahead,
                                       const CarveOptions *options, const CarveShot *given,
                                       bool is_first)
{
    return (CarveReframeInput){
        .config = &p->config,
        .options = options,
        .layout = given && given->layout ? given->layout
                                         : (CarveLayout)options->values[CARVE_OPTION_LAYOUT],
        .ahead = ahead,
        .geometry = &p->geometry,
        .mask_protection = &p->mask_protection,
        .starts = ahead.frames[0]->starts_shot || (is_first && p->has_target) || !p->was_composed,
    };
}

static void record(CarvePlanner *p, const CarveFeatures *frame, const CarveShot *given)
{
    p->was_composed = is_composed(p, given);
    if (p->recording)
        carve_record(p->recording,
                     &(CarveRecordedFrame){frame->time, frame->starts_shot, given,
                                           p->was_composed ? p->reframer.glimpses : NULL,
                                           frame->is_sampled, p->reframer.brief});
}

void carve_planner_record(CarvePlanner *p, const CarveFeatures *const *features, int count,
                          const CarveOptions *options)
{
    const CarveFeatures *frame = features[0];
    const CarveAhead ahead = look_ahead(p, features, count);
    const CarveShot *given = given_shot(p, frame);
    const bool is_first = !p->has_target || frame->starts_shot;

    if (is_first)
        p->has_target = carve_first_sampled(ahead) < ahead.count;
    if (is_composed(p, given)) {
        const CarveReframeInput input = reframe_input(p, ahead, options, given, is_first);
        carve_reframer_glance(&p->reframer, &input);
    }
    record(p, frame, given);
}

void carve_plan(CarvePlanner *p, const CarveFeatures *const *features, int count,
                const CarveOptions *options, CarvePlan *plan)
{
    const CarveFeatures *frame = features[0];
    const CarveAhead ahead = look_ahead(p, features, count);
    const CarveShot *given = given_shot(p, frame);
    const bool is_first = !p->has_target || frame->starts_shot;
    const CarveWindow visible = follow(p, ahead, options, is_first);
    CarveCells protection, compressibility = *carve_filtered_cells(&p->compressibility);
    const CarveMeshInput mesh = {&compressibility, &protection,
                                 carve_length(p->config.in, p->shape.axis), p->shape,
                                 (float)options->values[CARVE_OPTION_STRENGTH]};

    protect(&protection, p, ahead, 1, CARVE_TRACKS_EASED);
    carve_protect_faces(&protection, &compressibility, &p->geometry, &p->faces, ahead);
    carve_plan_uniform(plan, p->config.out, p->shape.axis);
    if (given && given->n_panes) {
        const CarveComposition composition = carve_shot_show(given, frame->time.timestamp);
        carve_place_panes(plan, &composition, &p->config, mesh, CARVE_GIVEN_TOLERANCE);
    } else if (is_composed(p, given)) {
        const CarveReframeInput input = reframe_input(p, ahead, options, given, is_first);
        plan_composed(p, plan, mesh, &input);
    } else {
        plan_steady(plan, &mesh, visible);
    }
    carve_place_backdrop(plan, &p->config, options);
    record(p, frame, given);

    /* These warn of what the caller has protected, so a face that we have found does not set them.
     */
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
