/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/analyser.h"

#include <stdlib.h>

#include "carve/plan/shape.h"

enum {
    TOP = CARVE_N_LEVELS - 1,
    USUAL_DENOISE = 2,       /* steps */
    REACH = 6,               /* pixels at the top of the pyramid, between keys */
    KEY_INTERVAL = 60000000, /* nanoseconds, at least */
};

#define ROW(name, ...) {&carve_##name##_cue, __VA_ARGS__},

static const struct {
    const CarveCue *cue;
    size_t control;
    float importance;
    CarveView view;
} cues[] = {CARVE_CUES(ROW)};

static const float least_importance = 0.15f;
/* People frame what matters: the share of its importance that is lost at the very border. */
static const float side_loss = 0.4f, top_loss = 0.6f;
/* When the height is carved, that would cost people their heads. */
static const float carved_top_loss = 0.15f;

static float weight_of(int cue, const CarveControls *controls, CarveMode mode)
{
    const double weight = cues[cue].control == CARVE_NO_WEIGHT
                              ? 1
                              : *(const double *)((const char *)controls + cues[cue].control);
    return weight >= 0 ? (float)weight : (float)(mode != CARVE_MODE_EXACT);
}

bool carve_uses_cues(const CarveControls *controls, CarveMode mode)
{
    for (int i = 0; i < CARVE_N_CUES; i++)
        if (cues[i].control != CARVE_NO_WEIGHT && weight_of(i, controls, mode) > 0)
            return true;
    return false;
}

CarveView carve_cue_view(CarveCueId cue)
{
    return cues[cue].view;
}

static bool is_needed(const CarveAnalyser *a, int cue, const CarveControls *controls)
{
    return weight_of(cue, controls, a->context->params.mode) > 0 ||
           cues[cue].view == a->context->config.view;
}

bool carve_analyser_init(CarveAnalyser *a)
{
    for (int i = 0; i < CARVE_N_CUES; i++) {
        if (!a->cues[i])
            a->cues[i] = calloc(1, cues[i].cue->size);
        if (!a->cues[i])
            return false;
    }
    return true;
}

void carve_analyser_clear(CarveAnalyser *a)
{
    for (int i = 0; i < CARVE_N_CUES; i++)
        free(a->cues[i]);
}

void carve_analyser_layout(CarveAnalyser *a, CarveArena *shared, const CarveContext *context)
{
    carve_thumbnail_layout(&a->thumbnail, shared, context->config.format, context->config.in);
    const CarveSize fine = carve_plane_size(a->thumbnail.luma),
                    grid = carve_grid_size(&a->thumbnail);

    for (int level = 0; level < CARVE_N_LEVELS; level++) {
        const CarveSize size = {fine.width >> level, fine.height >> level};
        a->luma[level] = level ? carve_take_plane(shared, size, 1) : a->thumbnail.luma;
        a->textures[0][level] = carve_take_highpass(shared, size);
        a->textures[1][level] = carve_take_highpass(shared, size);
        carve_flow_layout(&a->flows[level], shared, size);
        a->flows[level].dsp = context->dsp;
    }
    carve_cut_detector_layout(&a->shots, shared, context->dsp, carve_plane_size(a->luma[TOP]));
    a->colours = carve_take_plane(shared, grid, sizeof(CarvePixel));
    a->scratch = carve_arena_take(shared, (size_t)fine.width * fine.height, sizeof(int16_t));
    a->context = context;
    a->findings = carve_take_findings(shared, grid);
    a->cued = carve_take_floats(shared, grid);
    for (int i = 0; i < 2; i++) {
        a->diffused[i] =
            carve_take_plane(shared, carve_plane_size(a->thumbnail.cells), sizeof(CarvePixel));
        a->diffused_luma[i] = carve_take_plane(shared, fine, 1);
    }
    for (int i = 0; i < CARVE_N_CUES; i++) {
        a->evidence[i] = carve_take_floats(shared, grid);
        if (cues[i].cue->layout)
            cues[i].cue->layout(a->cues[i], shared, &a->thumbnail);
    }
}

void carve_analyser_reset(CarveAnalyser *a)
{
    a->shots.has_last = false;
    a->has_textures = false;
    a->n_keys = 0;
    a->since_key = 0;
}

static void halve_luma(CarvePlane dst, CarvePlane src)
{
    for (int y = 0; y < dst.height; y++) {
        uint8_t *restrict row = carve_row(dst, y);
        for (int x = 0; x < dst.width; x++)
            row[x] = (uint8_t)carve_halve_bytes(src, x, y);
    }
}

static void halve_cells(CarvePlane dst, CarvePlane src)
{
    for (int y = 0; y < dst.height; y++) {
        uint32_t *restrict row = carve_pixels(dst, y);
        for (int x = 0; x < dst.width; x++)
            row[x] = carve_halve_pixels(src, x, y);
    }
}

static void build_pyramid(CarveAnalyser *a, CarvePlane luma)
{
    a->luma[0] = luma;
    for (int level = 1; level <= TOP; level++)
        halve_luma(a->luma[level], a->luma[level - 1]);
}

