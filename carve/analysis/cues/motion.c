/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The motion cue: what moves in another way than the camera makes it. */

#include "carve/analysis/cues/cue.h"

/* Speeds, in pixels of the luma thumbnail a second. Evidence is full at `noise_speed` above that of
 * the fastest things in the picture, and nothing counts as faster than `max_speed`. */
static const float noise_speed = 6, max_speed = 100;
/* Even in pure noise, the best of several offsets has a lower SAD than the camera's: by this ratio,
 * and then by this margin. */
static const float noise_ratio = 1.25f, noise_margin = 100;
/* A block whose SAD gains this much beyond that is half trusted. */
static const float half_trusted_gain = 150;
/* How much a block's motion on the screen counts against it. What the camera follows stays in place
 * there, while the near ground rushes by. */
static const float screen_motion_weight = 0.7f;
static const float blur_sigma = 1.2f; /* grid points */

static bool was_in_frame(const CarveFlow *flow, int x, int y, CarveOffset camera)
{
    const int left = x * CARVE_FLOW_STEP + camera.x, top = y * CARVE_FLOW_STEP + camera.y;
    return left >= 0 && top >= 0 && left <= flow->now.width - CARVE_FLOW_STEP &&
           top <= flow->now.height - CARVE_FLOW_STEP;
}

static float own_speed(const CarveScene *scene, int x, int y)
{
    const CarveFlow *flow = scene->flow;
    const CarveMatch *match = &flow->matches[y * flow->width + x];
    const float u = carve_centred(x, flow->width), v = carve_centred(y, flow->height);
    const float camera_x = carve_affine_at(scene->camera.x, u, v),
                camera_y = carve_affine_at(scene->camera.y, u, v);
    const CarveOffset camera = {(int)lrintf(camera_x), (int)lrintf(camera_y)};

    if ((camera.x == match->whole.x && camera.y == match->whole.y) ||
        !was_in_frame(flow, x, y, camera))
        return 0;

    const float own = carve_square(match->x - camera_x) + carve_square(match->y - camera_y);
    const float on_screen = carve_square(match->x) + carve_square(match->y);
    const float gain = carve_maxf((float)carve_flow_sad(flow, x, y, camera) -
                                      noise_ratio * (float)match->sad - noise_margin,
                                  0);
    const float trust = gain / (gain + half_trusted_gain);
    const float followed = own / (own + screen_motion_weight * on_screen + 1e-3f);
    return carve_minf(sqrtf(own) / scene->step, max_speed) * trust * followed;
}

static void motion_measure(void *self, const CarveScene *scene, const CarveCueOutput *output)
{
    const CarveFloatPlane evidence = output->evidence;

    (void)self;
    if (!scene->flow)
        return;
    for (int y = 0; y < evidence.height; y++)
        for (int x = 0; x < evidence.width; x++)
            carve_floats_row(evidence, y)[x] = own_speed(scene, x, y);
    output->grid->own_speed = carve_floats_mean(evidence) / (float)scene->flow->now.width;
    carve_floats_blur(evidence, scene->scratch, blur_sigma, blur_sigma);
    carve_floats_normalise(evidence, carve_floats_contraharmonic_mean(evidence) + noise_speed);
}

const CarveCue carve_motion_cue = {1, NULL, motion_measure, .needs_flow = true};
