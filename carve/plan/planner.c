/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From what is known of the frames ahead to the map of the one that is due. */

#include "carve/modes/state.h"
#include "carve/plan/compressibility.h"
#include "carve/plan/line_constraints.h"
#include "carve/plan/mesh.h"
#include "carve/plan/protection.h"
#include "carve/values/map.h"

/* How many frames, from the oldest on, are in its shot and within the look-ahead. */
static int count_in_sight(CarveSteady *s)
{
    int n = 1;

    while (n < s->context->n_held && !carve_slot_at(s, n)->starts_shot &&
           carve_slot_at(s, n)->clock - carve_slot_at(s, 0)->clock < s->lookahead)
        n++;
    return n;
}

/* Sets the outlook to the mean findings of the keys in sight, if there are any. It is summed as
 * differences from the first, so that equal keys give exactly that. */
static bool look_ahead(CarveSteady *s, int n_frames)
{
    const int n = carve_floats_count(s->outlook);
    float *restrict outlook = s->outlook.data;
    const float *first = NULL;
    float total = 0;

    for (int age = 0; age < n_frames; age++) {
        const CarveSlot *slot = carve_slot_at(s, age);
        if (!slot->is_key)
            continue;

        /* Later keys count for more, which makes up for the smoother's lag. */
        const float part =
            age ? (float)(slot->clock - carve_slot_at(s, 0)->clock) / (float)s->lookahead : 0;
        const float weight = (0.3f + part) * (1 - 0.3f * part * part);
        if (!first) {
            first = slot->findings.data;
            carve_floats_fill(s->outlook, 0);
        }
        for (int i = 0; i < n; i++)
            outlook[i] += weight * (slot->findings.data[i] - first[i]);
        total += weight;
    }
    for (int i = 0; first && i < n; i++)
        outlook[i] = carve_maxf(first[i] + outlook[i] / total, 0);
    return first;
}

/* With `eased`, as they hold the map now; else as they were seen, for the map to aim at. */
static void guard_tracks(CarveSteady *s, CarveCells *guard, const CarveTracker *tracker,
                         int n_frames, bool eased)
{
    const CarveTracker *future = &carve_slot_at(s, n_frames - 1)->tracker;

    for (const CarveTrack *t = tracker->tracks; t < tracker->tracks + tracker->n_tracks; t++) {
        const CarveBox box = s->removes ? carve_map_box(&s->removal, t->box) : t->box;
        const float seen[] = {(float)box.x, (float)box.y, (float)(box.x + box.width),
                              (float)(box.y + box.height)};
        const float grip = eased ? t->grip * t->grip * (3 - 2 * t->grip) : (float)t->counts;

        if (box.width && !carve_is_refuted(t, future))
            carve_guard_box(guard, eased && !s->removes ? t->edges : seen, s->config.in, grip,
                            s->shape.vertical);
    }
}

static bool reframes(const CarveSteady *s)
{
    return s->context->params.mode == CARVE_MODE_REFRAME;
}

/* Sets the smoother's and the operator's targets, if there is anything to go by. */
static bool aim(CarveSteady *s)
{
    const int n_frames = count_in_sight(s);
    CarveCells guard = s->mask_guard, layers[CARVE_N_LAYERS];

    if (!look_ahead(s, n_frames))
        return false;
    for (int age = 0; age < n_frames; age++)
        guard_tracks(s, &guard, &carve_slot_at(s, age)->tracker, n_frames, false);
    for (CarveLayer i = 0; i < CARVE_N_LAYERS; i++)
        carve_cells_from_field(&layers[i], carve_layer(s->outlook, i), s->shape.vertical);

    carve_order_find(&s->order, s->context->dsp, &layers[CARVE_LAYER_IMPORTANCE], &guard);
    carve_slack_from_order(&s->smoother.target, &s->order, s->shape);
    carve_stiffen(&s->smoother.target, &layers[CARVE_LAYER_IMPORTANCE], &layers[CARVE_LAYER_LINES],
                  &layers[CARVE_LAYER_SLANTS], &guard);
    if (reframes(s)) {
        const CarveBrief brief = {&layers[CARVE_LAYER_IMPORTANCE], &guard, s->shape.ratio,
                                  (float)carve_slot_at(s, 0)->controls.strength, n_frames == 1};
        (s->has_slack ? carve_operator_aim : carve_operator_start)(&s->operator, & brief);
        carve_operator_spare(&s->operator, & s->smoother.target);
    }
    return true;
}

/* From 0 to 1, for the usual look-ahead. */
static float sight_of(const CarveSteady *s)
{
    return carve_minf((float)s->lookahead / CARVE_LOOKAHEAD, 1);
}

/* Seconds. The further it sees, the quicker a map can be without shaking. */
static float settling_time(const CarveSteady *s, const CarveControls *controls)
{
    const float blind_settling = 1.55f, sighted_settling = 1.2f;

    if (controls->smoothing >= 0)
        return (float)controls->smoothing / CARVE_SECOND + 1e-9f;
    return blind_settling + (sighted_settling - blind_settling) * sight_of(s);
}

static void update_slack(CarveSteady *s, const CarveSlot *slot)
{
    const float progress = (float)slot->step / CARVE_SECOND / settling_time(s, &slot->controls);

    s->has_slack &= !slot->starts_shot;
    if (s->has_slack) {
        if (slot->is_key)
            aim(s);
        carve_smoother_advance(&s->smoother, progress);
        if (reframes(s))
            carve_operator_advance(&s->operator, progress);
    } else {
        carve_floats_fill(carve_cells_field(&s->smoother.target), 1);
        if (reframes(s))
            carve_operator_start(&s->operator, &(CarveBrief){.ratio = s->shape.ratio});
        s->has_slack = aim(s);
        carve_smoother_jump(&s->smoother);
    }
    s->window = reframes(s) ? carve_operator_window(&s->operator, s->shape.ratio, sight_of(s))
                            : (CarveWindow){0, 1};
}

static void report(const CarveSteady *s)
{
    CarveMap *map = &s->context->map;
    const int length = carve_render_length(&s->render);

    if (s->shape.vertical)
        carve_invert_mesh(map->down, *s->render.map, length, map->out.height);
    else
        carve_invert_mesh(map->across, *s->render.map, length, map->out.width);
    if (s->removes && s->guided.clears_down)
        carve_chain_places(map->down, (const int32_t *)s->removal.down, map->in.height);
    else if (s->removes)
        carve_chain_places(map->across, (const int32_t *)s->removal.across, map->in.width);
}

bool carve_steady_plan(CarveSteady *s)
{
    const CarveSlot *slot = carve_slot_at(s, 0);
    const float strength = reframes(s) ? 1 : (float)slot->controls.strength;
    const int length = carve_render_length(&s->render);
    CarveCells guard = s->mask_guard;

    update_slack(s, slot);
    guard_tracks(s, &guard, &slot->tracker, count_in_sight(s), true);
    carve_uniform_map(&s->context->map, s->config.in, s->config.out);

    const bool shows = s->config.view != CARVE_VIEW_RESULT;
    const bool even =
        shows || strength == 0 || fabs(s->window.end - s->window.begin - s->shape.ratio) < 1e-5;
    if (even)
        carve_uniform_mesh(*s->render.map, length, shows ? (CarveWindow){0, 1} : s->window);
    else
        s->context->map.overflowed = carve_map_from_slack(
            *s->render.map, &(CarveMapping){carve_smoothed(&s->smoother), &guard, length, s->window,
                                            s->shape, strength});
    s->context->map.overflowed |= reframes(s) && s->operator.crops_guard;
    report(s);
    return even;
}
