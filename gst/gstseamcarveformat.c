/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveformat.h"

#if G_BYTE_ORDER == G_LITTLE_ENDIAN
#define NATIVE(name) GST_VIDEO_FORMAT_##name##LE
#else
#define NATIVE(name) GST_VIDEO_FORMAT_##name##BE
#endif

static const struct {
    GstVideoFormat video;
    CarveFormat carve;
} formats[] = {
    {GST_VIDEO_FORMAT_I420, CARVE_FORMAT_I420}, {GST_VIDEO_FORMAT_YV12, CARVE_FORMAT_YV12},
    {GST_VIDEO_FORMAT_NV12, CARVE_FORMAT_NV12}, {GST_VIDEO_FORMAT_NV21, CARVE_FORMAT_NV21},
    {GST_VIDEO_FORMAT_A420, CARVE_FORMAT_A420}, {GST_VIDEO_FORMAT_Y42B, CARVE_FORMAT_Y42B},
    {GST_VIDEO_FORMAT_Y444, CARVE_FORMAT_Y444}, {GST_VIDEO_FORMAT_GRAY8, CARVE_FORMAT_GRAY8},
    {NATIVE(I420_10), CARVE_FORMAT_I420_10},    {NATIVE(P010_10), CARVE_FORMAT_P010},
    {GST_VIDEO_FORMAT_RGBA, CARVE_FORMAT_RGBA}, {GST_VIDEO_FORMAT_BGRA, CARVE_FORMAT_BGRA},
    {GST_VIDEO_FORMAT_ARGB, CARVE_FORMAT_ARGB}, {GST_VIDEO_FORMAT_ABGR, CARVE_FORMAT_ABGR},
    {GST_VIDEO_FORMAT_RGBx, CARVE_FORMAT_RGBA}, {GST_VIDEO_FORMAT_BGRx, CARVE_FORMAT_BGRA},
    {GST_VIDEO_FORMAT_xRGB, CARVE_FORMAT_ARGB}, {GST_VIDEO_FORMAT_xBGR, CARVE_FORMAT_ABGR},
    {GST_VIDEO_FORMAT_RGB, CARVE_FORMAT_RGB},   {GST_VIDEO_FORMAT_BGR, CARVE_FORMAT_BGR},
};

GstCaps *gst_seam_carve_format_caps(CarveMode mode)
{
    GstVideoFormat list[G_N_ELEMENTS(formats)];
    guint n = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (mode != CARVE_MODE_EXACT ||
            GST_VIDEO_FORMAT_INFO_IS_RGB(gst_video_format_get_info(formats[i].video)))
            list[n++] = formats[i].video;
    return gst_video_make_raw_caps(list, n);
}

void gst_seam_carve_format_keep_colours(GstCaps *out, const GstVideoInfo *in)
{
    const GstStructure *fields = gst_caps_get_structure(out, 0);
    g_autofree gchar *colorimetry = gst_video_colorimetry_to_string(&in->colorimetry);
    g_autofree gchar *site = gst_video_chroma_site_to_string(in->chroma_site);
    GstVideoInfo implied;

    if (!gst_video_info_from_caps(&implied, out))
        return;
    if (colorimetry && !gst_structure_has_field(fields, "colorimetry") &&
        !gst_video_colorimetry_is_equal(&implied.colorimetry, &in->colorimetry))
        gst_caps_set_simple(out, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
    if (site && !gst_structure_has_field(fields, "chroma-site") &&
        implied.chroma_site != in->chroma_site)
        gst_caps_set_simple(out, "chroma-site", G_TYPE_STRING, site, NULL);
}

CarveConfig gst_seam_carve_format_config(const GstVideoInfo *in, const GstVideoInfo *out)
{
    CarveConfig config = {
        .format = CARVE_N_FORMATS,
        .in = {in->width, in->height},
        .out = {out->width, out->height},
        .pixel_stretch = (gdouble)out->par_n / out->par_d * in->par_d / in->par_n,
        .cosited_x = in->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED,
        .cosited_y = in->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED,
    };

    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (formats[i].video == GST_VIDEO_INFO_FORMAT(in))
            config.format = formats[i].carve;
    if (in->fps_n > 0)
        config.frame_duration =
            (gint64)gst_util_uint64_scale_int_ceil(GST_SECOND, in->fps_d, in->fps_n);
    return config;
}
