/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Steady and reframe mode. A frame is analysed as it comes. Once the look-ahead has passed, it is
 * planned from its own features and those of the frames behind it in the queue, and rendered.
 * Analysis rests while the caller's plan leaves nothing to decide. */

#include "carve/modes/stages.h"
#include "carve/plan/demand.h"
#include "carve/values/map.h"
#include "carve/view/viewer.h"

/* If the frame rate is not known, there are enough slots for this step, of 60 frames a second. */
#define SHORTEST_STEP INT64_C(16666667)

typedef struct Slot {
    CarveInput input;
    CarveDeviceImage image; /* the input, on the device */
    bool needs_features;    /* its own, and those of the frames ahead */
    CarveFeatures features;
} Slot;

typedef struct Planned {
    const CarveStream *stream;
    CarveStages stages;
    CarvePlanner *planner;
    CarveDemand demand;
    CarveViewer viewer;
    int64_t lookahead; /* nanoseconds */
    int n_slots;
    CarveWorkspace workspace;
    Slot *slots;
    CarvePlan plan;

    bool has_masks; /* the planner and the carver have read those of `mask_version` */
    unsigned mask_version;
    CarveMap removal; /* what removing an object does to each frame of this shot */
} Planned;

static Slot *slot_at(const Planned *p, int age)
{
    return &p->slots[carve_slot(p->stream, age)];
}

/* Sets the look-ahead, cut short to the frames that can be held, and the slots that it needs. */
static void choose_lookahead(Planned *p)
{
    const CarveConfig *config = &p->stream->config;
    const int64_t step = config->frame_duration ? config->frame_duration : SHORTEST_STEP;
    const size_t affordable =
        CARVE_LOOKAHEAD_MEMORY / carve_image_memory(config->format, config->in);
    const int64_t max_held =
        carve_max((affordable < CARVE_MAX_SLOTS ? (int)affordable : CARVE_MAX_SLOTS) - 1, 0);

    p->lookahead = config->lookahead < 0 ? CARVE_LOOKAHEAD : config->lookahead;
    if (p->lookahead && (p->lookahead - 1) / step >= max_held) {
        p->lookahead = max_held * step;
        carve_log(p->stream->host.log, CARVE_LOG_WARNING,
                  "The look-ahead is cut to %.3f s, since only %d frames can be held.",
                  (double)p->lookahead / CARVE_SECOND, (int)max_held);
    }
    p->n_slots = p->lookahead ? (int)((p->lookahead - 1) / step) + 2 : 1;
}

static void reserve(void *self, CarveWorkspace *workspace)
{
    Planned *p = self;
    p->slots = carve_arena_take(&workspace->host, p->n_slots, sizeof *p->slots);
    carve_demand_reserve(&p->demand, &workspace->host);
}

static CarveStatus planned_configure(void *self, const CarveStream *stream, int *n_slots)
{
    Planned *p = self;
    const CarveHost *host = &stream->host;

    p->stream = stream;
    p->has_masks = false;
    if (!p->planner)
        p->planner = carve_planner_new(host->params.mode, host->dsp, host->log);
    if (!p->planner)
        return carve_fail(host->log, CARVE_ERROR_MEMORY, "Out of memory.");
    choose_lookahead(p);
    carve_planner_configure(p->planner, &stream->config, p->lookahead);
    carve_planner_set_plans(p->planner, &stream->shots, stream->recording);

    const CarveMode mode = carve_resolve_mode(host->params.mode, &stream->config);
    const CarveAxis axis = carve_planner_shape(p->planner).axis;
    p->demand = (CarveDemand){&stream->shots, &stream->config, axis};
    CarveStatus status =
        carve_stages_configure(&p->stages, stream, p->n_slots, carve_may_compose(stream));
    if (status == CARVE_OK)
        status = carve_workspace_allocate(&p->workspace, p->stages.device, reserve, p);
    if (status == CARVE_OK)
        status = carve_viewer_configure(&p->viewer, p->stages.device, mode, axis, p->n_slots);
    if (status == CARVE_OK)
        carve_demand_survey(&p->demand);
    *n_slots = p->n_slots;
    return status;
}

static void planned_flush(void *self)
{
    Planned *p = self;

    carve_stages_reset(&p->stages);
    carve_planner_reset(p->planner);
    p->has_masks = false;
}

static void planned_clear(void *self)
{
    Planned *p = self;

    carve_stages_release(&p->stages);
    carve_viewer_release(&p->viewer);
    carve_workspace_free(&p->workspace);
    carve_planner_free(p->planner);
}

static bool planned_is_due(const void *self)
{
    const Planned *p = self;
    return slot_at(p, p->stream->n_held - 1)->input.time.clock - slot_at(p, 0)->input.time.clock >=
           p->lookahead;
}

static int64_t planned_latency(const void *self)
{
    const Planned *p = self;
    const CarveConfig *config = &p->stream->config;
    const int64_t step = carve_longest_step(config);

    /* At a fixed rate, the frame that ends the look-ahead comes a whole number of steps later. */
    return (config->frame_duration ? (p->lookahead - 1) / step * step : p->lookahead) + step;
}

/* Blank frames that lead up to a new shot count as its first, as far as they are still held. */
static void move_cut_before_blanks(const Planned *p)
{
    for (int age = p->stream->n_held; age > 0; age--) {
        CarveFeatures *frame = &slot_at(p, age)->features, *before = &slot_at(p, age - 1)->features;

        if (!frame->starts_shot || !before->is_blank)
            break;
        frame->starts_shot = false;
        before->starts_shot = true;
    }
}

