/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveframe.h"

#include <string.h>

#include "gstseamcarveerror.h"

/* Returns whether every row lies inside the mapped memory. gst_video_frame_map() does not check the
 * offsets and strides of a GstVideoMeta. */
static gboolean rows_are_mapped(const GstVideoFrame *frame, const GstVideoInfo *info)
{
    for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS(info); c++) {
        const guint plane = GST_VIDEO_INFO_COMP_PLANE(info, c);
        const GstMapInfo *map = &frame->map[frame->meta ? plane : 0];
        const gint height =
            GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(info->finfo, c, GST_VIDEO_INFO_FIELD_HEIGHT(info));
        const gssize first = (guint8 *)frame->data[plane] - map->data;
        const gssize last =
            first + (gssize)GST_VIDEO_FRAME_PLANE_STRIDE(frame, plane) * (height - 1);
        const gssize row_size =
            (gssize)GST_VIDEO_INFO_COMP_WIDTH(info, c) * GST_VIDEO_INFO_COMP_PSTRIDE(info, c);

        /* Memory with a map function of its own may leave the GstMapInfo empty. */
        if (map->data && (last < 0 || MAX(first, last) + row_size > (gssize)map->size))
            return FALSE;
    }
    return TRUE;
}

/* Returns whether a buffer has room for a frame of `info`. CUDA memory has the driver's pitch even
 * if no GstVideoMeta says so, and `info` then gets that. */
static gboolean fit(GstVideoInfo *info, GstBuffer *buffer)
{
    const GstVideoMeta *meta = gst_buffer_get_video_meta(buffer);
    const GstVideoInfo *layout = gst_seam_carve_cuda_get_layout(buffer);

    if (meta)
        return meta->format == GST_VIDEO_INFO_FORMAT(info) && meta->width >= (guint)info->width &&
               meta->height >= (guint)info->height;
    if (!layout)
        return gst_buffer_get_size(buffer) >= info->size;
    memcpy(info->offset, layout->offset, sizeof info->offset);
    memcpy(info->stride, layout->stride, sizeof info->stride);
    return layout->finfo == info->finfo && layout->width >= info->width &&
           layout->height >= info->height;
}

gboolean gst_seam_carve_frame_map(GstElement *element, GstVideoFrame *frame,
                                  const GstVideoInfo *info, GstBuffer *buffer, GstMapFlags flags,
                                  CarveMemory memory)
{
    GstVideoInfo stored = *info;
    const gboolean fits = fit(&stored, buffer);

    *frame = (GstVideoFrame){0};
    flags |= GST_VIDEO_FRAME_MAP_FLAG_NO_REF;
    if (memory == CARVE_MEMORY_CUDA)
        flags |= GST_SEAM_CARVE_MAP_CUDA;
    if (fits && gst_video_frame_map(frame, &stored, buffer, flags)) {
        /* A cropped picture may lie anywhere in the stored frame, whose size the mapping has. */
        if (rows_are_mapped(frame, gst_buffer_get_video_crop_meta(buffer) ? &frame->info : info))
            return TRUE;
        gst_video_frame_unmap(frame);
    } else if (fits && gst_seam_carve_cuda_get_layout(buffer)) {
        GST_ELEMENT_ERROR(element, RESOURCE, FAILED, ("Cannot map a frame in CUDA memory."),
                          (NULL));
        return FALSE;
    }
    GST_ELEMENT_ERROR(element, STREAM, FORMAT,
                      ("A buffer of %" G_GSIZE_FORMAT " bytes does not hold a %dx%d %s frame.",
                       gst_buffer_get_size(buffer), info->width, info->height,
                       GST_VIDEO_INFO_NAME(info)),
                      (NULL));
    return FALSE;
}

CarveFrame gst_seam_carve_frame_describe(const GstVideoFrame *frame, CarveMemory memory)
{
    CarveFrame planes = {.memory = memory, .interlaced = GST_VIDEO_FRAME_IS_INTERLACED(frame)};

    for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES(frame); i++) {
        planes.data[i] = GST_VIDEO_FRAME_PLANE_DATA(frame, i);
        planes.stride[i] = GST_VIDEO_FRAME_PLANE_STRIDE(frame, i);
    }
    return planes;
}
