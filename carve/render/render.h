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

/* The size of the picture between a pane's two axes, for a source of size `in`. It is empty if one
 * axis is enough. */
CarveSize carve_intermediate_size(const CarvePane *pane, CarveSize in);

/* Readies a renderer, which starts as zeros, for the device's format and output. No pane may then
 * need a larger intermediate picture than this one. */
CarveStatus carve_renderer_configure(CarveRenderer *renderer, CarveDevice *device,
                                     CarveSize intermediate);
void carve_renderer_release(CarveRenderer *renderer);

/* This goes between the device's begin() and end(). The source may have any size. If it is
 * `interlaced`, its fields are resampled apart. */
CarveStatus carve_render(CarveRenderer *renderer, const CarvePlan *plan,
                         const CarveDeviceImage *output, const CarveDeviceImage *source,
                         bool interlaced);

#endif
