/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What moves against the camera's own motion. */

#include <stdio.h>

#include "/tmp/tune.h"
#include "carve/analysis/cue.h"

FILE *lab_dump;

static void motion_measure(void *self, const CarveScene *scene, CarveField evidence)
{
    const CarveFlow *flow = scene->flow;

    (void)self;
    if (!flow) {
        carve_field_fill(evidence, 0);
        if (lab_dump)
            for (int i = 0; i < carve_field_count(evidence); i++)
                fwrite((float[12]){0, 0, 0, 0, 0, 0, 0, 0, 0,
                                   carve_pixels(scene->colours, 0)[i] & 255,
                                   carve_pixels(scene->colours, 0)[i] >> 8 & 255,
                                   carve_pixels(scene->colours, 0)[i] >> 16 & 255},
                       4, 12, lab_dump);
        return;
    }
    for (int y = 0; y < flow->height; y++)
        for (int x = 0; x < flow->width; x++) {
            const int i = y * flow->width + x;
            const CarveMatch *match = &flow->matches[i];
            const float u = carve_centred(x, flow->width), v = carve_centred(y, flow->height);
            const float cx = carve_camera_at(scene->camera.x, u, v),
                        cy = carve_camera_at(scene->camera.y, u, v);
            const float at_camera = (float)carve_flow_difference(
                flow, x, y, (CarveOffset){(int)lrintf(cx), (int)lrintf(cy)});
            const float speed = sqrtf(carve_square(match->x - cx) + carve_square(match->y - cy));
            const float gain = carve_maxf(at_camera - (float)match->difference, 0);
            evidence.data[i] = carve_minf(speed, 8) * gain / (gain + 200);
            if (lab_dump)
                fwrite((float[12]){match->x, match->y, cx, cy, match->difference, at_camera,
                                   match->sharpness, carve_flow_detail(flow, x, y), scene->step,
                                   carve_pixels(scene->colours, 0)[i] & 255,
                                   carve_pixels(scene->colours, 0)[i] >> 8 & 255,
                                   carve_pixels(scene->colours, 0)[i] >> 16 & 255},
                       4, 12, lab_dump);
        }
    carve_field_normalise(evidence, carve_field_height(evidence) + 0.5f);
}

const CarveCue carve_motion_cue = {1, NULL, motion_measure};
