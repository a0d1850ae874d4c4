/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/colorimetry.h"

#include "tools/bitstream.h"

enum {
    TALLEST_SD = 576, /* players guess an untagged video's colours from its height */
};

static void set_colorimetry(GstCaps *caps, GstVideoColorimetry colorimetry)
{
    g_autofree gchar *name = gst_video_colorimetry_to_string(&colorimetry);
    if (name)
        gst_caps_set_simple(caps, "colorimetry", G_TYPE_STRING, name, NULL);
}

/* A container that does not know the range says limited, and the decoder believes it over the
 * stream. */
static void doubt_range(GstCaps *caps, Job *job)
{
    const gchar *name = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry");
    GstVideoColorimetry colorimetry = {0};

    if (name && gst_video_colorimetry_from_string(&colorimetry, name) &&
        colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235) {
        colorimetry.range = GST_VIDEO_COLOR_RANGE_UNKNOWN;
        set_colorimetry(caps, colorimetry);
    }
    g_atomic_int_set(&job->is_untagged, colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN);
}

void colorimetry_watch_decoder(Job *job, GstElement *decoder)
{
    g_autoptr(GstPad) pad = gst_element_get_static_pad(decoder, "sink");
    if (pad)
        job_edit_caps(job, pad, doubt_range);
}

/* GStreamer would drop all of a colorimetry that lacks a matrix, and with it the range. */
void colorimetry_make_explicit(GstCaps *caps, Job *job)
{
    const gchar *name = gst_structure_get_string(gst_caps_get_structure(caps, 0), "colorimetry");
    g_autoptr(GstCaps) bare = gst_caps_copy(caps);
    GstVideoColorimetry given = {0};
    GstVideoInfo usual;

    gst_structure_remove_field(gst_caps_get_structure(bare, 0), "colorimetry");
    if (!gst_video_info_from_caps(&usual, bare) || !GST_VIDEO_INFO_IS_YUV(&usual))
        return;
    if (name)
        gst_video_colorimetry_from_string(&given, name);
    set_colorimetry(caps, (GstVideoColorimetry){
                              given.range ? given.range : usual.colorimetry.range,
                              given.matrix ? given.matrix : usual.colorimetry.matrix,
                              given.transfer ? given.transfer : usual.colorimetry.transfer,
                              given.primaries ? given.primaries : usual.colorimetry.primaries});
}

gboolean colorimetry_is_hdr(const GstVideoInfo *info)
{
    const GstVideoTransferFunction transfer = info->colorimetry.transfer;
    return transfer == GST_VIDEO_TRANSFER_SMPTE2084 || transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67;
}

GstCaps *colorimetry_for_encoder(const Job *job, const GstVideoInfo *decoded)
{
    const Container *container = job->container;
    const gchar *format = container->alpha_format && GST_VIDEO_INFO_HAS_ALPHA(decoded)
                              ? container->alpha_format
                          : container->hdr_video && colorimetry_is_hdr(decoded) ? "I420_10LE"
                                                                                : container->format;
    GstCaps *caps = gst_caps_new_simple("video/x-raw", "format", G_TYPE_STRING, format, NULL);
    GstVideoColorimetry colorimetry = decoded->colorimetry;

    if (!GST_VIDEO_INFO_IS_YUV(decoded))
        gst_video_colorimetry_from_string(&colorimetry, job->size.h > TALLEST_SD
                                                            ? GST_VIDEO_COLORIMETRY_BT709
                                                            : GST_VIDEO_COLORIMETRY_BT601);
    /* The range stays: videoconvert would ignore a change of it between two YUV formats. */
    if (container->muxer)
        set_colorimetry(caps, colorimetry);
    return caps;
}

/* The encoders always write a colour description, even if it is GStreamer's guess. */
static void untag(GstCaps *caps, Job *job)
{
    GstStructure *fields = gst_caps_get_structure(caps, 0);
    const gchar *name = gst_structure_get_string(fields, "colorimetry");
    g_autoptr(GstBuffer) parameters = NULL;
    GstVideoColorimetry colorimetry;
    GstMapInfo map;

    if (!name || !gst_video_colorimetry_from_string(&colorimetry, name))
        return;
    job->encoded = colorimetry;
    job->is_vp9 = gst_structure_has_name(fields, "video/x-vp9");
    if (!job->stays_untagged)
        return;
    if (job->is_vp9)
        gst_structure_remove_field(fields, "colorimetry");
    if (!gst_structure_has_name(fields, "video/x-h264") ||
        !gst_structure_get(fields, "codec_data", GST_TYPE_BUFFER, &parameters, NULL))
        return;
    parameters = gst_buffer_make_writable(parameters);
    if (!gst_buffer_map(parameters, &map, GST_MAP_READWRITE))
        return;
    const gboolean is_done =
        bitstream_untag_h264_parameters(map.data, (guint)map.size, colorimetry);
    gst_buffer_unmap(parameters, &map);
    if (is_done) {
        job->untags_h264 = TRUE;
        gst_structure_set(fields, "codec_data", GST_TYPE_BUFFER, parameters, NULL);
        gst_structure_remove_field(fields, "colorimetry");
    }
}

/* Each key frame repeats the parameters. vp9enc leaves all but the commonest colorimetries unknown.
 */
static GstPadProbeReturn tag_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    const Job *job = data;

    GstMapInfo map;

    if (!(job->is_vp9 || job->untags_h264) ||
        GST_BUFFER_FLAG_IS_SET(info->data, GST_BUFFER_FLAG_DELTA_UNIT))
        return GST_PAD_PROBE_OK;
    info->data = gst_buffer_make_writable(info->data);
    if (!gst_buffer_map(info->data, &map, GST_MAP_READWRITE))
        return GST_PAD_PROBE_OK;

    if (job->is_vp9)
        bitstream_tag_vp9_frame(map.data, (guint)map.size,
                                job->stays_untagged ? GST_VIDEO_COLOR_MATRIX_UNKNOWN
                                                    : job->encoded.matrix);
    else
        bitstream_untag_h264_frame(map.data, (guint)map.size, job->encoded);
    gst_buffer_unmap(info->data, &map);
    return GST_PAD_PROBE_OK;
}

/* Players differ in what they guess for untagged video. Left untagged, the output looks like its
 * source in each, unless its size changes their guess. */
void colorimetry_watch_output(Job *job, GstPad *pad)
{
    job->stays_untagged = g_atomic_int_get(&job->is_untagged) &&
                          (job->shown.h > TALLEST_SD) == (job->size.h > TALLEST_SD);
    if (!job->muxer)
        return;
    job_edit_caps(job, pad, untag);
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, tag_frame, job, NULL);
}
