/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/analyser.h"

#include <stdlib.h>

#include "carve/detect/margin_finder.h"

enum {
    TOP = CARVE_N_LEVELS - 1,
    GRID_LEVEL = 2,             /* of the pyramid, which has the size of the grid */
    SEARCH_RANGE = 6,           /* pixels at the top of the pyramid, between sampled frames */
    SAMPLE_INTERVAL = 60000000, /* nanoseconds between sampled frames, at least */
};

/* The importance of a point for which no cue has any evidence. */
static const float base_importance = 0.15f;

#define ROW(name, ...) {&carve_##name##_cue, __VA_ARGS__},

static const struct {
    const CarveCue *cue;
    CarveOption weight;
    float importance;
} cues[] = {CARVE_CUES(ROW)};

static float weight_of(int cue, const CarveOptions *options)
{
    return cues[cue].weight == CARVE_UNWEIGHTED ? 1 : (float)options->values[cues[cue].weight];
}

bool carve_uses_cues(const CarveOptions *options)
{
    for (int i = 0; i < CARVE_N_CUES; i++)
        if (cues[i].weight != CARVE_UNWEIGHTED && weight_of(i, options) > 0)
            return true;
    return false;
}

bool carve_analyse_alike(const CarveOptions *a, const CarveOptions *b)
{
    static const CarveOption others[] = {CARVE_OPTION_DENOISE, CARVE_OPTION_ENERGY,
                                         CARVE_OPTION_ORIENTATION};

    for (int i = 0; i < CARVE_N_CUES; i++)
        if (weight_of(i, a) != weight_of(i, b))
            return false;
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        if (a->values[others[i]] != b->values[others[i]])
            return false;
    return true;
}

static bool is_measured(int cue, const CarveAnalysisInput *input)
{
    return weight_of(cue, &input->options) > 0 || input->extra_cues >> cue & 1;
}

static bool needs_flow(const CarveAnalysisInput *input)
{
    for (int i = 0; i < CARVE_N_CUES; i++)
        if (cues[i].cue->needs_flow && is_measured(i, input))
            return true;
    return false;
}

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveAnalyser *a = self;
    CarveArena *host = &workspace->host;

    carve_thumbnail_reserve(&a->thumbnail, workspace, a->format, carve_thumbnail_size(a->size),
                            true);
    const CarveSize luma = carve_plane_size(a->thumbnail.luma.host),
                    colour = carve_plane_size(a->thumbnail.colour.host),
                    grid = carve_grid_size(luma);

    for (int level = 0; level < CARVE_N_LEVELS; level++) {
        const CarveSize size = {luma.width >> level, luma.height >> level};
        if (level)
            a->pyramid[level] = carve_take_plane(host, size, 1);
        a->highpass[0][level] = carve_take_highpass(host, size);
        a->highpass[1][level] = carve_take_highpass(host, size);
        carve_flow_reserve(&a->flows[level], host, &a->dsp, size);
    }
    carve_cut_detector_reserve(&a->cut_detector, host, &a->dsp, carve_plane_size(a->pyramid[TOP]));
    for (int i = 0; i < 2; i++) {
        a->diffused_colour[i] =
            carve_take_device_plane(&workspace->device, colour, sizeof(CarvePixel));
        a->diffused_luma[i] = carve_take_device_plane(&workspace->device, luma, 1);
    }
    a->denoised_colour = carve_take_plane(host, colour, sizeof(CarvePixel));
    a->denoised_luma = carve_take_plane(host, luma, 1);
    a->grid_colour = carve_take_plane(host, grid, sizeof(CarvePixel));
    a->scratch = carve_arena_take(host, carve_area(luma), sizeof(int16_t));
    carve_detections_reserve(&a->detections, workspace, grid);
    a->grid.size = grid;
    a->weighted = carve_take_floats(host, grid);
    for (int i = 0; i < CARVE_N_CUES; i++) {
        a->evidence[i] = carve_take_floats(host, grid);
        if (cues[i].cue->reserve)
            cues[i].cue->reserve(a->cues[i], workspace, &a->thumbnail);
    }
}