static bool removes_object(const Planned *p)
{
    return p->stream->masks.planes[CARVE_MASK_REMOVE].data &&
           p->stream->config.view == CARVE_VIEW_RESULT;
}

/* The nanoseconds from a frame until features are needed. Views, the removal of an object and a
 * recording read them whatever the plan says. */
static int64_t time_until_demand(const Planned *p, const CarveInput *input)
{
    if (p->stream->config.view != CARVE_VIEW_RESULT || removes_object(p) || p->stream->recording)
        return 0;
    return carve_time_until_demand(&p->demand, input->time.timestamp);
}

/* Whether a frame that is held looks ahead to the one that comes now. */
static bool is_awaited(const Planned *p)
{
    for (int age = 0; age < p->stream->n_held; age++)
        if (slot_at(p, age)->needs_features)
            return true;
    return false;
}

static CarveStatus planned_start(void *self, int index, const CarveInput *input)
{
    Planned *p = self;
    CarveDevice *device = p->stages.device;
    Slot *slot = &p->slots[index];
    const CarveStatus status = device->ops->begin(device);

    if (status != CARVE_OK)
        return status;
    slot->input = *input;
    slot->image = carve_import_frame(&p->stages.store, index, &input->image);

    const int64_t wait = time_until_demand(p, input);
    slot->needs_features = wait == 0;
    if (wait <= CARVE_WARM_UP || is_awaited(p)) {
        carve_stages_analyse(&p->stages, input, &slot->image,
                             carve_shown_cues(p->stream->config.view), &slot->features);
        move_cut_before_blanks(p);
        carve_viewer_keep_analysis(&p->viewer, index, carve_partner_analyser(p->stages.partner));
    } else {
        carve_stages_reset(&p->stages);
        slot->features = (CarveFeatures){.time = input->time};
    }
    return device->ops->end(device);
}

/* A mesh is too coarse to take an object out, so real seams do that before it. They are found in a
 * shot's first frame, and kept for the rest, so that they hold still. */
static void read_masks(Planned *p, const Slot *slot)
{
    const CarveMasks *masks = &p->stream->masks;
    const bool removes = removes_object(p);

    if (p->has_masks && p->mask_version == masks->version &&
        !(removes && slot->features.starts_shot))
        return;
    if (removes)
        carve_general_find_removal(
            &p->stages.carver,
            &(CarveCarverInput){slot->image, &slot->input.options, &slot->features.tracks},
            &p->removal);
    carve_planner_set_mask(p->planner, masks->planes[CARVE_MASK_PROTECT],
                           removes ? &p->removal : NULL);
    p->mask_version = masks->version;
    p->has_masks = true;
}

static void plan_oldest(Planned *p)
{
    const CarveFeatures *features[CARVE_MAX_SLOTS];
    CarveOptions options = slot_at(p, 0)->input.options;

    /* Of the frame that ends the look-ahead, the planner reads only whether it starts a shot. So
     * its cues can go on being measured while the oldest frame is planned and rendered. */
    if (!p->lookahead || !planned_is_due(p))
        carve_analyser_finish(carve_partner_analyser(p->stages.partner));
    options.values[CARVE_OPTION_POSITION] = p->stream->position;
    for (int age = 0; age < p->stream->n_held; age++)
        features[age] = &slot_at(p, age)->features;
    if (p->stream->is_planning_only)
        carve_planner_record(p->planner, features, p->stream->n_held, &options);
    else
        carve_plan(p->planner, features, p->stream->n_held, &options, &p->plan);
}

/* Returns the view as the source, and changes the plan to scale all of that uniformly. */
static CarveDeviceImage show_view(Planned *p, int index)
{
    const bool crops_protected = p->plan.crops_protected;

    carve_view_planned(&p->viewer, index, &p->slots[index].input.image, p->planner, &p->plan);
    carve_view_detections(&p->viewer, &p->slots[index].features, &p->plan);
    carve_plan_uniform(&p->plan, p->stream->config.out, p->viewer.axis);
    p->plan.crops_protected = crops_protected;
    return carve_import_frame(&p->stages.store, index, &p->viewer.canvas);
}

static CarveStatus planned_finish(void *self, int index, const CarveImage *output,
                                  CarveReport *report)
{
    Planned *p = self;
    const CarveConfig *config = &p->stream->config;
    const Slot *slot = &p->slots[index];
    CarveDevice *device = p->stages.device;
    CarveGeneralCarver *carver = &p->stages.carver;
    CarveDeviceImage source = slot->image;
    CarveStatus status = CARVE_OK;

    if (removes_object(p))
        status = carve_general_carver_prepare(carver, device, config->in, &p->stream->masks);
    if (status == CARVE_OK)
        status = device->ops->begin(device);
    if (status != CARVE_OK)
        return status;

    read_masks(p, slot);
    plan_oldest(p);
    if (p->stream->is_planning_only || !output)
        return device->ops->end(device);
    if (config->view != CARVE_VIEW_RESULT)
        source = show_view(p, index);
    carve_report_plan(report, &p->plan, config->in, config->out);
    if (removes_object(p)) {
        source = carve_general_remove(carver, &source);
        carve_report_prepend(report, carver->removal_axis, &p->removal);
    }
    return carve_stages_finish(&p->stages, &p->plan, output, &source, slot->input.interlaced);
}

const CarveModeOps carve_planned_mode = {
    .size = sizeof(Planned),
    .configure = planned_configure,
    .start = planned_start,
    .finish = planned_finish,
    .flush = planned_flush,
    .clear = planned_clear,
    .is_due = planned_is_due,
    .latency = planned_latency,
};
