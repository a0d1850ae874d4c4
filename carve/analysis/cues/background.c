/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The background cue: what was not there before. It keeps someone who has walked in, also once they
 * stand still. */

#include "carve/analysis/cues/background.h"

#include <string.h>

#include "carve/analysis/cues/cue.h"

/* Time constants in seconds: of the mixing weights, and of a component's mean and variance. What
 * stands still joins the background in about a fifth of the first. */
static const float weight_time = 100, lighting_time = 2;
/* The camera counts as fixed while it has strayed less than this, in pixels of the luma thumbnail.
 */
static const float max_drift = 1.2f;
/* If a greater share of the picture is foreground, the light has changed. */
static const float max_foreground = 0.45f;
static const float blur_sigma = 0.7f; /* grid points */

void carve_background_reserve(CarveBackground *model, CarveWorkspace *workspace, CarveSize size)
{
    model->foreground = carve_take_plane(&workspace->host, size, 1);
    model->matches = carve_take_mirror(workspace, size, sizeof(uint32_t));
    model->blob = carve_arena_take(&workspace->host, carve_area(size), sizeof *model->blob);
    model->state = carve_take_device_plane(
        &workspace->device,
        (CarveSize){size.width, size.height * CARVE_N_GAUSSIANS * CARVE_N_MEMBERS},
        sizeof(int32_t));
}

void carve_background_start(CarveBackground *model, CarveDevice *device, CarveDevicePlane colour)
{
    device->ops->run_op(device, CARVE_OP_gmm_start,
                        &(CarveOpCall){model->matches.device, {colour, model->state}});
}

/* Flood-fills the blob of foreground around pixel `first`, and keeps it unless it is a ghost. If
 * something has come, its outline is an edge in the picture. If something has left, the outline is
 * an edge only in the model. */
static void fill_blob(CarveBackground *model, CarvePlane colour, int first)
{
    const uint32_t visited = 2 * CARVE_FOREGROUND, *now = carve_pixels(colour, 0);
    uint32_t *usual = carve_pixels(model->matches.host, 0);
    const int width = colour.width, count = width * colour.height;
    int n = 1, outline_gain = 0;

    model->blob[0] = first;
    usual[first] |= visited;
    for (int i = 0; i < n; i++) {
        const int at = model->blob[i], x = at % width;
        const int around[] = {x ? at - 1 : at, x < width - 1 ? at + 1 : at,
                              at >= width ? at - width : at, at + width < count ? at + width : at};

        for (const int *next = around; next < around + 4; next++)
            if (!(usual[*next] & CARVE_FOREGROUND)) {
                outline_gain += carve_colour_distance(now[at], now[*next]) -
                                carve_colour_distance(usual[at], usual[*next]);
            } else if (!(usual[*next] & visited)) {
                usual[*next] |= visited;
                model->blob[n++] = *next;
            }
    }
    for (int i = 0; i < n; i++)
        model->foreground.data[model->blob[i]] = outline_gain >= 0 ? UINT8_MAX : 0;
}

bool carve_background_update(CarveBackground *model, CarveDevice *device, CarveMirror colour,
                             float step)
{
    const int count = carve_area(carve_plane_size(colour.host));
    CarveOpCall call = {model->matches.device, {colour.device, model->state}};

    call.params.gmm.weight_rate =
        carve_clamp((int)(65536 * step / weight_time), 1, CARVE_MAX_WEIGHT_RATE);
    call.params.gmm.match_rate =
        carve_clamp((int)(256 * step / lighting_time), 1, CARVE_MAX_MATCH_RATE);
    device->ops->run_op(device, CARVE_OP_gmm_update, &call);
    if (!carve_fetch(device, model->matches))
        return false;
    memset(model->foreground.data, 0, count);
    for (int i = 0; i < count; i++)
        if (carve_pixels(model->matches.host, 0)[i] / CARVE_FOREGROUND == 1)
            fill_blob(model, colour.host, i);
    return true;
}

typedef struct Cue {
    CarveBackground model;
    CarveGlobalMotion drift; /* of the camera, since the model started */
    bool is_started;
} Cue;

static void background_reserve(void *self, CarveWorkspace *workspace,
                               const CarveThumbnail *thumbnail)
{
    carve_background_reserve(&((Cue *)self)->model, workspace,
                             carve_plane_size(thumbnail->colour.host));
}

/* Returns how far the camera has moved any part of the picture, less what the model has adapted to.
 */
static float add_drift(CarveGlobalMotion *drift, const CarveGlobalMotion *move, float step)
{
    const float kept = expf(-step / lighting_time);

    for (int i = 0; i < 3; i++) {
        drift->x[i] = kept * drift->x[i] + move->x[i];
        drift->y[i] = kept * drift->y[i] + move->y[i];
    }
    return carve_largest_shift(drift);
}

/* Returns whether the model still fits the picture. */
static bool find_foreground(Cue *cue, const CarveScene *scene, CarveFloatPlane evidence)
{
    const CarvePlane foreground = cue->model.foreground;

    if (!carve_background_update(&cue->model, scene->device, scene->colour, scene->step))
        return false;
    for (int y = 0; y < evidence.height; y++)
        for (int x = 0; x < evidence.width; x++)
            carve_floats_row(evidence, y)[x] =
                (float)carve_halve_bytes(foreground, x, y) / UINT8_MAX;
    carve_floats_blur(evidence, scene->scratch, blur_sigma, blur_sigma);
    return carve_floats_mean(evidence) <= max_foreground;
}

/* While the camera moves there is no model. A new one starts as soon as the camera rests. */
static void background_measure(void *self, const CarveScene *scene, const CarveCueOutput *output)
{
    Cue *cue = self;
    const bool is_fixed =
        !scene->flow || add_drift(&cue->drift, &scene->camera, scene->step) <= max_drift;

    if (scene->flow && is_fixed && cue->is_started && find_foreground(cue, scene, output->evidence))
        return;
    carve_floats_fill(output->evidence, 0);
    if (is_fixed)
        carve_background_start(&cue->model, scene->device, scene->colour.device);
    cue->is_started = is_fixed;
    cue->drift = (CarveGlobalMotion){{0}};
}

const CarveCue carve_background_cue = {sizeof(Cue), background_reserve, background_measure,
                                       .needs_flow = true};
