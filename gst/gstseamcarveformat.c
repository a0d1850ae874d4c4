/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveformat.h"

#include "carve/base/format_table.h"

#if G_BYTE_ORDER == G_LITTLE_ENDIAN
#define GST_VIDEO_FORMAT_NATIVE(name) GST_VIDEO_FORMAT_##name##LE
#else
#define GST_VIDEO_FORMAT_NATIVE(name) GST_VIDEO_FORMAT_##name##BE
#endif

#define ALIAS(name, video) {GST_VIDEO_FORMAT_##video, CARVE_FORMAT_##name},
#define FORMAT(name, video, ...) ALIAS(name, video)

static const struct {
    GstVideoFormat video;
    CarveFormat carve;
} formats[] = {CARVE_FORMATS(FORMAT, ALIAS)};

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
