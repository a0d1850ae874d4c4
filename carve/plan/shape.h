/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a change of size asks of carving, once even scaling has done what it can. */

#ifndef CARVE_PLAN_SHAPE_H
#define CARVE_PLAN_SHAPE_H

#include "carve/base/common.h"

#define CARVE_LEAST_DENSITY 0.38f
#define CARVE_LEAST_REFRAMED_DENSITY 0.2f

typedef struct CarveShape {
    bool vertical; /* the height is carved, not the width */
    float ratio;   /* of that side's length to the one at which nothing would be distorted */
    float least;   /* of what even scaling would leave a part, the least that it keeps */
} CarveShape;

/* If one side changes, that one is carved. If both do, and always in reframe mode, the frame is
 * scaled to cover the output, and what sticks out is carved away. */
static inline CarveShape carve_shape(const CarveConfig *config, CarveMode mode)
{
    const CarveSize in = config->in, out = config->out;
    const double stretch = config->pixel_stretch ? config->pixel_stretch : 1;
    const double widening = stretch * out.width / in.width * in.height / out.height;
    const bool reframes = mode == CARVE_MODE_REFRAME;
    const bool vertical = reframes
                              ? widening > 1
                              : out.height != in.height && (out.width == in.width || widening > 1);

    return (CarveShape){vertical,
                        carve_clampf((float)(vertical ? 1 / widening : widening),
                                     1.0f / CARVE_MAX_SIDE, CARVE_MAX_SIDE),
                        reframes ? CARVE_LEAST_REFRAMED_DENSITY : CARVE_LEAST_DENSITY};
}

#endif
