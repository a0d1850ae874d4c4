/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a change of size leaves for carving to do, once uniform scaling has done what it can. */

#ifndef CARVE_PLAN_SHAPE_H
#define CARVE_PLAN_SHAPE_H

#include "carve/base/common.h"

typedef struct CarveShape {
    CarveAxis axis; /* that is carved */
    /* The output's length on that axis, over the length at which nothing would be distorted. */
    float ratio;
    /* No part is squeezed to less than this share of what uniform scaling would leave it. */
    float min_share;
} CarveShape;

/* The output's aspect ratio over the input's, as both are shown. */
static inline double carve_widening(const CarveConfig *config)
{
    const double stretch = config->pixel_stretch ? config->pixel_stretch : 1;
    return stretch * config->out.width / config->in.width * config->in.height / config->out.height;
}

static inline CarveShape carve_shape(const CarveConfig *config, CarveAxis axis, float min_share)
{
    const double widening = carve_widening(config);
    const float ratio = (float)(axis == CARVE_AXIS_Y ? 1 / widening : widening);

    return (CarveShape){axis, carve_clampf(ratio, 1.0f / CARVE_MAX_SIDE, CARVE_MAX_SIDE),
                        min_share};
}

#endif
