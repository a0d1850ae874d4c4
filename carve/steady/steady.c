/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Steady mode. Frames are analysed as they come, and rendered once the look-ahead has passed:
 *
 *     importance of the keys ahead -> seams -> slack -> smoothed in time -> map -> resampling
 */

#include <stdlib.h>
#include <string.h>

#include "carve/analysis/analyser.h"
#include "carve/mode.h"
#include "carve/steady/exact_view.h"
#include "carve/steady/map.h"
#include "carve/steady/render.h"
#include "carve/steady/smoother.h"
#include "carve/steady/view.h"

#define LONGEST_STEP INT64_C(10000000000) /* nanoseconds; all is settled by then */
#define FASTEST_STEP INT64_C(16666667)    /* that slots are kept for, when the rate is not known */

typedef struct Slot {
    CarveImage frame, held;
    bool interlaced;
    CarveControls controls;
    int64_t clock, step; /* nanoseconds: since the start, and since the frame before */
    bool starts_shot, is_key, is_blind;
    CarveField importance; /* of a key */
    CarvePlane overlay;    /* for a view of the analysis */
} Slot;

typedef struct Steady {
    CarveContext *context;
    CarveWide *wide;
    CarveConfig config; /* for which things are laid out */
    CarveShape shape;
    int64_t lookahead;

    CarveAnalyser analyser;
    CarveRender render;
    CarveSeamPlane *seams; /* shared */
    CarveSmoother smoother;
    bool has_seams, has_slack; /* of this shot */

    bool has_started;
    int64_t clock, last_time;

    CarveArena arena;
    CarveField outlook;
    CarveImage canvas;  /* for a view */
    CarvePlane overlay; /* for one of the seams' plane */
    CarveExactView exact_view;
    Slot slots[CARVE_MAX_SLOTS];
} Steady;

static void steady_flush(void *self)
{
    Steady *s = self;

    carve_analyser_reset(&s->analyser);
    s->has_started = s->has_seams = s->has_slack = false;
}

static void steady_clear(void *self)
{
    Steady *s = self;

    carve_analyser_clear(&s->analyser);
    carve_team_free(s->exact_view.team);
    carve_arena_free(&s->arena);
}

/* Sets the look-ahead, cut short to what can be held, and returns the slots that it needs. */
static int plan_lookahead(Steady *s)
{
    const CarveConfig *config = &s->config;
    const int64_t step = config->frame_duration ? config->frame_duration : FASTEST_STEP;
    const size_t affordable =
        CARVE_LOOKAHEAD_MEMORY / carve_image_memory(config->format, config->in);
    const int64_t longest =
        (affordable < CARVE_MAX_SLOTS ? (int64_t)affordable : CARVE_MAX_SLOTS) - 1;

    s->lookahead = config->lookahead < 0 ? CARVE_LOOKAHEAD : config->lookahead;
    if (s->context->params.mode == CARVE_MODE_EXACT || longest < 1)
        s->lookahead = 0;
    if (s->lookahead && (s->lookahead - 1) / step >= longest)
        s->lookahead = longest * step;
    return s->lookahead ? (int)((s->lookahead - 1) / step) + 2 : 1;
}

static void layout_shared(Steady *s, CarveArena *shared)
{
    carve_analyser_layout(&s->analyser, shared, s->context);
    carve_render_layout(&s->render, shared, &s->config, s->shape.vertical);
    s->seams = carve_arena_take(shared, 1, sizeof *s->seams);
}

static bool shows_seam_plane(const Steady *s)
{
    return s->config.view == CARVE_VIEW_COST || s->config.view == CARVE_VIEW_SEAMS;
}

static void layout_own(Steady *s, int n_slots)
{
    const CarveSize grid = carve_grid_size(&s->analyser.thumbnail), none = {0, 0};
    const bool shows = s->config.view != CARVE_VIEW_RESULT,
               is_exact = carve_is_exact_view(s->context);

    s->outlook = carve_take_field(&s->arena, grid);
    for (int i = 0; i < n_slots; i++) {
        s->slots[i].importance = carve_take_field(&s->arena, grid);
        s->slots[i].overlay = carve_take_plane(&s->arena, shows ? grid : none, 1);
    }
    s->canvas = carve_take_image(&s->arena, s->config.format, shows ? s->config.in : none,
                                 CARVE_MEMORY_HOST);
    s->overlay = carve_take_plane(
        &s->arena, is_exact ? s->config.in : carve_view_map_size(s->shape.vertical), 1);
    if (is_exact)
        carve_exact_view_layout(&s->exact_view, &s->arena, &s->config);
}

