/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvememory.h"

#include "gstseamcarvecaps.h"

gboolean gst_seam_carve_memory_is_opaque(const GstCaps *caps)
{
    const GstCapsFeatures *features = gst_caps_get_features(caps, 0);

    if (gst_caps_features_is_any(features))
        return TRUE;

    const guint n_known =
        gst_caps_features_contains(features, GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY) +
        gst_caps_features_contains(features, GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION);
    return gst_caps_features_get_size(features) > n_known;
}

gboolean gst_seam_carve_memory_keeps_size(const GstSeamCarveSize *size, const GstCaps *caps)
{
    const GstStructure *fields = gst_caps_get_structure(caps, 0);
    gint width, height, par_n = 1, par_d = 1;

    if (!gst_structure_get_int(fields, "width", &width) ||
        !gst_structure_get_int(fields, "height", &height))
        return FALSE;
    gst_structure_get_fraction(fields, "pixel-aspect-ratio", &par_n, &par_d);

    const GstVideoRectangle sides =
        gst_seam_carve_size_requested(size, width, height, par_n > 0 ? (gdouble)par_n / par_d : 1);
    return (!sides.w || sides.w == width) && (!sides.h || sides.h == height);
}

GstCaps *gst_seam_carve_memory_template_caps(void)
{
    return gst_caps_merge(gst_seam_carve_caps_all(),
                          gst_caps_from_string("video/x-raw(ANY)"));
}

static void narrow(GstCaps **caps, GstCaps *filter)
{
    gst_caps_take(caps, gst_caps_intersect_full(filter, *caps, GST_CAPS_INTERSECT_FIRST));
}

/* Returns those of `caps` whose format can be carved, whatever their features. */
static GstCaps *with_known_format(GstCaps *caps)
{
    g_autoptr(GstCaps) formats = gst_seam_carve_caps_all();

    gst_caps_set_features_simple(formats, gst_caps_features_new_any());
    return gst_caps_intersect_full(caps, formats, GST_CAPS_INTERSECT_FIRST);
}

/* Returns those of `caps` whose size the properties keep. A range of sizes is narrowed to the sides
 * that are set. It is left out if an aspect ratio counts, which caps cannot express. */
static GstCaps *with_kept_size(const GstCaps *caps, const GstSeamCarveSize *size)
{
    g_autoptr(GstCaps) sides = gst_caps_from_string("video/x-raw(ANY)");
    const gboolean has_ratio = size->aspect_n && !(size->width && size->height);
    GstCaps *kept = gst_caps_new_empty();

    if (size->width)
        gst_caps_set_simple(sides, "width", G_TYPE_INT, size->width, NULL);
    if (size->height)
        gst_caps_set_simple(sides, "height", G_TYPE_INT, size->height, NULL);
    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        g_autoptr(GstCaps) one = gst_caps_copy_nth(caps, i);

        if (!has_ratio || gst_seam_carve_memory_keeps_size(size, one))
            gst_caps_append(kept, gst_caps_intersect(one, sides));
    }
    return kept;
}

GstCaps *gst_seam_carve_memory_transform_caps(const GstSeamCarveProps *props, gboolean must_carve,
                                              GstPadDirection direction, const GstCaps *caps,
                                              GstCaps *filter)
{
    g_autoptr(GstCaps) carved = gst_caps_new_empty(), opaque = gst_caps_new_empty();

    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        g_autoptr(GstCaps) one = gst_caps_copy_nth(caps, i);

        if (!gst_seam_carve_memory_is_opaque(one)) {
            g_autoptr(GstCaps) any_size = gst_seam_carve_caps_any_size(one);
            gst_caps_append(carved, with_known_format(any_size));
        } else if (gst_caps_features_is_any(gst_caps_get_features(one, 0))) {
            /* This includes system memory, in which other formats must still be converted. */
            gst_caps_append(opaque, with_known_format(one));
        } else {
            gst_caps_append(opaque, g_steal_pointer(&one));
        }
    }
    if (filter) {
        narrow(&carved, filter);
        narrow(&opaque, filter);
    }
    if (direction == GST_PAD_SRC)
        gst_caps_take(&opaque,
                      must_carve ? gst_caps_new_empty() : with_kept_size(opaque, &props->size));
    return gst_caps_merge(g_steal_pointer(&carved), g_steal_pointer(&opaque));
}
