/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The overlays that show exact mode's energy, cost and seams, at the frame's own size. They are of
 * the first direction that it carves, and are always made on the host. */

#ifndef CARVE_STEADY_EXACT_VIEW_H
#define CARVE_STEADY_EXACT_VIEW_H

#include "carve/context.h"
#include "carve/narrow.h"

typedef struct CarveExactView {
    CarvePlane pixels; /* four bytes each, with the seams running down */
    int32_t *cost;
    uint16_t *energy;
    CarveArena room; /* for a CarveNarrow */
    CarveTeam *team;
} CarveExactView;

static inline bool carve_is_exact_view(const CarveContext *context)
{
    const CarveView view = context->config.view;
    return context->params.mode == CARVE_MODE_EXACT &&
           (view == CARVE_VIEW_ENERGY || view == CARVE_VIEW_COST || view == CARVE_VIEW_SEAMS);
}

void carve_exact_view_layout(CarveExactView *view, CarveArena *arena, const CarveConfig *config);

/* `team` must be set. */
void carve_exact_view(const CarveExactView *view, const CarveContext *context, CarvePlane overlay,
                      CarvePlane frame);

#endif
