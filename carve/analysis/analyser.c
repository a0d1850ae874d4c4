/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/analyser.h"

#include <stdlib.h>

enum {
    TOP = CARVE_N_LEVELS - 1,
    REACH = 6,               /* pixels at the top of the pyramid, between keys */
    KEY_INTERVAL = 60000000, /* nanoseconds, at least */
};

static const struct {
    const CarveCue *cue;
    float weight;
} cues[CARVE_N_CUES] = {
    [CARVE_CUE_EDGES] = {&carve_edge_cue, 0.4f},
    [CARVE_CUE_SALIENCY] = {&carve_saliency_cue, 2},
    [CARVE_CUE_MOTION] = {&carve_motion_cue, 8},
};

static const float least_importance = 0.15f;
/* People frame what matters: the share of its importance that is lost at the very border. */
static const float side_loss = 0.4f, top_loss = 0.6f;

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
        a->textures[0][level] = carve_take_texture(shared, size);
        a->textures[1][level] = carve_take_texture(shared, size);
        carve_flow_layout(&a->flows[level], shared, size);
        a->flows[level].kernels = context->kernels;
    }
    carve_shots_layout(&a->shots, shared, context->kernels, carve_plane_size(a->luma[TOP]));
    a->colours = carve_take_plane(shared, grid, sizeof(CarvePixel));
    a->scratch = carve_arena_take(shared, (size_t)fine.width * fine.height, sizeof(int16_t));
    a->importance = carve_take_field(shared, grid);
    for (int i = 0; i < CARVE_N_CUES; i++) {
        a->evidence[i] = carve_take_field(shared, grid);
        if (cues[i].cue->layout)
            cues[i].cue->layout(a->cues[i], shared, &a->thumbnail);
    }
}

void carve_analyser_reset(CarveAnalyser *a)
{
    a->shots.has_last = false;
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

/* Returns the flow since the last key, if the shot has had one. */
static const CarveFlow *follow(CarveAnalyser *a)
{
    a->turn = !a->turn;
    for (int level = TOP; level >= 0; level--) {
        CarveFlow *flow = &a->flows[level];

        carve_texture_make(a->textures[a->turn][level], a->luma[level], a->scratch);
        flow->now = a->textures[a->turn][level];
        flow->before = a->textures[!a->turn][level];
        if (a->n_keys && level == TOP)
            carve_flow_search(flow, REACH);
        else if (a->n_keys)
            carve_flow_refine(flow, flow + 1);
    }
    return a->n_keys ? a->flows : NULL;
}

static void combine(const CarveAnalyser *a)
{
    const CarveField sum = a->importance;

    carve_field_fill(sum, least_importance);
    for (int cue = 0; cue < CARVE_N_CUES; cue++)
        for (int i = 0; i < carve_field_count(sum); i++)
            sum.data[i] += cues[cue].weight * carve_square(a->evidence[cue].data[i]);
    for (int y = 0; y < sum.height; y++)
        for (int x = 0; x < sum.width; x++)
            carve_field_row(sum, y)[x] *=
                (1 - side_loss * carve_square(carve_centred(x, sum.width))) *
                (1 - top_loss * carve_square(carve_centred(y, sum.height)));
}

static void study(CarveAnalyser *a, CarveWide *wide)
{
    CarveScene scene = {
        .wide = wide,
        .thumbnail = &a->thumbnail,
        .colours = a->colours,
        .flow = follow(a),
        .step = (float)a->since_key / CARVE_SECOND,
        .scratch = a->scratch,
    };

    halve_cells(a->colours, a->thumbnail.cells);
    if (scene.flow)
        scene.camera = carve_camera_fit(scene.flow);
    for (int i = 0; i < CARVE_N_CUES; i++)
        cues[i].cue->measure(a->cues[i], &scene, a->evidence[i]);
    combine(a);
}

CarveSighting carve_analyser_see(CarveAnalyser *a, CarveWide *wide, const CarveImage *frame,
                                 int64_t step)
{
    CarveSighting sighting = {CARVE_BLIND, false};

    a->since_key += step;
    if (!carve_thumbnail_make(&a->thumbnail, wide, frame))
        return sighting;
    for (int level = 1; level <= TOP; level++)
        halve_luma(a->luma[level], a->luma[level - 1]);

    sighting.verdict =
        carve_shots_judge(&a->shots, a->luma[TOP], a->thumbnail.cells, (float)step / CARVE_SECOND);
    if (sighting.verdict == CARVE_NEW_SHOT)
        a->n_keys = 0;

    /* A shot's second frame is a key too, so that motion counts as soon as it can. */
    sighting.is_key =
        sighting.verdict != CARVE_BLIND && (a->n_keys < 2 || a->since_key >= KEY_INTERVAL);
    if (sighting.is_key) {
        study(a, wide);
        a->n_keys = carve_min(a->n_keys + 1, 2);
        a->since_key = 0;
    }
    return sighting;
}
