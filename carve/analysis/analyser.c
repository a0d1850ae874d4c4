/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/analyser.h"

#include "carve/analysis/sampling.h"

enum {
    TOP = CARVE_N_LEVELS - 1,
    GRID_LEVEL = 2,             /* of the pyramid, which has the size of the grid */
    SAMPLE_INTERVAL = 60000000, /* nanoseconds between sampled frames, at least */
};

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveAnalyser *a = self;
    CarveArena *host = &workspace->host;

    carve_thumbnail_reserve(&a->thumbnail, workspace, a->format, carve_thumbnail_size(a->size),
                            true);
    const CarveSize luma = carve_plane_size(a->thumbnail.luma.host);

    for (int level = 1; level < CARVE_N_LEVELS; level++)
        a->pyramid[level] =
            carve_take_plane(host, (CarveSize){luma.width >> level, luma.height >> level}, 1);
    carve_cut_detector_reserve(&a->cut_detector, host, &a->dsp, carve_plane_size(a->pyramid[TOP]));
    carve_detections_reserve(&a->detections, workspace, carve_grid_size(luma));
    carve_sampling_reserve(a, workspace);
}

CarveStatus carve_analyser_configure(CarveAnalyser *a, CarveDevice *device, const CarveDsp *dsp,
                                     const CarveDetectorSet *detectors)
{
    const CarveConfig *config = device->config;

    carve_analyser_reset(a);
    a->dsp = *dsp;
    a->format = config->format;
    a->size = config->in;
    if (!carve_sampling_open(a) ||
        !carve_detections_open(&a->detections, detectors, device, dsp->level))
        return carve_fail(device->log, CARVE_ERROR_MEMORY, "Out of memory.");
    return carve_workspace_allocate(&a->workspace, device, reserve, a);
}

void carve_analyser_release(CarveAnalyser *a)
{
    carve_analyser_finish(a);
    carve_detections_close(&a->detections);
    carve_workspace_free(&a->workspace);
    carve_sampling_close(a);
}

bool carve_analyser_suits(const CarveAnalyser *a, const CarveConfig *config)
{
    return a->workspace.owner && config->format == a->format &&
           carve_same_size(config->in, a->size);
}

void carve_analyser_move(CarveAnalyser *a, CarveDevice *device)
{
    carve_analyser_finish(a);
    carve_detections_move(&a->detections, device);
    carve_workspace_move(&a->workspace, device);
}

void carve_analyser_sample_next(CarveAnalyser *a)
{
    carve_analyser_finish(a);
    a->n_sampled = carve_min(a->n_sampled, 1);
}

void carve_analyser_reset(CarveAnalyser *a)
{
    carve_analyser_finish(a);
    carve_cut_detector_reset(&a->cut_detector);
    carve_detections_reset(&a->detections);
    a->tracker = (CarveTracker){0};
    a->has_highpass = false;
    a->n_sampled = 0;
    a->clock = a->since_sampled = 0;
}

static CarveCutDecision detect_cut(CarveAnalyser *a, const CarveAnalysisInput *input)
{
    if (!carve_thumbnail_make(&a->thumbnail, a->workspace.owner, &input->image))
        return CARVE_BLANK;
    carve_build_pyramid(a, a->thumbnail.luma.host);
    return carve_detect_cut(&a->cut_detector, a->pyramid[TOP], a->thumbnail.colour.host,
                            carve_step_seconds(input->time));
}

static void follow_boxes(CarveAnalyser *a, const CarveAnalysisInput *input, CarveFeatures *features)
{
    const CarveDetectorFrame frame = {
        .image = &input->image,
        .grid_luma = a->pyramid[GRID_LEVEL],
        .flow = a->n_sampled ? a->flow : NULL,
        .camera = a->camera,
        .clock = a->clock,
        .orientation = carve_options_orientation(&input->options),
        .starts_shot = features->starts_shot,
        .is_blank = features->is_blank,
        .has_face = carve_lead_prominence(&a->tracker.tracks) >= CARVE_PROMINENT,
    };
    CarveObservations seen;

    carve_observe_caller(&seen, input->boxes, a->size, frame.orientation);
    if (frame.flow)
        seen.speed = a->grid.camera_speed + a->grid.own_speed;
    carve_detect(&a->detections, &frame, &seen);
    carve_tracker_update(&a->tracker, &seen, a->size, carve_step_seconds(input->time));
    features->tracks = a->tracker.tracks;
    features->has_subject = a->detections.has_subject;
    for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
        features->picture[axis] = a->detections.picture[axis];
}

void carve_analyse(CarveAnalyser *a, const CarveAnalysisInput *input, CarveFeatures *features)
{
    carve_analyser_finish(a);

    const bool could_cut = a->cut_detector.has_last;
    const CarveCutDecision decision = detect_cut(a, input);

    a->clock += input->time.step;
    features->time = input->time;
    features->starts_shot = decision == CARVE_NEW_SHOT;
    features->is_blank = decision == CARVE_BLANK;
    if (features->starts_shot) {
        if (could_cut)
            carve_log(a->workspace.owner->log, CARVE_LOG_INFO, "There is a cut at %.3f s.",
                      (double)input->time.timestamp / CARVE_SECOND);
        carve_tracker_reset(&a->tracker);
        a->has_highpass = false;
        a->n_sampled = 0;
    }
    follow_boxes(a, input, features);

    /* A shot's second frame is sampled too, so that motion counts as soon as it can. */
    a->since_sampled += input->time.step;
    features->is_sampled =
        !features->is_blank && (a->n_sampled < 2 || a->since_sampled >= SAMPLE_INTERVAL);
    if (features->is_sampled)
        carve_sampling_start(a, input, features);
    if (!input->may_linger)
        carve_analyser_finish(a);
}
