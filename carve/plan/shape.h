/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a change of size leaves for carving to do, once uniform scaling has done what it can. */

#ifndef CARVE_PLAN_SHAPE_H
#define CARVE_PLAN_SHAPE_H

#include "carve/base/options.h"

typedef struct CarveShape {
    CarveAxis axis; /* that is carved */
    /* The output's length on that axis, over the length at which nothing would be distorted. */
    float ratio;
    /* No part is squeezed to less than this share of what uniform scaling would leave it. */
    float min_share;
} CarveShape;

/* Bounds a ratio of lengths, which an extreme pixel aspect ratio could make 0 or infinite. */
static inline double carve_limit_ratio(double ratio)
{
    return fmin(fmax(ratio, 1.0 / CARVE_MAX_SIDE), CARVE_MAX_SIDE);
}

/* The frame is scaled to cover the output, and the side that sticks out is carved. But if only one
 * side changes, steady mode carves that one. */
static inline CarveShape carve_shape(const CarveConfig *config, CarveMode mode)
{
    const float steady_min_share = 0.38f, reframe_min_share = 0.2f;
    const double widening = carve_widening(config);
    const bool reframes = mode == CARVE_MODE_REFRAME,
               is_height = reframes ? widening > 1
                                    : config->out.height != config->in.height &&
                                          (config->out.width == config->in.width || widening > 1);
    const float ratio = (float)carve_limit_ratio(is_height ? 1 / widening : widening);

    return (CarveShape){is_height ? CARVE_AXIS_Y : CARVE_AXIS_X, ratio,
                        reframes ? reframe_min_share : steady_min_share};
}

#endif
