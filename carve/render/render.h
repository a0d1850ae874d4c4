/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes a frame as a CarvePlan says, and decides nothing itself. */

#ifndef CARVE_RENDER_RENDER_H
#define CARVE_RENDER_RENDER_H

#include "carve/render/blur.h"

typedef struct CarveRenderer {
    CarveWorkspace workspace;
    CarveDevice *device;
    bool any_panes;
    CarveScaler scaler;
    CarveBlur blur;
} CarveRenderer;

/* Readies a renderer, which starts as zeros, for the device's configuration. With `any_panes` it
 * has room for every valid plan. Without, a plan must be one pane that fills the output, and that
 * is cropped or carved along one axis at most. If only one side changes its length, it must be
 * along that side. A plan for which there is then no room is CARVE_ERROR_USAGE. */
CarveStatus carve_renderer_configure(CarveRenderer *renderer, CarveDevice *device, bool any_panes);
void carve_renderer_release(CarveRenderer *renderer);

/* This goes between the device's begin() and end(). The source has the input's size. With
 * `any_panes`, each of its sides may have any length up to the input's or the output's. If it is
 * `interlaced`, the panes' fields are resampled apart. */
CarveStatus carve_render(CarveRenderer *renderer, const CarvePlan *plan,
                         const CarveDeviceImage *output, const CarveDeviceImage *source,
                         bool interlaced);

#endif
