/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Steady mode. Frames are analysed as they come, and rendered once the look-ahead has passed:
 *
 *     importance of the keys ahead -> seams -> slack -> smoothed in time -> map -> resampling
 */

#include "carve/modes/mode.h"
#include "carve/modes/state.h"
#include "carve/plan/protection.h"
#include "carve/values/map.h"

#define FASTEST_STEP INT64_C(16666667) /* that slots are kept for, when the rate is not known */

static void steady_flush(void *self)
{
    CarveSteady *s = self;

    carve_analyser_reset(&s->analyser);
    s->has_started = s->has_slack = s->has_masks = false;
}

static void steady_clear(void *self)
{
    CarveSteady *s = self;

    carve_analyser_clear(&s->analyser);

    carve_arena_free(&s->arena);
}

/* Sets the look-ahead, cut short to what can be held, and returns the slots that it needs. */
static int plan_lookahead(CarveSteady *s)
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

static void layout_shared(CarveSteady *s, CarveArena *shared)
{
    carve_analyser_layout(&s->analyser, shared, s->context);
    carve_render_layout(&s->render, shared, &s->config, s->shape.vertical);
    carve_guided_layout(&s->guided, shared, s->context, s->config.in,
                        carve_grid_size(&s->analyser.thumbnail));
}

static void layout_own(CarveSteady *s, int n_slots)
{
    const CarveSize grid = carve_grid_size(&s->analyser.thumbnail), none = {0, 0};

    carve_order_layout(&s->order, &s->arena);
    s->outlook = carve_take_findings(&s->arena, grid);
    for (int i = 0; i < n_slots; i++) {
        s->slots[i].findings = carve_take_findings(&s->arena, grid);
        s->slots[i].overlay = carve_take_plane(&s->arena, carve_steady_slot_overlay(s), 1);
    }
    s->canvas = carve_take_image(&s->arena, s->config.format,
                                 s->config.view == CARVE_VIEW_RESULT ? none : s->config.in,
                                 CARVE_MEMORY_HOST);
    s->overlay = carve_take_plane(&s->arena, carve_steady_due_overlay(s), 1);
}

static CarveStatus steady_configure(void *self, CarveContext *context)
{
    CarveSteady *s = self;
    const CarveConfig *config = &context->config;
    const CarveShape shape = carve_shape(config, context->params.mode);
    CarveDevice *device = context->ops->device(context->backend);
    CarveArena shared = {0};

    if (device != s->device || config->format != s->config.format ||
        !carve_same_size(config->in, s->config.in))
        steady_flush(s);
    if (shape.vertical != s->shape.vertical ||
        (context->params.mode == CARVE_MODE_REFRAME && shape.ratio != s->shape.ratio))
        s->has_slack = false;
    s->has_masks = false;
    s->context = context;
    s->config = *config;
    s->shape = shape;
    s->device = NULL;
    if (!carve_analyser_init(&s->analyser))
        return carve_fail(context, CARVE_ERROR_MEMORY, "Out of memory.");

    const int n_slots = plan_lookahead(s);
    layout_shared(s, &shared);
    const CarveStatus status = device->ops->prepare(
        device, &(CarveDevicePlan){n_slots, shared.used, carve_render_between(&s->render)});
    if (status != CARVE_OK)
        return status;
    layout_shared(s, &(CarveArena){.block = device->shared});
    if (device->is_fresh)
        steady_flush(s);

    carve_arena_free(&s->arena);
    layout_own(s, n_slots);
    if (!carve_arena_allocate(&s->arena))
        return carve_fail_for_memory(context, s->arena.used);
    layout_own(s, n_slots);
    /* The next frame has a map of its own, even if the last one's no longer fits. */
    carve_analyser_want_key(&s->analyser);
    s->device = device;
    context->n_slots = n_slots;
    return CARVE_OK;
}

static bool steady_is_due(const void *self)
{
    const CarveSteady *s = self;
    return s->context->clock - s->slots[s->context->oldest].clock >= s->lookahead;
}

static int64_t steady_latency(const void *self)
{
    const CarveSteady *s = self;
    const int64_t step = carve_longest_step(&s->config);

    /* At a fixed rate, the frame that ends the look-ahead comes a whole number of steps later. */
    return (s->config.frame_duration ? (s->lookahead - 1) / step * step : s->lookahead) + step;
}

/* Blind frames that lead up to a new shot are taken as its first, as far as they are still held. */
static void start_shot(CarveSteady *s)
{
    int age = s->context->n_held;

    while (age > 0 && carve_slot_at(s, age - 1)->is_blind)
        age--;
    carve_slot_at(s, age)->starts_shot = true;
}

