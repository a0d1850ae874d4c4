/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode. A frame goes to the back end's fast path as soon as it comes, unless a mask, a
 * region, a cue, a detector or another energy steers it. Then it waits until it is due, and goes to
 * the general carver. */

#include "carve/modes/stages.h"
#include "carve/values/map.h"

typedef struct Slot {
    bool is_steered;
    CarveInput input;
    CarveTracks tracks;
} Slot;

typedef struct Exact {
    const CarveStream *stream;
    CarveTracker tracker;
    CarveStages stages; /* configured at the first frame that is steered */
    CarveFeatures features;
    CarvePlan plan;
    Slot slots[CARVE_MAX_SLOTS];
} Exact;

static void exact_clear(void *self)
{
    carve_stages_release(&((Exact *)self)->stages);
}

static CarveStatus exact_configure(void *self, const CarveStream *stream, int *n_slots)
{
    Exact *e = self;

    e->stream = stream;
    exact_clear(e);
    carve_tracker_reset(&e->tracker);
    return stream->ops->fast_path.configure(stream->backend, n_slots);
}

bool carve_settings_steer(const CarveStream *stream, const CarveOptions *options)
{
    const CarveOptions resolved = carve_resolve_options(options, CARVE_MODE_EXACT);
    const CarvePlane *masks = stream->masks.planes;

    return stream->detectors.count || masks[CARVE_MASK_PROTECT].data ||
           masks[CARVE_MASK_REMOVE].data ||
           resolved.values[CARVE_OPTION_ENERGY] != CARVE_ENERGY_DUAL_GRADIENT ||
           resolved.values[CARVE_OPTION_DENOISE] > 0 || carve_uses_cues(&resolved);
}

static bool is_steered(const Exact *e, const CarveOptions *options)
{
    for (int i = 0; i < e->tracker.tracks.count; i++)
        if (carve_blocks_seams(&e->tracker.tracks.items[i]))
            return true;
    return carve_settings_steer(e->stream, options);
}

static CarveStatus exact_start(void *self, int index, const CarveInput *input)
{
    Exact *e = self;
    const CarveStream *stream = e->stream;
    Slot *slot = &e->slots[index];
    CarveObservations seen;

    carve_observe_caller(&seen, input->boxes, stream->config.in,
                         carve_options_orientation(&input->options));
    carve_tracker_update(&e->tracker, &seen, stream->config.in, carve_step_seconds(input->time));
    slot->is_steered = is_steered(e, &input->options);
    if (!slot->is_steered)
        return stream->ops->fast_path.start(stream->backend, index, &input->image);
    slot->input = *input;
    slot->input.boxes = (CarveCallerBoxes){0};
    slot->tracks = e->tracker.tracks;
    return CARVE_OK;
}

static CarveStatus finish_fast(const CarveStream *stream, int index, const CarveImage *output,
                               CarveMap *map)
{
    CarvePlaces *places = NULL;
    const CarveStatus status =
        stream->ops->fast_path.finish(stream->backend, index, output, &places);

    if (status != CARVE_OK)
        return status;
    carve_uniform_map(map, stream->config.in, stream->config.out);
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        if (carve_length(map->out, axis) != carve_length(map->in, axis))
            carve_map_set_places(map, axis, places[axis]);
    return CARVE_OK;
}

static CarveStatus begin_steered(Exact *e)
{
    const CarveConfig *config = &e->stream->config;
    const CarveSize largest = {carve_max(config->in.width, config->out.width),
                               carve_max(config->in.height, config->out.height)};
    CarveStages *stages = &e->stages;
    CarveStatus status =
        stages->device ? CARVE_OK : carve_stages_configure(stages, e->stream, 1, true);

    if (status == CARVE_OK)
        status = carve_general_carver_prepare(&stages->carver, stages->device, largest,
                                              &e->stream->masks);
    return status == CARVE_OK ? stages->device->ops->begin(stages->device) : status;
}

static bool needs_analysis(const Exact *e, const CarveOptions *resolved)
{
    return e->stream->detectors.count || carve_uses_cues(resolved);
}

static CarveStatus finish_steered(Exact *e, Slot *slot, const CarveImage *output, CarveMap *map)
{
    const CarveOptions resolved = carve_resolve_options(&slot->input.options, CARVE_MODE_EXACT);
    const CarveStatus status = begin_steered(e);
    CarveStages *stages = &e->stages;

    if (status != CARVE_OK)
        return status;

    CarveCarverInput input = {carve_import_frame(&stages->store, 0, &slot->input.image), &resolved,
                              &slot->tracks};
    if (needs_analysis(e, &resolved)) {
        carve_stages_analyse(stages, &slot->input, &input.image, 0, &e->features);
        for (int i = 0; i < e->features.tracks.count && slot->tracks.count < CARVE_MAX_TRACKS; i++)
            slot->tracks.items[slot->tracks.count++] = e->features.tracks.items[i];
        input.importance = carve_weighted_importance(carve_partner_analyser(stages->partner));
    }

    /* Scaling makes up for the seams that protection has blocked, which are usually none. */
    const CarveDeviceImage carved = carve_general_resize(&stages->carver, &input, map);
    carve_plan_uniform(&e->plan, e->stream->config.out, CARVE_AXIS_X);
    return carve_stages_finish(stages, &e->plan, output, &carved, false);
}

/* Cues and detectors remember the frames before, so they must see this one too. */
static CarveStatus skip_steered(Exact *e, const Slot *slot)
{
    const CarveOptions resolved = carve_resolve_options(&slot->input.options, CARVE_MODE_EXACT);
    CarveStages *stages = &e->stages;

    if (!needs_analysis(e, &resolved))
        return CARVE_OK;

    const CarveStatus status = begin_steered(e);
    if (status != CARVE_OK)
        return status;

    const CarveDeviceImage image = carve_import_frame(&stages->store, 0, &slot->input.image);
    carve_stages_analyse(stages, &slot->input, &image, 0, &e->features);
    return stages->device->ops->end(stages->device);
}

static CarveStatus exact_finish(void *self, int index, const CarveImage *output,
                                CarveReport *report)
{
    Exact *e = self;

    if (!output)
        return e->slots[index].is_steered
                   ? skip_steered(e, &e->slots[index])
                   : e->stream->ops->fast_path.skip(e->stream->backend, index);

    CarveMap *map = carve_report_whole(report, e->stream->config.out);
    return e->slots[index].is_steered ? finish_steered(e, &e->slots[index], output, map)
                                      : finish_fast(e->stream, index, output, map);
}

static void exact_flush(void *self)
{
    Exact *e = self;

    if (e->stream->n_held)
        e->stream->ops->fast_path.abandon(e->stream->backend);
    carve_stages_reset(&e->stages);
    carve_tracker_reset(&e->tracker);
}

const CarveModeOps carve_exact_mode = {
    .size = sizeof(Exact),
    .configure = exact_configure,
    .start = exact_start,
    .finish = exact_finish,
    .flush = exact_flush,
    .clear = exact_clear,
};
