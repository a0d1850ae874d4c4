/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The camera's own motion: the affine flow that most of the picture agrees on. */

#ifndef CARVE_ANALYSIS_GLOBAL_MOTION_H
#define CARVE_ANALYSIS_GLOBAL_MOTION_H

#include "carve/analysis/flow.h"

/* Each component of the flow is c[0] + c[1] u + c[2] v pixels, where u and v run from -1 to 1
 * across and down the picture. */
typedef struct CarveGlobalMotion {
    float x[3], y[3];
} CarveGlobalMotion;

static inline float carve_affine_at(const float c[3], float u, float v)
{
    return c[0] + c[1] * u + c[2] * v;
}

/* How far it moves any point along one axis, at most, in pixels. */
static inline float carve_largest_shift(const CarveGlobalMotion *m)
{
    return carve_maxf(fabsf(m->x[0]) + fabsf(m->x[1]) + fabsf(m->x[2]),
                      fabsf(m->y[0]) + fabsf(m->y[1]) + fabsf(m->y[2]));
}

/* Fits it by RANSAC, with a fixed series of hypotheses, and refines the best by iteratively
 * reweighted least squares. */
CarveGlobalMotion carve_fit_global_motion(const CarveFlow *flow);

#endif
