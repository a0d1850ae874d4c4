/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What was not there before: it finds someone who has walked in, also once they stand still. */

#include "carve/analysis/cues/background.h"

#include <string.h>

#include "carve/analysis/cues/cue.h"

/* Seconds. What stands still joins the background in a fifth of the model's memory. */
static const float memory = 100;
static const float lighting_time = 2; /* in which a component follows its matches */

static const float most_drift = 1.2f; /* thumbnail pixels that the camera may stray */
static const float most_foreground =
    0.45f; /* of the picture; more means that the light has changed */

void carve_background_layout(CarveBackground *model, CarveArena *shared, CarveSize cells)
{
    model->foreground = carve_take_plane(shared, cells, 1);
    model->verdicts = carve_take_plane(shared, cells, sizeof(uint32_t));
    model->patch =
        carve_arena_take(shared, (size_t)cells.width * cells.height, sizeof *model->patch);
    model->state = carve_take_plane(
        shared, (CarveSize){cells.width, cells.height * CARVE_N_GAUSSIANS * CARVE_N_MEMBERS},
        sizeof(int32_t));
}

void carve_background_start(CarveBackground *model, CarveDevice *device, CarvePlane cells)
{
    device->ops->op(device, CARVE_OP_gmm_start,
                    &(CarveOpArgs){model->verdicts, {cells, model->state}});
}

/* Takes the patch of foreground around cell `first` out of the verdicts. Its outline is an edge in
 * the picture if something has come, and in the model if something has left: that is only a ghost.
 */
static void take_patch(CarveBackground *model, CarvePlane cells, int first)
{
    const uint32_t taken = 2 * CARVE_FOREGROUND, *now = carve_pixels(cells, 0);
    uint32_t *usual = carve_pixels(model->verdicts, 0);
    const int width = cells.width, count = width * cells.height;
    int n = 1, presence = 0;

    model->patch[0] = first;
    usual[first] |= taken;
    for (int i = 0; i < n; i++) {
        const int at = model->patch[i], x = at % width;
        const int around[] = {x ? at - 1 : at, x < width - 1 ? at + 1 : at,
                              at >= width ? at - width : at, at + width < count ? at + width : at};

        for (const int *next = around; next < around + 4; next++)
            if (!(usual[*next] & CARVE_FOREGROUND)) {
                presence += carve_colour_distance(now[at], now[*next]) -
                            carve_colour_distance(usual[at], usual[*next]);
            } else if (!(usual[*next] & taken)) {
                usual[*next] |= taken;
                model->patch[n++] = *next;
            }
    }
    for (int i = 0; i < n; i++)
        model->foreground.data[model->patch[i]] = presence >= 0 ? UINT8_MAX : 0;
}

bool carve_background_update(CarveBackground *model, CarveDevice *device, CarvePlane cells,
                             float step)
{

    const int weight_pace = carve_clamp((int)(65536 * step / memory), 1, 2047),
              pace = carve_clamp((int)(256 * step / lighting_time), 1, 128);

    device->ops->op(device, CARVE_OP_gmm_update,
                    &(CarveOpArgs){model->verdicts, {cells, model->state}, {weight_pace, pace}});
    if (!carve_pull_plane(device, model->verdicts))
        return false;
    memset(model->foreground.data, 0, (size_t)cells.width * cells.height);
    for (int i = 0; i < cells.width * cells.height; i++)
        if (carve_pixels(model->verdicts, 0)[i] >> 24 == 1)
            take_patch(model, cells, i);
    return true;
}

typedef struct Cue {
    CarveBackground model;
    CarveGlobalMotion drift; /* since it started */
    bool is_started;
} Cue;

static void background_layout(void *self, CarveArena *shared, const CarveThumbnail *thumbnail)
{
    carve_background_layout(&((Cue *)self)->model, shared, carve_plane_size(thumbnail->cells));
}

/* Returns how far the camera has moved any part of the picture, beyond what the model could follow.
 */
static float add_drift(CarveGlobalMotion *drift, const CarveGlobalMotion *move, float step)
{
    const float kept = expf(-step / lighting_time);
    float x = 0, y = 0;

    for (int i = 0; i < 3; i++) {
        x += fabsf(drift->x[i] = kept * drift->x[i] + move->x[i]);
        y += fabsf(drift->y[i] = kept * drift->y[i] + move->y[i]);
    }
    return carve_maxf(x, y);
}

static bool find_foreground(Cue *cue, const CarveScene *scene, CarveFloatPlane evidence)
{
    const CarvePlane foreground = cue->model.foreground;

    if (!carve_background_update(&cue->model, scene->device, scene->cells, scene->step))
        return false;
    for (int y = 0; y < evidence.height; y++)
        for (int x = 0; x < evidence.width; x++)
            carve_floats_row(evidence, y)[x] =
                (float)carve_halve_bytes(foreground, x, y) / UINT8_MAX;
    carve_floats_blur(evidence, scene->scratch, 0.7f, 0.7f);
    return carve_floats_mean(evidence) <= most_foreground;
}

/* While the camera moves there is no model. It starts again from the first key after that. */
static void background_measure(void *self, const CarveScene *scene, CarveFloatPlane evidence)
{
    Cue *cue = self;
    const bool is_fixed =
        !scene->flow || add_drift(&cue->drift, &scene->camera, scene->step) <= most_drift;

    if (scene->flow && is_fixed && cue->is_started && find_foreground(cue, scene, evidence))
        return;
    carve_floats_fill(evidence, 0);
    if (is_fixed)
        carve_background_start(&cue->model, scene->device, scene->cells);
    cue->is_started = is_fixed;
    cue->drift = (CarveGlobalMotion){{0}};
}

const CarveCue carve_background_cue = {sizeof(Cue), background_layout, background_measure};
