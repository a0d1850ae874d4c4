/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The camera's own motion: the affine flow that most of the picture agrees on. */

#ifndef CARVE_ANALYSIS_GLOBAL_MOTION_H
#define CARVE_ANALYSIS_GLOBAL_MOTION_H

#include "carve/analysis/flow.h"

/* Each of the flow's components is c[0] + c[1] u + c[2] v, where u and v run from -1 to 1. */
typedef struct CarveGlobalMotion {
    float x[3], y[3];
} CarveGlobalMotion;

/* The middle of cell `i` of `n`, from -1 to 1. */
static inline float carve_centred(int i, int n)
{
    return (float)(2 * i + 1 - n) / (float)n;
}

static inline float carve_affine_at(const float c[3], float u, float v)
{
    return c[0] + c[1] * u + c[2] * v;
}

CarveGlobalMotion carve_fit_global_motion(const CarveFlow *flow);

#endif