CarveStatus carve_analyser_configure(CarveAnalyser *a, CarveDevice *device, const CarveDsp *dsp,
                                     const CarveDetectorSet *detectors)
{
    const CarveConfig *config = device->config;

    carve_analyser_reset(a);
    a->dsp = *dsp;
    a->format = config->format;
    a->size = config->in;
    for (int i = 0; i < CARVE_N_CUES; i++) {
        a->cues[i] = calloc(1, cues[i].cue->size);
        if (!a->cues[i])
            return carve_fail(device->log, CARVE_ERROR_MEMORY, "Out of memory.");
    }
    if (!carve_detections_open(&a->detections, detectors, device, dsp->level))
        return carve_fail(device->log, CARVE_ERROR_MEMORY, "Out of memory.");
    return carve_workspace_allocate(&a->workspace, device, reserve, a);
}

void carve_analyser_release(CarveAnalyser *a)
{
    carve_detections_close(&a->detections);
    carve_workspace_free(&a->workspace);
    for (int i = 0; i < CARVE_N_CUES; i++)
        free(a->cues[i]);
}

bool carve_analyser_suits(const CarveAnalyser *a, const CarveConfig *config)
{
    return a->workspace.owner && config->format == a->format &&
           carve_same_size(config->in, a->size);
}

void carve_analyser_move(CarveAnalyser *a, CarveDevice *device)
{
    carve_detections_move(&a->detections, device);
    carve_workspace_move(&a->workspace, device);
}

void carve_analyser_sample_next(CarveAnalyser *a)
{
    a->n_sampled = carve_min(a->n_sampled, 1);
}

void carve_analyser_reset(CarveAnalyser *a)
{
    carve_cut_detector_reset(&a->cut_detector);
    carve_detections_reset(&a->detections);
    a->tracker = (CarveTracker){0};
    a->has_highpass = false;
    a->n_sampled = 0;
    a->clock = a->since_sampled = 0;
}

static void halve_luma(CarvePlane dst, CarvePlane src)
{
    for (int y = 0; y < dst.height; y++) {
        uint8_t *restrict row = carve_row(dst, y);
        for (int x = 0; x < dst.width; x++)
            row[x] = (uint8_t)carve_halve_bytes(src, x, y);
    }
}

static void halve_colour(CarvePlane dst, CarvePlane src)
{
    for (int y = 0; y < dst.height; y++) {
        uint32_t *restrict row = carve_pixels(dst, y);
        for (int x = 0; x < dst.width; x++)
            row[x] = carve_halve_pixels(src, x, y);
    }
}

static void build_pyramid(CarveAnalyser *a, CarvePlane luma)
{
    a->pyramid[0] = luma;
    for (int level = 1; level <= TOP; level++)
        halve_luma(a->pyramid[level], a->pyramid[level - 1]);
}

/* Sets a->colour and, if there is to be a flow, the pyramid. Returns false if the device fails. */
static bool denoise(CarveAnalyser *a, const CarveAnalysisInput *input)
{
    CarveDevice *device = a->workspace.owner;
    const int n_steps = (int)input->options.values[CARVE_OPTION_DENOISE];

    a->colour = a->thumbnail.colour;
    if (!n_steps)
        return true;
    a->colour = (CarveMirror){a->denoised_colour,
                              carve_diffuse(device, a->colour.device, a->diffused_colour, n_steps)};
    if (!needs_flow(input))
        return carve_fetch(device, a->colour);

    const CarveMirror luma = {a->denoised_luma, carve_diffuse(device, a->thumbnail.luma.device,
                                                              a->diffused_luma, n_steps)};
    device->ops->download(device, a->colour);
    if (!carve_fetch(device, luma))
        return false;
    build_pyramid(a, luma.host);
    return true;
}

/* Returns the flow since the last sampled frame, or NULL if there is none to compare with. */
static const CarveFlow *estimate_flow(CarveAnalyser *a)
{
    a->newest = !a->newest;
    for (int level = TOP; level >= 0; level--) {
        CarveFlow *flow = &a->flows[level];

        flow->now = a->highpass[a->newest][level];
        flow->before = a->highpass[!a->newest][level];
        carve_highpass(flow->now, a->pyramid[level], a->scratch);
        if (a->has_highpass && level == TOP)
            carve_flow_search(flow, SEARCH_RANGE);
        else if (a->has_highpass)
            carve_flow_refine(flow, flow + 1);
    }
    return a->has_highpass ? a->flows : NULL;
}

