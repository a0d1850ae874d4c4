/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/bridge.h"

enum {
    ALIGNMENT = 64, /* bytes, of the widest vector */
};

static const struct {
    enum AVPixelFormat ffmpeg;
    GstVideoFormat gstreamer;
} formats[] = {
    {AV_PIX_FMT_YUV420P, GST_VIDEO_FORMAT_I420},
    {AV_PIX_FMT_YUV420P10LE, GST_VIDEO_FORMAT_I420_10LE},
    {AV_PIX_FMT_YUV420P10BE, GST_VIDEO_FORMAT_I420_10BE},
    {AV_PIX_FMT_RGB24, GST_VIDEO_FORMAT_RGB},
    {AV_PIX_FMT_RGBA, GST_VIDEO_FORMAT_RGBA},
    {AV_PIX_FMT_RGBA64LE, GST_VIDEO_FORMAT_RGBA64_LE},
    {AV_PIX_FMT_RGBA64BE, GST_VIDEO_FORMAT_RGBA64_BE},
};

static GstVideoFormat format_of(const AVFrame *frame)
{
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i].ffmpeg == frame->format)
            return formats[i].gstreamer;
    g_return_val_if_reached(GST_VIDEO_FORMAT_UNKNOWN);
}

static GstVideoChromaSite site_of(const AVFrame *frame)
{
    switch (frame->chroma_location) {
    case AVCHROMA_LOC_CENTER:
        return GST_VIDEO_CHROMA_SITE_JPEG;
    case AVCHROMA_LOC_TOPLEFT:
        return GST_VIDEO_CHROMA_SITE_COSITED;
    default:
        return GST_VIDEO_CHROMA_SITE_MPEG2;
    }
}

GstCaps *bridge_caps(const AVFrame *frame, AVRational frame_rate)
{
    GstVideoInfo info;

    if (!gst_video_info_set_format(&info, format_of(frame), frame->width, frame->height))
        return gst_caps_new_empty();
    info.fps_n = frame_rate.num;
    info.fps_d = frame_rate.den;
    if (GST_VIDEO_INFO_IS_YUV(&info)) {
        const GstVideoColorMatrix matrix = gst_video_color_matrix_from_iso(frame->colorspace);

        info.chroma_site = site_of(frame);
        info.colorimetry.matrix = matrix ? matrix : info.colorimetry.matrix;
        info.colorimetry.range = frame->color_range == AVCOL_RANGE_JPEG
                                     ? GST_VIDEO_COLOR_RANGE_0_255
                                     : GST_VIDEO_COLOR_RANGE_16_235;
    }
    return gst_video_info_to_caps(&info);
}

/* GStreamer cannot describe rows that are stored from the bottom up, so those are copied. */
static AVFrame *top_down(const AVFrame *frame)
{
    if (frame->linesize[0] > 0)
        return av_frame_clone(frame);

    g_autoptr(AVFrame) copy = must(av_frame_alloc());
    copy->format = frame->format;
    copy->width = frame->width;
    copy->height = frame->height;
    return av_frame_get_buffer(copy, 0) < 0 || av_frame_copy(copy, frame) < 0
               ? NULL
               : g_steal_pointer(&copy);
}

GstBuffer *bridge_to_buffer(const AVFrame *frame)
{
    g_autoptr(AVFrame) pixels = top_down(frame);
    gsize offsets[GST_VIDEO_MAX_PLANES] = {0};

    if (!pixels)
        return NULL;

    const GstVideoFormatInfo *format = gst_video_format_get_info(format_of(frame));
    GstBuffer *buffer = gst_buffer_new();
    for (guint i = 0; i < format->n_planes; i++) {
        const gsize size = (gsize)pixels->linesize[i] *
                           GST_VIDEO_FORMAT_INFO_SCALE_HEIGHT(format, i, frame->height);

        offsets[i] = gst_buffer_get_size(buffer);
        gst_buffer_append_memory(buffer,
                                 gst_memory_new_wrapped(GST_MEMORY_FLAG_READONLY, pixels->data[i],
                                                        size, 0, size, must(av_frame_clone(pixels)),
                                                        (GDestroyNotify)free_frame));
    }
    gst_buffer_add_video_meta_full(buffer, GST_VIDEO_FRAME_FLAG_NONE, format->format, frame->width,
                                   frame->height, format->n_planes, offsets, pixels->linesize);
    GST_BUFFER_PTS(buffer) = frame->pts;
    GST_BUFFER_DURATION(buffer) = FRAME_DURATION(frame);
    return buffer;
}

static void unmap(gpointer mapped, guint8 *data)
{
    gst_video_frame_unmap(mapped);
    g_free(mapped);
}

void bridge_to_frame(AVFrame *frame, GstBuffer *buffer, const GstVideoInfo *info)
{
    GstVideoFrame *mapped = g_new(GstVideoFrame, 1);

    if (!gst_video_frame_map(mapped, info, buffer, GST_MAP_READ))
        g_error("A buffer in system memory cannot be mapped.");
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i].gstreamer == GST_VIDEO_INFO_FORMAT(info))
            frame->format = formats[i].ffmpeg;
    frame->width = info->width;
    frame->height = info->height;
    for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES(mapped); i++) {
        frame->data[i] = mapped->data[i];
        frame->linesize[i] = GST_VIDEO_FRAME_PLANE_STRIDE(mapped, i);
    }
    frame->buf[0] = must(av_buffer_create(mapped->data[0], mapped->map[0].size, unmap, mapped,
                                          AV_BUFFER_FLAG_READONLY));
}

gboolean bridge_offer_pool(GstQuery *query)
{
    const GstAllocationParams params = {.align = ALIGNMENT - 1, .padding = ALIGNMENT};
    GstVideoAlignment alignment = {
        .stride_align = {ALIGNMENT - 1, ALIGNMENT - 1, ALIGNMENT - 1, ALIGNMENT - 1}};
    GstVideoInfo info;
    GstCaps *caps;

    gst_query_parse_allocation(query, &caps, NULL);
    if (!caps || !gst_video_info_from_caps(&info, caps) || !gst_video_info_align(&info, &alignment))
        return FALSE;

    g_autoptr(GstBufferPool) pool = gst_video_buffer_pool_new();
    GstStructure *config = gst_buffer_pool_get_config(pool);
    gst_buffer_pool_config_set_params(config, caps, info.size, 0, 0);
    gst_buffer_pool_config_set_allocator(config, NULL, &params);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_META);
    gst_buffer_pool_config_add_option(config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment(config, &alignment);
    if (!gst_buffer_pool_set_config(pool, config))
        return FALSE;
    gst_query_add_allocation_pool(query, pool, info.size, 0, 0);
    gst_query_add_allocation_param(query, NULL, &params);
    gst_query_add_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL);
    return TRUE;
}
