/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What moves against the camera's own motion. */

#include "carve/analysis/cues/cue.h"

/* Speeds are in pixels of the thumbnail a second. */
static const float slow = 6, fast = 100;
/* How much better a block must match at its own offset than at the camera's, to be half believed.
 */
static const float fair_gain = 150;
/* Even in noise, the best of several offsets is better by this factor, and then by this much. */
static const float luck = 1.25f, noise = 100;
static const float blur = 1.2f; /* cells */

static bool was_in_sight(const CarveFlow *flow, int x, int y, CarveOffset camera)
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
        !was_in_sight(flow, x, y, camera))
        return 0;

    const float own = carve_square(match->x - camera_x) + carve_square(match->y - camera_y);
    const float on_screen = carve_square(match->x) + carve_square(match->y);
    const float gain = carve_maxf((float)carve_flow_difference(flow, x, y, camera) -
                                      luck * (float)match->difference - noise,
                                  0);
    const float trust = gain / (gain + fair_gain);
    /* What the camera follows stays put on the screen. The near ground rushes by. */
    const float followed = own / (own + 0.7f * on_screen + 1e-3f);
    return carve_minf(sqrtf(own) / scene->step, fast) * trust * followed;
}

static void motion_measure(void *self, const CarveScene *scene, CarveFloatPlane evidence)
{
    (void)self;
    if (!scene->flow)
        return;
    for (int y = 0; y < evidence.height; y++)
        for (int x = 0; x < evidence.width; x++)
            carve_floats_row(evidence, y)[x] = own_speed(scene, x, y);
    carve_floats_blur(evidence, scene->scratch, blur, blur);
    carve_floats_normalise(evidence, carve_floats_contraharmonic_mean(evidence) + slow);
}

const CarveCue carve_motion_cue = {1, NULL, motion_measure};
