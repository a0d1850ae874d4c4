/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a frame as a CarvePlan says, and decides nothing itself. Each pane is resampled along one
 * axis and then along the other, leaving out an axis on which nothing changes. */

#ifndef CARVE_RENDER_RENDER_H
#define CARVE_RENDER_RENDER_H

#include "carve/backend/workspace.h"
#include "carve/values/plan.h"

typedef struct CarveRenderer {
    CarveWorkspace workspace;
    size_t intermediate_bytes;
    CarveDeviceArena intermediate; /* the picture between the two axes */
    CarveMirror mesh;
    CarveDevicePlane filters;
    bool has_filters; /* they have been uploaded */
} CarveRenderer;

/* Readies a renderer, which starts as zeros, for the device's configuration. With `any_panes` it
 * has room for every valid plan. Without, a plan must be one pane that fills the output, and that
 * is cropped or carved along one axis at most. If only one side changes its length, it must be
 * along that side. */
CarveStatus carve_renderer_configure(CarveRenderer *renderer, CarveDevice *device, bool any_panes);
void carve_renderer_release(CarveRenderer *renderer);

/* This goes between the device's begin() and end(). The source has the input's size. With
 * `any_panes`, each of its sides may have any length up to the input's or the output's. If it is
 * `interlaced`, its fields are resampled apart. */
CarveStatus carve_render(CarveRenderer *renderer, const CarvePlan *plan,
                         const CarveDeviceImage *output, const CarveDeviceImage *source,
                         bool interlaced);

#endif
