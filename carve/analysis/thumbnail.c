/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/thumbnail.h"

enum {
    USUAL_AREA = 320 * 180,
    MIN_SIDE = 64, /* so that the pyramid's top holds a block */
};

/* A whole divisor lets each small pixel be the mean of as many large ones. */
static CarveSize luma_size(CarveSize frame)
{
    const float ideal = sqrtf((float)frame.width * (float)frame.height / USUAL_AREA);
    const int divisor = carve_max((int)ceilf(ideal - 0.2f), 1);

    return (CarveSize){
        carve_clamp(frame.width / divisor / 4 * 4, MIN_SIDE, CARVE_MAX_THUMBNAIL_SIDE),
        carve_clamp(frame.height / divisor / 4 * 4, MIN_SIDE, CARVE_MAX_THUMBNAIL_SIDE)};
}

void carve_thumbnail_layout(CarveThumbnail *t, CarveArena *shared, CarveFormat format,
                            CarveSize size)
{
    const CarveSize fine = luma_size(size), half = {fine.width / 2, fine.height / 2};

    *t = (CarveThumbnail){.format = carve_format_info(format)};
    t->luma = carve_take_plane(shared, fine, 1);
    t->cells = carve_take_plane(shared, half, sizeof(CarvePixel));
    if (t->format->model == CARVE_MODEL_RGB)
        t->shrunk[0] = carve_take_plane(shared, fine, sizeof(CarvePixel));
    for (int i = 1; i < carve_min(t->format->n_planes, 3); i++)
        t->shrunk[i - 1] = carve_take_plane(shared, half, t->format->planes[i].n_channels);
}

static void shrink(const CarveThumbnail *t, CarveDevice *device, const CarveImage *frame, int plane,
                   CarvePlane dst)
{
    device->ops->shrink(device, &(CarveDownscaleArgs){frame->planes[plane], dst,
                                                      t->format->planes[plane].n_channels,
                                                      t->format->depth});
}

static void from_rgb(const CarveThumbnail *t, CarveDevice *device, const CarveImage *frame)
{
    CarveOpArgs args = {t->luma, {t->shrunk[0]}, {0}};

    for (int i = 0; i < 3; i++)
        args.values[i] = t->format->colours[i].channel;
    shrink(t, device, frame, 0, t->shrunk[0]);
    device->ops->op(device, CARVE_OP_luma, &args);
    args.dst = t->cells;
    device->ops->op(device, CARVE_OP_colour_from_rgb, &args);
}

static void from_ycbcr(const CarveThumbnail *t, CarveDevice *device, const CarveImage *frame)
{
    const bool grey = t->format->model == CARVE_MODEL_GREY;
    CarveOpArgs args = {t->cells, {t->luma}, {0}};

    for (int i = 0; i < carve_min(frame->n_planes, 3); i++)
        shrink(t, device, frame, i, i ? t->shrunk[i - 1] : t->luma);
    for (int i = 1; i < 3 && !grey; i++) {
        args.src[i] = t->shrunk[t->format->colours[i].plane - 1];
        args.src[i].data += t->format->colours[i].channel;
    }
    device->ops->op(device, grey ? CARVE_OP_colour_from_grey : CARVE_OP_colour_from_ycbcr, &args);
}

bool carve_thumbnail_make(const CarveThumbnail *t, CarveDevice *device, const CarveImage *frame)
{
    (t->format->model == CARVE_MODEL_RGB ? from_rgb : from_ycbcr)(t, device, frame);
    /* They lie side by side. */
    return device->ops->pull(device, t->luma.data,
                             carve_row(t->cells, t->cells.height) - t->luma.data);
}