static void add_squares(CarveFloatPlane sum, CarveFloatPlane evidence, float weight)
{
    for (int i = 0; i < carve_floats_count(sum); i++)
        sum.data[i] += weight * carve_square(evidence.data[i]);
}

static void weigh_detections(CarveAnalyser *a, CarveOrientation orientation)
{
    const CarveFloatPlane importance = carve_layer(&a->grid, CARVE_LAYER_IMPORTANCE);

    carve_floats_add(importance, -base_importance);
    carve_weigh_detections(importance, &a->detections, &a->tracker.tracks, orientation);
    carve_floats_add(importance, base_importance);
    carve_weigh_detections(a->weighted, &a->detections, &a->tracker.tracks, orientation);
}

static void measure_cues(CarveAnalyser *a, const CarveAnalysisInput *input)
{
    const CarveFloatPlane importance = carve_layer(&a->grid, CARVE_LAYER_IMPORTANCE);
    CarveScene scene = {
        .device = a->workspace.owner,
        .energy = (CarveEnergy)input->options.values[CARVE_OPTION_ENERGY],
        .colour = a->colour,
        .grid_colour = a->grid_colour,
        .flow = needs_flow(input) ? estimate_flow(a) : NULL,
        .step = (float)a->since_sampled / CARVE_SECOND,
        .scratch = a->scratch,
    };

    a->has_highpass = needs_flow(input);
    halve_colour(a->grid_colour, a->colour.host);
    a->grid.camera_speed = a->grid.own_speed = 0;
    if (scene.flow) {
        scene.camera = carve_fit_global_motion(scene.flow);
        a->grid.camera_speed =
            carve_largest_shift(&scene.camera) / (float)scene.flow->now.width / scene.step;
    }
    a->flow = scene.flow;
    a->camera = scene.camera;

    for (CarveLayer layer = 0; layer < CARVE_N_LAYERS; layer++)
        carve_floats_fill(carve_layer(&a->grid, layer), 0);
    carve_floats_fill(importance, base_importance);
    carve_floats_fill(a->weighted, 0);
    for (int i = 0; i < CARVE_N_CUES; i++) {
        const CarveCueOutput output = {a->evidence[i], &a->grid, weight_of(i, &input->options)};

        carve_floats_fill(output.evidence, 0);
        if (!is_measured(i, input))
            continue;
        cues[i].cue->measure(a->cues[i], &scene, &output);
        add_squares(cues[i].weight == CARVE_UNWEIGHTED ? importance : a->weighted, output.evidence,
                    cues[i].importance * output.weight);
    }
    for (int i = 0; i < carve_floats_count(importance); i++)
        importance.data[i] += a->weighted.data[i];
    if (a->detections.n_jobs || a->tracker.tracks.count)
        weigh_detections(a, carve_options_orientation(&input->options));
}

static CarveCutDecision detect_cut(CarveAnalyser *a, const CarveAnalysisInput *input)
{
    if (!carve_thumbnail_make(&a->thumbnail, a->workspace.owner, &input->image))
        return CARVE_BLANK;
    build_pyramid(a, a->thumbnail.luma.host);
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
    features->is_sampled = !features->is_blank &&
                           (a->n_sampled < 2 || a->since_sampled >= SAMPLE_INTERVAL) &&
                           denoise(a, input);
    if (!features->is_sampled)
        return;
    measure_cues(a, input);
    if (input->finds_margins) {
        carve_find_detail(a->grid.detail, a->thumbnail.luma.host, a->size, a->detections.picture);
        a->grid.flat_share = carve_flat_share(a->thumbnail.luma.host);
    }
    features->grid = a->grid;
    a->n_sampled = carve_min(a->n_sampled + 1, 2);
    a->since_sampled = 0;
}
