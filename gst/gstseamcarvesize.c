/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvesize.h"

#include <math.h>

GstCaps *gst_seam_carve_size_open_caps(const GstCaps *caps)
{
    GstCaps *open = gst_caps_copy(caps);

    gst_caps_set_simple(open, "width", GST_TYPE_INT_RANGE, 1, G_MAXINT, "height",
                        GST_TYPE_INT_RANGE, 1, G_MAXINT, "pixel-aspect-ratio",
                        GST_TYPE_FRACTION_RANGE, 1, G_MAXINT, G_MAXINT, 1, NULL);
    return open;
}

/* Narrows `caps` to the given fields, unless that leaves nothing. */
static gboolean G_GNUC_NULL_TERMINATED prefer(GstCaps **caps, const gchar *field, ...)
{
    va_list fields;
    va_start(fields, field);
    g_autoptr(GstCaps) filter =
        gst_caps_new_full(gst_structure_new_valist("video/x-raw", field, fields), NULL);
    va_end(fields);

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

/* Keeps the input's pixel shape, or else the nearest that downstream takes, and returns it. */
static gdouble fix_pixel_shape(GstCaps **caps, const GstVideoInfo *in)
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

/* The nearest even length, as encoders want. Rounding alone never takes it past the input's. */
static gint derive_side(gdouble exact, gint input)
{
    const gint even = 2 * (gint)CLAMP(round(exact / 2), 1, G_MAXINT / 2);
    return even > input && round(exact) <= input ? MAX(even - 2, 1) : even;
}

/* The sides that the properties decide; 0 for the others. */
static GstVideoRectangle requested_sides(const GstSeamCarveSize *size, const GstVideoInfo *in,
                                         gdouble pixel_shape)
{
    GstVideoRectangle sides = {.w = size->width, .h = size->height};
    if (!size->aspect_n || (sides.w && sides.h))
        return sides;

    const gdouble shape = (gdouble)size->aspect_n / size->aspect_d / pixel_shape;
    if (!sides.w && !sides.h) {
        if (round(in->height * shape) < in->width)
            sides.h = in->height;
        else if (round(in->width / shape) < in->height)
            sides.w = in->width;
        else
            return (GstVideoRectangle){.w = in->width, .h = in->height};
    }
    if (sides.w)
        sides.h = derive_side(sides.w / shape, in->height);
    else
        sides.w = derive_side(sides.h * shape, in->width);
    return sides;
}

GstVideoRectangle gst_seam_carve_size_for(const GstSeamCarveSize *size, gint width, gint height)
{
    const GstVideoRectangle sides =
        requested_sides(size, &(GstVideoInfo){.width = width, .height = height}, 1);
    return (GstVideoRectangle){.w = sides.w ? sides.w : width, .h = sides.h ? sides.h : height};
}

GstCaps *gst_seam_carve_size_fixate(const GstSeamCarveSize *size, const GstVideoInfo *in,
                                    GstCaps *allowed, GstVideoRectangle *wanted)
{
    g_autoptr(GstCaps) caps = gst_caps_ref(allowed);
    const GstVideoRectangle sides = requested_sides(size, in, fix_pixel_shape(&caps, in));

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
