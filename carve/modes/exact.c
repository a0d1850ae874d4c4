/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode leaves a frame to the back end's fast path, unless something steers it. Then it is
 * guided, when it is due. */

#include "carve/analysis/analyser.h"
#include "carve/exact/general_carver.h"
#include "carve/modes/mode.h"
#include "carve/render/render.h"
#include "carve/values/map.h"

typedef struct Slot {
    bool is_guided;
    CarveImage frame;
    CarveControls controls;
    CarveTracker tracker;
    int64_t step;
} Slot;

typedef struct Exact {
    CarveContext *context;
    CarveTracker tracker;
    bool has_started;

    CarveDevice *device; /* once it is prepared */
    CarveAnalyser analyser;
    CarveGuided guided;
    CarveRender render;
    Slot slots[CARVE_MAX_SLOTS];
} Exact;

static CarveStatus exact_configure(void *self, CarveContext *context)
{
    Exact *e = self;

    e->context = context;
    e->device = NULL;
    e->has_started = false;
    return context->ops->configure(context->backend, &context->n_slots);
}

static void exact_clear(void *self)
{
    carve_analyser_clear(&((Exact *)self)->analyser);
}

static bool is_steered(const Exact *e)
{
    const CarveContext *context = e->context;
    const CarveControls *controls = &context->controls;
    bool has_regions = false;

    for (int i = 0; i < e->tracker.n_tracks; i++)
        has_regions |= e->tracker.tracks[i].counts;
    return has_regions || context->masks[CARVE_MASK_PROTECT].data ||
           context->masks[CARVE_MASK_REMOVE].data ||
           controls->energy != CARVE_ENERGY_DUAL_GRADIENT || controls->denoise > 0 ||
           carve_uses_cues(controls, CARVE_MODE_EXACT);
}

static CarveStatus exact_start(void *self, int index, const CarveFrame *input)
{
    Exact *e = self;
    const CarveContext *context = e->context;
    Slot *slot = &e->slots[index];

    carve_tracker_update(&e->tracker, input, context->config.in,
                         (float)context->step / CARVE_SECOND, !e->has_started);
    e->has_started = true;
    *slot =
        (Slot){is_steered(e), carve_frame_image(input, context->config.format, context->config.in),
               context->controls, e->tracker, context->step};
    return slot->is_guided ? CARVE_OK
                           : context->ops->start(context->backend, index, slot->frame.planes[0]);
}

static void layout(Exact *e, CarveArena *shared)
{
    const CarveConfig *config = &e->context->config;
    const CarveSize largest = {carve_max(config->in.width, config->out.width),
                               carve_max(config->in.height, config->out.height)};

    carve_analyser_layout(&e->analyser, shared, e->context);
    carve_guided_layout(&e->guided, shared, e->context, largest,
                        carve_grid_size(&e->analyser.thumbnail));
    carve_render_layout(&e->render, shared, config, false);
}

static CarveStatus prepare(Exact *e)
{
    CarveDevice *device = e->context->ops->device(e->context->backend);
    CarveArena shared = {0};

    if (!carve_analyser_init(&e->analyser))
        return carve_fail(e->context, CARVE_ERROR_MEMORY, "Out of memory.");
    layout(e, &shared);
    const CarveStatus status = device->ops->prepare(device, &(CarveDevicePlan){1, shared.used});
    if (status != CARVE_OK)
        return status;
    layout(e, &(CarveArena){.block = device->shared});
    carve_analyser_reset(&e->analyser);
    e->device = device;
    return CARVE_OK;
}

static CarveFloatPlane look_for_cues(Exact *e, const Slot *slot, const CarveImage *held)
{
    if (!carve_uses_cues(&slot->controls, CARVE_MODE_EXACT))
        return (CarveFloatPlane){0};
    carve_analyser_see(&e->analyser, e->device, held, &slot->controls, slot->step);
    return e->analyser.n_keys ? e->analyser.cued : (CarveFloatPlane){0};
}

/* Scales away what seams could not do, which is nothing unless protection was in their way. */
static void deliver(Exact *e, const CarveImage *output, const CarveImage *image, int spare)
{
    CarveRender *render = &e->render;

    carve_render_resize(render, carve_plane_size(image->planes[0]));
    const CarveImage between = carve_guided_image(&e->guided, spare, carve_render_between(render));
    carve_uniform_mesh(*render->map, carve_render_length(render), (CarveWindow){0, 1});
    carve_render(render, e->device, output, &between, image, false, true);
}

static void guide(Exact *e, const Slot *slot, const CarveImage *output)
{
    CarveMap *map = &e->context->map;
    const CarveSize in = e->context->config.in, out = e->context->config.out;
    CarveImage image = e->device->ops->hold(e->device, 0, &slot->frame);
    const bool removes = e->context->masks[CARVE_MASK_REMOVE].data;
    int n_passes = 0;

    carve_guided_start(&e->guided, &image, &slot->controls, look_for_cues(e, slot, &image),
                       &slot->tracker);
    carve_uniform_map(map, in, out);
    for (int vertical = 0; vertical < 2; vertical++) {
        const int length = vertical ? out.height : out.width;
        const bool removes_object = removes && vertical == e->guided.clears_down;
        if (length == (vertical ? in.height : in.width) && !removes_object)
            continue;

        carve_guided_face(&e->guided, vertical);
        carve_guided_carve(&e->guided, length, removes_object);
        carve_guided_places(&e->guided, vertical ? map->down : map->across, length);
        image = carve_guided_remap(&e->guided, n_passes++, &image);
        map->overflowed |= e->guided.guide.width != length && e->guided.guide.width > 1;
    }
    deliver(e, output, &image, n_passes % 2);
}

static CarveStatus exact_finish(void *self, int index, const CarveFrame *output)
{
    Exact *e = self;
    const CarveContext *context = e->context;
    const CarveImage image = carve_frame_image(output, context->config.format, context->config.out);

    if (!e->slots[index].is_guided)
        return context->ops->finish(context->backend, index, image.planes[0]);

    CarveStatus status = e->device ? CARVE_OK : prepare(e);
    if (status == CARVE_OK)
        status = e->device->ops->begin(e->device);
    if (status != CARVE_OK)
        return status;
    if (carve_guided_ready(&e->guided, e->device))
        guide(e, &e->slots[index], &image);
    return e->device->ops->end(e->device);
}

static void exact_flush(void *self)
{
    Exact *e = self;

    if (e->context->n_held)
        e->context->ops->abandon(e->context->backend);
    carve_analyser_reset(&e->analyser);
    e->has_started = false;
}

const CarveModeOps carve_exact_mode = {
    .size = sizeof(Exact),
    .configure = exact_configure,
    .start = exact_start,
    .finish = exact_finish,
    .flush = exact_flush,
    .clear = exact_clear,
};
