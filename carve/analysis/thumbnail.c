/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/thumbnail.h"

#include "carve/values/features.h"

enum {
    USUAL_AREA = 320 * 180, /* pixels */
    MIN_SIDE = 64,          /* pixels, so that the top of the pyramid holds a block */
    /* A side may be this much longer than USUAL_AREA suggests, if that saves a step of the divisor.
     */
    OVERSIZE_PERCENT = 20,
};

_Static_assert(CARVE_MAX_THUMBNAIL_SIDE / 4 <= CARVE_MAX_GRID_SIDE, "the grid's sides fit");
_Static_assert(USUAL_AREA / 16 * (100 + OVERSIZE_PERCENT) * (100 + OVERSIZE_PERCENT) <=
                       CARVE_MAX_GRID_AREA * 100 * 100 &&
                   MIN_SIDE * CARVE_MAX_THUMBNAIL_SIDE / 16 <= CARVE_MAX_GRID_AREA,
               "the grid's area fits");

/* A whole divisor lets each small pixel be the mean of as many large ones. */
CarveSize carve_thumbnail_size(CarveSize frame)
{
    const float ideal = sqrtf((float)frame.width * (float)frame.height / USUAL_AREA);
    const int divisor = carve_max((int)ceilf(ideal - OVERSIZE_PERCENT / 100.0f), 1);

    return (CarveSize){
        carve_clamp(frame.width / divisor / 4 * 4, MIN_SIDE, CARVE_MAX_THUMBNAIL_SIDE),
        carve_clamp(frame.height / divisor / 4 * 4, MIN_SIDE, CARVE_MAX_THUMBNAIL_SIDE)};
}

void carve_thumbnail_reserve(CarveThumbnail *t, CarveWorkspace *workspace, CarveFormat format,
                             CarveSize size, bool has_colour)
{
    const CarveSize half = has_colour ? carve_colour_size(size) : (CarveSize){0, 0};

    *t = (CarveThumbnail){carve_format_info(format), has_colour};
    t->luma = carve_take_mirror(workspace, size, 1);
    t->colour = carve_take_mirror(workspace, half, sizeof(CarvePixel));
    if (t->format->model == CARVE_MODEL_RGB) {
        t->downscaled[0] = carve_take_device_plane(&workspace->device, size, sizeof(CarvePixel));
        for (int i = 0; i < 3 && !carve_is_packed_rgb(t->format); i++)
            t->primaries[i] = carve_take_device_plane(&workspace->device, size, 1);
        return;
    }
    for (int i = 1; i < carve_min(t->format->n_planes, 3); i++)
        t->downscaled[i - 1] =
            carve_take_device_plane(&workspace->device, half, t->format->planes[i].n_channels);
}

static void downscale(const CarveThumbnail *t, CarveDevice *device, const CarveDeviceImage *frame,
                      int plane, CarveDevicePlane dst)
{
    device->ops->downscale(device, &(CarveDownscaleCall){frame->planes[plane], dst,
                                                         t->format->planes[plane].n_channels,
                                                         t->format->depth});
}

static void downscale_primaries(const CarveThumbnail *t, CarveDevice *device,
                                const CarveDeviceImage *frame)
{
    CarveOpCall call = {t->downscaled[0], .params.samples.depth = {1, 0, 8, UINT8_MAX}};

    for (int i = 0; i < 3; i++) {
        downscale(t, device, frame, t->format->colours[i].plane, t->primaries[i]);
        call.src[i] = t->primaries[i];
    }
    device->ops->run_op(device, CARVE_OP_working_colours, &call);
}

static void from_rgb(const CarveThumbnail *t, CarveDevice *device, const CarveDeviceImage *frame)
{
    const bool is_packed = carve_is_packed_rgb(t->format);
    CarveOpCall call = {t->luma.device, {t->downscaled[0]}};

    for (int i = 0; i < 3; i++)
        call.params.rgb.channels[i] = is_packed ? t->format->colours[i].channel : i;
    if (is_packed)
        downscale(t, device, frame, 0, t->downscaled[0]);
    else
        downscale_primaries(t, device, frame);
    device->ops->run_op(device, CARVE_OP_luma, &call);
    call.dst = t->colour.device;
    if (t->has_colour)
        device->ops->run_op(device, CARVE_OP_colour_from_rgb, &call);
}

static void from_ycbcr(const CarveThumbnail *t, CarveDevice *device, const CarveDeviceImage *frame)
{
    const bool is_grey = t->format->model == CARVE_MODEL_GREY;
    CarveOpCall call = {t->colour.device, {t->luma.device}};

    downscale(t, device, frame, 0, t->luma.device);
    if (!t->has_colour)
        return;
    for (int i = 1; i < carve_min(frame->n_planes, 3); i++)
        downscale(t, device, frame, i, t->downscaled[i - 1]);
    for (int i = 1; i < 3 && !is_grey; i++) {
        call.src[i] = t->downscaled[t->format->colours[i].plane - 1];
        call.src[i].offset += t->format->colours[i].channel;
    }
    device->ops->run_op(device, is_grey ? CARVE_OP_colour_from_grey : CARVE_OP_colour_from_ycbcr,
                        &call);
}

bool carve_thumbnail_make(const CarveThumbnail *t, CarveDevice *device,
                          const CarveDeviceImage *frame)
{
    (t->format->model == CARVE_MODEL_RGB ? from_rgb : from_ycbcr)(t, device, frame);
    if (t->has_colour)
        device->ops->download(device, t->colour);
    return carve_fetch(device, t->luma);
}