static CarveStatus steady_configure(void *self, CarveContext *context)
{
    Steady *s = self;
    const CarveConfig *config = &context->config;
    const CarveShape shape = carve_shape(config);
    CarveWide *wide = context->ops->wide(context->backend);
    CarveArena shared = {0};

    if (wide != s->wide || config->format != s->config.format ||
        !carve_same_size(config->in, s->config.in))
        steady_flush(s);
    if (shape.vertical != s->shape.vertical)
        s->has_seams = s->has_slack = false;
    s->context = context;
    s->config = *config;
    s->shape = shape;
    s->wide = NULL;
    if (carve_is_exact_view(context) && !s->exact_view.team)
        s->exact_view.team = carve_team_new(1);
    if (!carve_analyser_init(&s->analyser) || (carve_is_exact_view(context) && !s->exact_view.team))
        return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");

    const int n_slots = plan_lookahead(s);
    layout_shared(s, &shared);
    const CarveStatus status = wide->ops->prepare(
        wide, &(CarveWidePlan){n_slots, shared.used, carve_render_between(&s->render)});
    if (status != CARVE_OK)
        return status;
    layout_shared(s, &(CarveArena){.block = wide->shared});
    if (wide->is_fresh)
        steady_flush(s);

    carve_arena_free(&s->arena);
    layout_own(s, n_slots);
    if (!carve_arena_allocate(&s->arena))
        return carve_fail_for_memory(context, s->arena.used);
    layout_own(s, n_slots);
    /* The next frame has a map of its own, even if the last one's no longer fits. */
    carve_analyser_want_key(&s->analyser);
    s->wide = wide;
    context->n_slots = n_slots;
    return CARVE_OK;
}

static Slot *slot_at(Steady *s, int age)
{
    return &s->slots[carve_slot(s->context, age)];
}

static bool steady_is_due(const void *self)
{
    const Steady *s = self;
    return s->clock - s->slots[s->context->oldest].clock >= s->lookahead;
}

static int64_t steady_latency(const void *self)
{
    const Steady *s = self;
    const int64_t step = carve_frame_duration(&s->config);
    return ((s->lookahead - 1) / step + 1) * step;
}

/* Time only goes forward here, even when a stream is played in reverse. */
static int64_t tick(Steady *s, int64_t time)
{
    const bool is_known = s->has_started && time >= 0 && s->last_time >= 0 && time != s->last_time;
    int64_t step = is_known ? llabs(time - s->last_time) : carve_frame_duration(&s->config);

    step = step < LONGEST_STEP ? step : LONGEST_STEP;
    s->has_started = true;
    s->last_time = time;
    s->clock += step;
    return step;
}

/* Blind frames that lead up to a new shot are taken as its first, as far as they are still held. */
static void start_shot(Steady *s)
{
    int age = s->context->n_held;

    while (age > 0 && slot_at(s, age - 1)->is_blind)
        age--;
    slot_at(s, age)->starts_shot = true;
}

static void note_view(const Steady *s, const Slot *slot)
{
    const CarveAnalyser *analyser = &s->analyser;

    if (!analyser->n_keys)
        memset(slot->overlay.data, 0, slot->overlay.stride * slot->overlay.height);
    else if (s->config.view == CARVE_VIEW_IMPORTANCE)
        carve_view_field(slot->overlay, analyser->importance,
                         1.5f * carve_field_height(analyser->importance));
    else
        carve_view_field(slot->overlay,
                         analyser->evidence[s->config.view == CARVE_VIEW_MOTION ? CARVE_CUE_MOTION
                                                                                : CARVE_CUE_EDGES],
                         1);
}

static CarveStatus steady_start(void *self, int index, const CarveFrame *input)
{
    Steady *s = self;
    CarveWide *wide = s->wide;
    Slot *slot = &s->slots[index];
    const CarveStatus status = wide->ops->begin(wide);

    if (status != CARVE_OK)
        return status;
    slot->frame = carve_frame_image(input, s->config.format, s->config.in);
    slot->held = wide->ops->hold(wide, index, &slot->frame);
    slot->interlaced = input->interlaced;
    slot->controls = s->context->controls;
    slot->step = tick(s, input->time);
    slot->clock = s->clock;

    const CarveSighting sighting = carve_analyser_see(&s->analyser, wide, &slot->held, slot->step);
    slot->starts_shot = false;
    slot->is_key = sighting.is_key;
    slot->is_blind = sighting.verdict == CARVE_BLIND;
    if (sighting.verdict == CARVE_NEW_SHOT)
        start_shot(s);
    if (slot->is_key)
        carve_field_copy(slot->importance, s->analyser.importance);
    if (s->config.view != CARVE_VIEW_RESULT)
        note_view(s, slot);
    return wide->ops->end(wide);
}

