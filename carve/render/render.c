/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/render.h"

#include "carve/render/fill_colour.h"

static void reserve(void *self, CarveWorkspace *workspace)
{
    CarveRenderer *r = self;

    carve_scaler_reserve(&r->scaler, workspace, r->device, r->any_panes);
    if (r->any_panes)
        carve_blur_reserve(&r->blur, &workspace->device, r->device->config);
}

CarveStatus carve_renderer_configure(CarveRenderer *r, CarveDevice *device, bool any_panes)
{
    r->device = device;
    r->any_panes = any_panes;
    return carve_workspace_allocate(&r->workspace, device, reserve, r);
}

void carve_renderer_release(CarveRenderer *r)
{
    carve_workspace_free(&r->workspace);
}

static CarveStatus render_backdrop(CarveRenderer *r, const CarvePlan *plan,
                                   const CarveDeviceImage *output, const CarveDeviceImage *source)
{
    const CarveFormatInfo *format = carve_format_info(r->device->config->format);
    const CarveGaps gaps = carve_find_gaps(plan, carve_device_size(output->planes[0]));

    if (!gaps.count)
        return CARVE_OK;
    if (!r->any_panes)
        return carve_fail(r->device->log, CARVE_ERROR_USAGE,
                          "The renderer has no room for a backdrop.");

    for (int i = 0; i < format->n_planes; i++) {
        if (plan->backdrop.kind == CARVE_FILL_BLUR && carve_plane_has_colour(format, i)) {
            carve_blur_plane(&r->blur, &r->scaler, &plan->backdrop, &gaps, output, source, i);
            continue;
        }
        CarveOpCall call = {.params.fill = {carve_fill_pixel(format, i, &plan->backdrop)}};
        for (int gap = 0; gap < gaps.count; gap++) {
            call.dst =
                carve_device_crop(output->planes[i], carve_plane_box(format, i, gaps.boxes[gap]));
            r->device->ops->run_op(r->device, CARVE_OP_fill, &call);
        }
    }
    return CARVE_OK;
}

CarveStatus carve_render(CarveRenderer *r, const CarvePlan *plan, const CarveDeviceImage *output,
                         const CarveDeviceImage *source, bool interlaced)
{
    const CarveScaling scaling = {carve_format_info(r->device->config->format),
                                  CARVE_FILTER_LANCZOS, interlaced};

    for (int i = 0; i < plan->n_panes; i++)
        if (!carve_scale_pane(&r->scaler, &plan->panes[i], scaling, output, source))
            return carve_fail(r->device->log, CARVE_ERROR_USAGE,
                              "The renderer has no room for this pane.");
    return render_backdrop(r, plan, output, source);
}