static CarveStatus steady_start(void *self, int index, const CarveFrame *input)
{
    CarveSteady *s = self;
    CarveDevice *device = s->device;
    CarveSlot *slot = &s->slots[index];
    const CarveStatus status = device->ops->begin(device);

    if (status != CARVE_OK)
        return status;
    slot->frame = carve_frame_image(input, s->config.format, s->config.in);
    slot->held = device->ops->hold(device, index, &slot->frame);
    slot->interlaced = input->interlaced;
    slot->controls = s->context->controls;
    slot->step = s->context->step;
    slot->clock = s->context->clock;

    const CarveSighting sighting =
        carve_analyser_see(&s->analyser, device, &slot->held, &slot->controls, slot->step);
    slot->starts_shot = false;
    slot->is_key = sighting.is_key;
    slot->is_blind = sighting.verdict == CARVE_BLANK;
    if (sighting.verdict == CARVE_NEW_SHOT)
        start_shot(s);
    if (slot->is_key)
        carve_floats_copy(slot->findings, s->analyser.findings);
    carve_tracker_update(&s->tracker, input, s->config.in, (float)slot->step / CARVE_SECOND,
                         !s->has_started || sighting.verdict == CARVE_NEW_SHOT);
    slot->tracker = s->tracker;
    s->has_started = true;
    carve_steady_note_view(s, slot);
    return device->ops->end(device);
}

static bool asks_removal(const CarveSteady *s)
{
    return s->context->masks[CARVE_MASK_REMOVE].data && s->config.view == CARVE_VIEW_RESULT;
}

/* A map is too coarse to take something out. Guided seams do that, and as many are put back. They
 * are found in a shot's first frame, and kept for the rest, so that they hold still. */
static void plan_removal(CarveSteady *s, const CarveSlot *slot)
{
    CarveGuided *guided = &s->guided;
    const CarveSize in = s->config.in;

    carve_guided_start(guided, &slot->held, &slot->controls, (CarveFloatPlane){0}, &slot->tracker);

    const int length = guided->clears_down ? in.height : in.width;
    carve_guided_face(guided, guided->clears_down);
    carve_guided_carve(guided, length, true);
    carve_guided_stretch(guided, length);
    carve_uniform_map(&s->removal, in, in);
    carve_guided_places(guided, guided->clears_down ? s->removal.down : s->removal.across, length);
}

static void read_masks(CarveSteady *s, const CarveSlot *slot)
{
    if (s->has_masks && s->mask_version == s->context->mask_version &&
        !(s->removes && slot->starts_shot))
        return;
    s->removes = asks_removal(s);
    if (s->removes)
        plan_removal(s, slot);
    s->mask_guard = (CarveCells){0};
    carve_guard_mask(&s->mask_guard, s->context->masks[CARVE_MASK_PROTECT],
                     s->removes ? &s->removal : NULL, s->shape.vertical);
    s->mask_version = s->context->mask_version;
    s->has_masks = true;
}

static void render(CarveSteady *s, int index, const CarveImage *output)
{
    const CarveSlot *slot = &s->slots[index];
    CarveImage source = slot->held;

    read_masks(s, slot);
    const bool even = carve_steady_plan(s);
    if (s->removes)
        source = carve_guided_remap(&s->guided, 0, &source);
    if (s->config.view != CARVE_VIEW_RESULT) {
        carve_steady_show(s);
        source = s->device->ops->hold(s->device, index, &s->canvas);
    }
    carve_render(&s->render, s->device, output, &s->device->between, &source, slot->interlaced,
                 even);
}

static CarveStatus steady_finish(void *self, int index, const CarveFrame *output)
{
    CarveSteady *s = self;
    const CarveImage image = carve_frame_image(output, s->config.format, s->config.out);
    const bool is_guided = asks_removal(s) || carve_steady_shows_guide(s);
    const CarveStatus status = s->device->ops->begin(s->device);

    if (status != CARVE_OK)
        return status;
    if (!is_guided || carve_guided_ready(&s->guided, s->device))
        render(s, index, &image);
    return s->device->ops->end(s->device);
}

const CarveModeOps carve_steady_mode = {
    .size = sizeof(CarveSteady),
    .configure = steady_configure,
    .start = steady_start,
    .finish = steady_finish,
    .flush = steady_flush,
    .is_due = steady_is_due,
    .latency = steady_latency,
    .clear = steady_clear,
};
