/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/sampling.h"

#include <stdlib.h>

#include "carve/detect/margin_finder.h"

enum {
    TOP = CARVE_N_LEVELS - 1,
    SEARCH_RANGE = 6, /* pixels at the top of the pyramid, between sampled frames */
};

/* The longer comes first. */
enum {
    FLOW_TASK,
    COLOUR_TASK,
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

bool carve_sampling_open(CarveAnalyser *a)
{
    for (int i = 0; i < CARVE_N_CUES; i++) {
        a->cues[i] = calloc(1, cues[i].cue->size);
        if (!a->cues[i])
            return false;
    }
    return true;
}

void carve_sampling_close(CarveAnalyser *a)
{
    for (int i = 0; i < CARVE_N_CUES; i++)
        free(a->cues[i]);
}

void carve_sampling_reserve(CarveAnalyser *a, CarveWorkspace *workspace)
{
    CarveArena *host = &workspace->host;
    const CarveSize luma = carve_plane_size(a->thumbnail.luma.host),
                    colour = carve_plane_size(a->thumbnail.colour.host),
                    grid = carve_grid_size(luma);

    for (int level = 0; level < CARVE_N_LEVELS; level++) {
        const CarveSize size = {luma.width >> level, luma.height >> level};

        a->highpass[0][level] = carve_take_highpass(host, size);
        a->highpass[1][level] = carve_take_highpass(host, size);
        carve_flow_reserve(&a->flows[level], host, &a->dsp, size);
    }
    for (int i = 0; i < 2; i++) {
        a->diffused_colour[i] =
            carve_take_device_plane(&workspace->device, colour, sizeof(CarvePixel));
        a->diffused_luma[i] = carve_take_device_plane(&workspace->device, luma, 1);
    }
    a->denoised_colour = carve_take_plane(host, colour, sizeof(CarvePixel));
    a->denoised_luma = carve_take_plane(host, luma, 1);
    a->grid_colour = carve_take_plane(host, grid, sizeof(CarvePixel));
    a->scratch[FLOW_TASK] = carve_arena_take(host, carve_area(luma), sizeof(int16_t));
    a->scratch[COLOUR_TASK] = carve_take_floats(host, grid).data;
    a->grid.size = grid;
    a->weighted = carve_take_floats(host, grid);
    for (int i = 0; i < CARVE_N_CUES; i++) {
        a->evidence[i] = carve_take_floats(host, grid);
        if (cues[i].cue->reserve)
            cues[i].cue->reserve(a->cues[i], workspace, &a->thumbnail);
    }
}

static void halve_luma(CarvePlane dst, CarvePlane src)
{
    for (int y = 0; y < dst.height; y++) {
        uint8_t *restrict row = carve_row(dst, y);
        for (int x = 0; x < dst.width; x++)
            row[x] = (uint8_t)carve_halve_bytes(src, x, y);
    }
}

void carve_build_pyramid(CarveAnalyser *a, CarvePlane luma)
{
    a->pyramid[0] = luma;
    for (int level = 1; level < CARVE_N_LEVELS; level++)
        halve_luma(a->pyramid[level], a->pyramid[level - 1]);
}

static void halve_colour(CarvePlane dst, CarvePlane src)
{
    for (int y = 0; y < dst.height; y++) {
        uint32_t *restrict row = carve_pixels(dst, y);
        for (int x = 0; x < dst.width; x++)
            row[x] = carve_halve_pixels(src, x, y);
    }
}

/* Returns the plane after the steps of diffusion that the options ask for, in `host` if there are
 * any. */
static CarveMirror denoise(CarveSampling *s, CarveMirror plane, CarvePlane host,
                           const CarveDevicePlane spares[2])
{
    const int n_steps = (int)s->input.options.values[CARVE_OPTION_DENOISE];

    if (!n_steps)
        return plane;
    plane = (CarveMirror){host, carve_diffuse(s->device, plane.device, spares, n_steps)};
    if (!carve_fetch(s->device, plane))
        s->has_failed = true;
    return plane;
}

/* Returns the flow since the last sampled frame, or NULL if there is none to compare with. */
static const CarveFlow *estimate_flow(CarveAnalyser *a)
{
    a->newest = !a->newest;
    for (int level = TOP; level >= 0; level--) {
        CarveFlow *flow = &a->flows[level];

        flow->now = a->highpass[a->newest][level];
        flow->before = a->highpass[!a->newest][level];
        carve_highpass(flow->now, a->pyramid[level], a->scratch[FLOW_TASK]);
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

static float step_seconds(const CarveAnalyser *a)
{
    return (float)a->since_sampled / CARVE_SECOND;
}

static void follow_motion(CarveAnalyser *a)
{
    CarveSampling *s = &a->sampling;

    a->flow = NULL;
    a->camera = (CarveGlobalMotion){{0}};
    if (needs_flow(&s->input)) {
        const CarvePlane luma =
            denoise(s, a->thumbnail.luma, a->denoised_luma, a->diffused_luma).host;

        if (s->has_failed)
            return;
        if (luma.data != a->pyramid[0].data)
            carve_build_pyramid(a, luma);
        a->flow = estimate_flow(a);
    }
    a->has_highpass = needs_flow(&s->input);
    if (!a->flow)
        return;
    a->camera = carve_fit_global_motion(a->flow);
    a->grid.camera_speed =
        carve_largest_shift(&a->camera) / (float)a->flow->now.width / step_seconds(a);
}

/* Measures the cues that need the flow, or else the others. */
static void measure_cues(CarveAnalyser *a, bool with_flow)
{
    const CarveAnalysisInput *input = &a->sampling.input;
    CarveScene scene = {
        .device = a->sampling.device,
        .energy = (CarveEnergy)input->options.values[CARVE_OPTION_ENERGY],
        .colour = a->colour,
        .grid_colour = a->grid_colour,
        .step = step_seconds(a),
        .scratch = a->scratch[COLOUR_TASK],
    };

    if (with_flow) {
        scene.flow = a->flow;
        scene.camera = a->camera;
    }
    for (int i = 0; i < CARVE_N_CUES; i++) {
        const CarveCueOutput output = {a->evidence[i], &a->grid, weight_of(i, &input->options)};

        if (cues[i].cue->needs_flow != with_flow)
            continue;
        carve_floats_fill(output.evidence, 0);
        if (is_measured(i, input))
            cues[i].cue->measure(a->cues[i], &scene, &output);
    }
}

static void study_colour(CarveAnalyser *a)
{
    CarveSampling *s = &a->sampling;

    a->colour = denoise(s, a->thumbnail.colour, a->denoised_colour, a->diffused_colour);
    if (s->has_failed)
        return;
    halve_colour(a->grid_colour, a->colour.host);
    for (CarveLayer layer = 0; layer < CARVE_N_LAYERS; layer++)
        carve_floats_fill(carve_layer(&a->grid, layer), 0);
    measure_cues(a, false);
    if (s->input.finds_margins) {
        carve_find_detail(a->grid.detail, a->thumbnail.luma.host, a->size, a->detections.picture);
        a->grid.flat_share = carve_flat_share(a->thumbnail.luma.host);
    }
}

static void find_importance(CarveAnalyser *a)
{
    const CarveAnalysisInput *input = &a->sampling.input;
    const CarveFloatPlane importance = carve_layer(&a->grid, CARVE_LAYER_IMPORTANCE);

    carve_floats_fill(importance, base_importance);
    carve_floats_fill(a->weighted, 0);
    for (int i = 0; i < CARVE_N_CUES; i++)
        if (is_measured(i, input))
            add_squares(cues[i].weight == CARVE_UNWEIGHTED ? importance : a->weighted,
                        a->evidence[i], cues[i].importance * weight_of(i, &input->options));
    for (int i = 0; i < carve_floats_count(importance); i++)
        importance.data[i] += a->weighted.data[i];
    if (a->detections.n_jobs || a->tracker.tracks.count)
        weigh_detections(a, carve_options_orientation(&input->options));
}

static void run_task(void *context, int task)
{
    CarveAnalyser *a = context;
    CarveSampling *s = &a->sampling;

    (task == FLOW_TASK ? follow_motion : study_colour)(a);
    if (++s->n_ended < CARVE_N_SAMPLING_TASKS || s->has_failed)
        return;
    measure_cues(a, true);
    find_importance(a);
    s->features->grid = a->grid;
}

void carve_sampling_start(CarveAnalyser *a, const CarveAnalysisInput *input,
                          CarveFeatures *features)
{
    CarveDevice *device = a->workspace.owner;
    CarveSampling *s = &a->sampling;

    s->input = *input;
    s->features = features;
    s->device = device->for_tasks ? device->for_tasks : device;
    s->loop = carve_pool_parallel_for(device->pool, CARVE_SAMPLING_LOOP);
    s->n_ended = 0;
    s->has_failed = false;
    a->grid.camera_speed = a->grid.own_speed = 0;
    if (!carve_parallel_start(s->loop, device->for_tasks ? CARVE_N_SAMPLING_TASKS : 1, run_task, a,
                              CARVE_N_SAMPLING_TASKS))
        carve_analyser_finish(a);
}

void carve_analyser_finish(CarveAnalyser *a)
{
    CarveSampling *s = &a->sampling;

    if (!s->features)
        return;
    carve_parallel_await(s->loop, CARVE_N_SAMPLING_TASKS);
    if (s->has_failed) {
        s->features->is_sampled = false;
    } else {
        a->n_sampled = carve_min(a->n_sampled + 1, 2);
        a->since_sampled = 0;
    }
    s->features = NULL;
}
