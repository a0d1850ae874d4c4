/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvecrop.h"

/* Returns how many pixels share their bytes in a format such as YUY2, which cannot be cut between
 * them. It is 1 for the others. */
static guint pixels_per_group(const GstVideoFormatInfo *format)
{
    return format->n_planes == 1 && format->n_components > 1 ? 1u << format->w_sub[1] : 1;
}

gboolean gst_seam_carve_crop_find(GstSeamCarveCrop *crop, GstBuffer *buffer,
                                  const GstVideoInfo *info)
{
    const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(buffer);
    const GstVideoMeta *video = gst_buffer_get_video_meta(buffer);
    const guint64 width = MIN(video ? video->width : (guint)info->width, G_MAXINT),
                  height = MIN(video ? video->height : (guint)info->height, G_MAXINT);

    crop->stored = crop->in_caps = (CarveBox){0, 0, info->width, info->height};
    if (!meta || !meta->width || !meta->height)
        return TRUE;
    if ((guint64)meta->x + meta->width > width || (guint64)meta->y + meta->height > height)
        return FALSE;

    crop->stored = (CarveBox){(gint)GST_ROUND_DOWN_N(meta->x, pixels_per_group(info->finfo)),
                              (gint)meta->y, (gint)meta->width, (gint)meta->height};
    if (crop->stored.width != info->width || crop->stored.height != info->height)
        crop->in_caps = crop->stored;
    return TRUE;
}

void gst_seam_carve_crop_planes(const GstSeamCarveCrop *crop, const GstVideoFrame *frame,
                                CarveFrame *planes)
{
    const GstVideoFormatInfo *format = frame->info.finfo;

    for (guint plane = 0; plane < format->n_planes; plane++) {
        gint components[GST_VIDEO_MAX_COMPONENTS];

        gst_video_format_info_component(format, plane, components);
        const gint first = components[0];
        const gssize x = crop->stored.x >> format->w_sub[first],
                     y = crop->stored.y >> format->h_sub[first];

        planes->data[plane] = (guint8 *)planes->data[plane] + y * planes->stride[plane] +
                              x * format->pixel_stride[first];
    }
}

CarveBox gst_seam_carve_crop_box(CarveBox picture, CarveBox box)
{
    box.x = (gint)MAX((gint64)box.x - picture.x, G_MININT);
    box.y = (gint)MAX((gint64)box.y - picture.y, G_MININT);
    return box;
}