/* Sets the outlook to the mean importance of the shot's keys from the oldest frame on, if it has
 * any. It is summed as differences from the first, so that equal keys give exactly that. */
static bool look_ahead(Steady *s)
{
    const int n = carve_field_count(s->outlook);
    float *restrict outlook = s->outlook.data;
    const float *first = NULL;
    float total = 0;

    for (int age = 0; age < s->context->n_held; age++) {
        const Slot *slot = slot_at(s, age);
        const int64_t ahead = slot->clock - slot_at(s, 0)->clock;
        if (age && (slot->starts_shot || ahead >= s->lookahead))
            break;
        if (!slot->is_key)
            continue;

        const float part = ahead ? (float)ahead / (float)s->lookahead : 0;
        /* Later keys count for more, which makes up for the smoother's lag. */
        const float weight = (0.3f + part) * (1 - 0.3f * part * part);
        if (!first) {
            first = slot->importance.data;
            carve_field_fill(s->outlook, 0);
        }
        for (int i = 0; i < n; i++)
            outlook[i] += weight * (slot->importance.data[i] - first[i]);
        total += weight;
    }
    for (int i = 0; first && i < n; i++)
        outlook[i] = first[i] + outlook[i] / total;
    return first;
}

/* Seconds. The further it sees, the quicker a map can be without shaking. */
static float settling_time(const Steady *s, const CarveControls *controls)
{
    const float blind_settling = 1.45f, sighted_settling = 1.2f;
    const float sight = carve_minf((float)s->lookahead / CARVE_LOOKAHEAD, 1);
    if (controls->smoothing >= 0)
        return (float)controls->smoothing / CARVE_SECOND;
    return blind_settling + (sighted_settling - blind_settling) * sight;
}

static void update_slack(Steady *s, const Slot *slot)
{
    if (slot->starts_shot)
        s->has_seams = s->has_slack = false;
    if ((slot->is_key || !s->has_slack) && look_ahead(s)) {
        carve_slack_energies(s->seams, s->outlook, s->shape.vertical);
        s->has_seams = s->wide->ops->find_seams(s->wide, s->seams);
        if (s->has_seams)
            carve_slack_from_seams(&s->smoother.target, s->seams, s->shape.ratio);
    }
    if (s->has_slack)
        carve_smoother_advance(&s->smoother, (float)slot->step / CARVE_SECOND /
                                                 (settling_time(s, &slot->controls) + 1e-9f));
    else if (s->has_seams)
        carve_smoother_jump(&s->smoother);
    s->has_slack = s->has_seams;
}

static CarvePlane overlay_of(Steady *s, const Slot *slot)
{
    if (carve_is_exact_view(s->context))
        carve_exact_view(&s->exact_view, s->context, s->overlay, slot->frame.planes[0]);
    else if (!shows_seam_plane(s))
        return slot->overlay;
    else if (!s->has_seams)
        memset(s->overlay.data, 0, s->overlay.stride * s->overlay.height);
    else if (s->config.view == CARVE_VIEW_COST)
        carve_view_cost(s->overlay, s->seams, s->shape.vertical);
    else
        carve_view_seams(s->overlay, s->seams, s->shape);
    return s->overlay;
}

static CarveStatus steady_finish(void *self, int index, const CarveFrame *output)
{
    Steady *s = self;
    CarveWide *wide = s->wide;
    Slot *slot = &s->slots[index];
    const CarveImage image = carve_frame_image(output, s->config.format, s->config.out);
    const bool shows = s->config.view != CARVE_VIEW_RESULT;
    CarveStatus status = wide->ops->begin(wide);

    if (status != CARVE_OK)
        return status;
    update_slack(s, slot);
    if (shows) {
        carve_view_paint(&s->canvas, &slot->frame, &s->config, overlay_of(s, slot));
        slot->held = wide->ops->hold(wide, index, &s->canvas);
    }

    const bool even = shows || !s->has_slack || slot->controls.strength == 0 || s->shape.ratio == 1;
    if (even)
        carve_map_even(*s->render.map, carve_render_length(&s->render));
    else
        carve_map_from_slack(*s->render.map, carve_render_length(&s->render),
                             carve_smoothed(&s->smoother), s->shape.ratio,
                             (float)slot->controls.strength);
    carve_render(&s->render, wide, &image, &slot->held, slot->interlaced, even);
    status = wide->ops->end(wide);
    return status == CARVE_OK && s->context->interrupted ? CARVE_INTERRUPTED : status;
}

const CarveModeOps carve_steady_mode = {
    .size = sizeof(Steady),
    .configure = steady_configure,
    .start = steady_start,
    .finish = steady_finish,
    .flush = steady_flush,
    .is_due = steady_is_due,
    .latency = steady_latency,
    .clear = steady_clear,
};