/* Returns the flow since the last key, if that can be known. */
static const CarveFlow *follow(CarveAnalyser *a)
{
    a->turn = !a->turn;
    for (int level = TOP; level >= 0; level--) {
        CarveFlow *flow = &a->flows[level];

        carve_highpass(a->textures[a->turn][level], a->luma[level], a->scratch);
        flow->now = a->textures[a->turn][level];
        flow->before = a->textures[!a->turn][level];
        if (a->has_textures && level == TOP)
            carve_flow_search(flow, REACH);
        else if (a->has_textures)
            carve_flow_refine(flow, flow + 1);
    }
    return a->has_textures ? a->flows : NULL;
}

static void add_squares(CarveFloatPlane sum, CarveFloatPlane evidence, float weight)
{
    for (int i = 0; i < carve_floats_count(sum); i++)
        sum.data[i] += weight * carve_square(evidence.data[i]);
}

static void combine(const CarveAnalyser *a, const CarveControls *controls)
{
    const CarveFloatPlane sum = carve_layer(a->findings, CARVE_LAYER_IMPORTANCE);
    const CarveFloatPlane lines = carve_layer(a->findings, CARVE_LAYER_LINES),
                          slants = carve_layer(a->findings, CARVE_LAYER_SLANTS);
    const CarveMode mode = a->context->params.mode;
    const float loss = carve_shape(&a->context->config, mode).vertical ? carved_top_loss : top_loss;
    const float line_weight = weight_of(CARVE_CUE_line, controls, mode);

    carve_floats_fill(sum, least_importance);
    carve_floats_fill(a->cued, 0);
    for (int i = 0; i < CARVE_N_CUES; i++)
        add_squares(cues[i].control == CARVE_NO_WEIGHT ? sum : a->cued, a->evidence[i],
                    cues[i].importance * weight_of(i, controls, mode));
    for (int y = 0, i = 0; y < sum.height; y++) {
        const float row_share = 1 - loss * carve_square(carve_centred(y, sum.height));
        for (int x = 0; x < sum.width; x++, i++) {
            sum.data[i] = (sum.data[i] + a->cued.data[i]) * row_share *
                          (1 - side_loss * carve_square(carve_centred(x, sum.width)));
            lines.data[i] = line_weight * a->evidence[CARVE_CUE_line].data[i];
            slants.data[i] = line_weight > 0 ? line_weight * slants.data[i] : 0;
        }
    }
}

static bool denoise(CarveAnalyser *a, CarveDevice *device, const CarveControls *controls)
{
    const int n_steps = controls->denoise >= 0                        ? controls->denoise
                        : a->context->params.mode == CARVE_MODE_EXACT ? 0
                                                                      : USUAL_DENOISE;

    a->cells = carve_diffuse(device, a->thumbnail.cells, a->diffused, n_steps);
    if (n_steps && !carve_pull_plane(device, a->cells))
        return false;
    if (!n_steps || !is_needed(a, CARVE_CUE_motion, controls))
        return true;

    const CarvePlane luma = carve_diffuse(device, a->thumbnail.luma, a->diffused_luma, n_steps);
    if (!carve_pull_plane(device, luma))
        return false;
    build_pyramid(a, luma);
    return true;
}

static void study(CarveAnalyser *a, CarveDevice *device, const CarveControls *controls)
{
    const bool follows = is_needed(a, CARVE_CUE_motion, controls);
    CarveScene scene = {
        .device = device,
        .energy = controls->energy,
        .cells = a->cells,
        .colours = a->colours,
        .flow = follows ? follow(a) : NULL,
        .step = (float)a->since_key / CARVE_SECOND,
        .slants = carve_layer(a->findings, CARVE_LAYER_SLANTS),
        .scratch = a->scratch,
    };

    a->has_textures = follows;
    halve_cells(a->colours, a->cells);
    if (scene.flow)
        scene.camera = carve_fit_global_motion(scene.flow);
    for (int i = 0; i < CARVE_N_CUES; i++) {
        carve_floats_fill(a->evidence[i], 0);
        if (is_needed(a, i, controls))
            cues[i].cue->measure(a->cues[i], &scene, a->evidence[i]);
    }
    combine(a, controls);
}

CarveSighting carve_analyser_see(CarveAnalyser *a, CarveDevice *device, const CarveImage *frame,
                                 const CarveControls *controls, int64_t step)
{
    CarveSighting sighting = {CARVE_BLANK, false};

    a->since_key += step;
    if (!carve_thumbnail_make(&a->thumbnail, device, frame))
        return sighting;
    build_pyramid(a, a->thumbnail.luma);
    sighting.verdict =
        carve_detect_cut(&a->shots, a->luma[TOP], a->thumbnail.cells, (float)step / CARVE_SECOND);
    if (sighting.verdict == CARVE_NEW_SHOT) {
        a->has_textures = false;
        a->n_keys = 0;
    }

    /* A shot's second frame is a key too, so that motion counts as soon as it can. */
    sighting.is_key = sighting.verdict != CARVE_BLANK &&
                      (a->n_keys < 2 || a->since_key >= KEY_INTERVAL) &&
                      denoise(a, device, controls);
    if (sighting.is_key) {
        study(a, device, controls);
        a->n_keys = carve_min(a->n_keys + 1, 2);
        a->since_key = 0;
    }
    return sighting;
}
