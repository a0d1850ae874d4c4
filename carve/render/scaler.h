/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Renders one pane. The source is cropped to what the pane's filters can reach. That is resampled
 * along one axis and then along the other, leaving out an axis on which nothing changes. */

#ifndef CARVE_RENDER_SCALER_H
#define CARVE_RENDER_SCALER_H

#include "carve/backend/workspace.h"
#include "carve/ops/filters.h"
#include "carve/values/plan.h"

typedef struct CarveScaler {
    CarveDevice *device;
    size_t intermediate_bytes;
    CarveDeviceArena intermediate; /* the picture between the two axes */
    CarveMirror mesh;
    struct {
        CarveDevicePlane weights;
        bool is_uploaded;
    } filters[CARVE_N_FILTER_KINDS];
} CarveScaler;

typedef struct CarveScaling {
    const CarveFormatInfo *format; /* of which only the depth and the planes are read */
    CarveFilterKind filter;        /* without `any_panes`, this must be CARVE_FILTER_LANCZOS */
    bool interlaced;
} CarveScaling;

/* `any_panes` is as for carve_renderer_configure(). */
void carve_scaler_reserve(CarveScaler *scaler, CarveWorkspace *workspace, CarveDevice *device,
                          bool any_panes);

/* Writes pane->to of the output, and nothing else. Returns false if there is no room for the pane,
 * which cannot happen with `any_panes`. */
bool carve_scale_pane(CarveScaler *scaler, const CarvePane *pane, CarveScaling scaling,
                      const CarveDeviceImage *output, const CarveDeviceImage *source);

/* Returns the samples of a plane that lie in a box of the picture, which starts on a sample. */
static inline CarveBox carve_plane_box(const CarveFormatInfo *format, int plane, CarveBox box)
{
    const int log_x = format->planes[plane].log_x, log_y = format->planes[plane].log_y;

    return (CarveBox){box.x >> log_x, box.y >> log_y, carve_div_up(box.width, 1 << log_x),
                      carve_div_up(box.height, 1 << log_y)};
}

#endif
