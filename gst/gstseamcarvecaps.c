/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvecaps.h"

#include "gstseamcarvecuda.h"

#if G_BYTE_ORDER == G_LITTLE_ENDIAN
#define GST_VIDEO_FORMAT_NATIVE(name) GST_VIDEO_FORMAT_##name##LE
#else
#define GST_VIDEO_FORMAT_NATIVE(name) GST_VIDEO_FORMAT_##name##BE
#endif

/* X(GstVideoFormat, CarveFormat) for every format that the element takes, the preferred ones first.
 * The engine treats a padding byte as alpha, so RGBx and RGBA are the same to it. */
#define FORMATS(X)                                                                                 \
    X(I420, I420)                                                                                  \
    X(YV12, YV12)                                                                                  \
    X(NV12, NV12)                                                                                  \
    X(NV21, NV21)                                                                                  \
    X(A420, A420)                                                                                  \
    X(Y42B, Y42B)                                                                                  \
    X(Y444, Y444)                                                                                  \
    X(YUY2, YUY2)                                                                                  \
    X(UYVY, UYVY)                                                                                  \
    X(GRAY8, GRAY8)                                                                                \
    X(NATIVE(I420_10), I420_10)                                                                    \
    X(NATIVE(P010_10), P010)                                                                       \
    X(NATIVE(I422_10), I422_10)                                                                    \
    X(NATIVE(Y444_10), Y444_10)                                                                    \
    X(RGBA, RGBA)                                                                                  \
    X(BGRA, BGRA)                                                                                  \
    X(ARGB, ARGB)                                                                                  \
    X(ABGR, ABGR)                                                                                  \
    X(RGBx, RGBA)                                                                                  \
    X(BGRx, BGRA)                                                                                  \
    X(xRGB, ARGB)                                                                                  \
    X(xBGR, ABGR)                                                                                  \
    X(RGB, RGB)                                                                                    \
    X(BGR, BGR)                                                                                    \
    X(NATIVE(RGBA64_), RGBA64)

#define FORMAT_ROW(video, carve) {GST_VIDEO_FORMAT_##video, CARVE_FORMAT_##carve},
#define FORMAT_BIT(video, carve) | (1u << CARVE_FORMAT_##carve)

static const struct {
    GstVideoFormat video;
    CarveFormat carve;
} formats[] = {FORMATS(FORMAT_ROW)};

_Static_assert((0 FORMATS(FORMAT_BIT)) == (1u << CARVE_N_FORMATS) - 1,
               "Every CarveFormat needs a row in FORMATS.");

GstCaps *gst_seam_carve_caps_all(CarveMemory memory)
{
    GstVideoFormat list[G_N_ELEMENTS(formats)];
    guint n = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++)
        if (memory == CARVE_MEMORY_HOST || gst_seam_carve_cuda_has_format(formats[i].video))
            list[n++] = formats[i].video;
    if (!n)
        return gst_caps_new_empty();
    return gst_video_make_raw_caps_with_features(
        list, n,
        memory == CARVE_MEMORY_HOST ? NULL
                                    : gst_caps_features_new(GST_SEAM_CARVE_CUDA_FEATURE, NULL));
}

GstCaps *gst_seam_carve_caps_any_size(const GstCaps *caps)
{
    GstCaps *open = gst_caps_copy(caps);

    gst_caps_set_simple(open, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT, "height",
                        GST_TYPE_INT_RANGE, 1, G_MAXINT, "pixel-aspect-ratio",
                        GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);
    return open;
}

/* Narrows `caps` to the given fields, and returns TRUE. If that would leave them empty, it leaves
 * them unchanged. */
static gboolean G_GNUC_NULL_TERMINATED prefer(GstCaps **caps, const gchar *field, ...)
{
    va_list fields;
    va_start(fields, field);
    g_autoptr(GstCaps) filter =
        gst_caps_new_full(gst_structure_new_valist("video/x-raw", field, fields), NULL);
    va_end(fields);
    gst_caps_set_features_simple(filter, gst_caps_features_new_any());

    g_autoptr(GstCaps) narrowed = gst_caps_intersect_full(*caps, filter, GST_CAPS_INTERSECT_FIRST);
    if (gst_caps_is_empty(narrowed))
        return FALSE;
    gst_caps_replace(caps, narrowed);
    return TRUE;
}

static gboolean prefer_side(GstCaps **caps, const gchar *side, gint length)
{
    return prefer(caps, side, G_TYPE_INT, length, NULL);
}

static gboolean prefer_at_most(GstCaps **caps, const gchar *side, gint length)
{
    return length == 1 ? prefer_side(caps, side, 1)
                       : prefer(caps, side, GST_TYPE_INT_RANGE, 1, length, NULL);
}

/* Narrows `caps` to the input's pixel aspect ratio, or else to the nearest one that they allow, and
 * returns that ratio. */
static gdouble fixate_par(GstCaps **caps, const GstVideoInfo *in)
{
    gint n = in->par_n, d = in->par_d;

    if (!prefer(caps, "pixel-aspect-ratio", GST_TYPE_FRACTION, n, d, NULL)) {
        g_autoptr(GstStructure) first = gst_structure_copy(gst_caps_get_structure(*caps, 0));
        gst_structure_fixate_field_nearest_fraction(first, "pixel-aspect-ratio", n, d);
        gst_structure_get_fraction(first, "pixel-aspect-ratio", &n, &d);
        prefer(caps, "pixel-aspect-ratio", GST_TYPE_FRACTION, n, d, NULL);
    }
    return (gdouble)n / d;
}

GstCaps *gst_seam_carve_caps_fixate(const GstSeamCarveSize *size, const GstVideoInfo *in,
                                    GstCaps *allowed, GstVideoRectangle *wanted)
{
    g_autoptr(GstCaps) caps = gst_caps_ref(allowed);
    const GstVideoRectangle sides =
        gst_seam_carve_size_requested(size, in->width, in->height, fixate_par(&caps, in));

    *wanted = (GstVideoRectangle){.w = sides.w ? sides.w : in->width,
                                  .h = sides.h ? sides.h : in->height};
    if ((sides.w && !prefer_side(&caps, "width", sides.w)) ||
        (sides.h && !prefer_side(&caps, "height", sides.h)))
        return NULL;

    /* With one side set, the other changes only if downstream insists. With neither, downstream's
     * first choice counts, such as the size of its window, if that needs no enlarging. */
    if (sides.w || sides.h)
        prefer(&caps, "width", G_TYPE_INT, wanted->w, "height", G_TYPE_INT, wanted->h, NULL);
    prefer_at_most(&caps, "width", in->width);
    prefer_at_most(&caps, "height", in->height);

    caps = gst_caps_make_writable(gst_caps_truncate(caps));
    gst_structure_fixate_field_nearest_int(gst_caps_get_structure(caps, 0), "width", wanted->w);
    gst_structure_fixate_field_nearest_int(gst_caps_get_structure(caps, 0), "height", wanted->h);
    return gst_caps_fixate(g_steal_pointer(&caps));
}

void gst_seam_carve_caps_keep_colorimetry(GstCaps *out, const GstVideoInfo *in)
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

CarveConfig gst_seam_carve_caps_to_config(const GstVideoInfo *in, const GstVideoInfo *out)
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
