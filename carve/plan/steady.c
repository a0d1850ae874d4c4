/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Steady mode's layout: one pane, which carves the whole source, less its black bars, into the
 * whole output. */

#include "carve/plan/layout.h"

static const float min_share = 0.38f; /* as in CarveShape */

/* If one side changes, that one is carved. If both do, the frame is scaled to cover the output, and
 * the side that sticks out is carved. */
static CarveShape steady_shape(const CarveConfig *config)
{
    const bool is_height = config->out.height != config->in.height &&
                           (config->out.width == config->in.width || carve_widening(config) > 1);
    return carve_shape(config, is_height ? CARVE_AXIS_Y : CARVE_AXIS_X, min_share);
}

static void steady_compose(const void *self, const CarveLayoutStep *step, CarveMeshInput mesh,
                           CarvePlan *plan)
{
    (void)self;
    /* With no strength, the bars are scaled along with the rest. */
    plan->panes[0].from[step->shape.axis] = (CarveWindow){
        step->strength * step->visible.begin, 1 - step->strength * (1 - step->visible.end)};
    mesh.strength = step->strength;
    plan->scales_protected = carve_fit_pane(plan->panes, &mesh);
}

const CarveLayoutOps carve_steady_layout = {.shape = steady_shape, .compose = steady_compose};
