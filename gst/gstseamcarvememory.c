/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvememory.h"

#include "gstseamcarvecaps.h"
#include "gstseamcarveconfig.h"
#include "gstseamcarveprivate.h"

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
    return gst_caps_merge(gst_seam_carve_caps_all(), gst_caps_from_string("video/x-raw(ANY)"));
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

/* Returns those of `caps` whose size the properties are sure to keep. A range is no use even if it
 * holds such a size, since hardware decoders choose their memory by the features alone. */
static GstCaps *with_kept_size(const GstCaps *caps, const GstSeamCarveSize *size)
{
    const gboolean keeps_any = !size->width && !size->height && !size->aspect_n;
    GstCaps *kept = gst_caps_new_empty();

    for (guint i = 0; i < gst_caps_get_size(caps); i++) {
        g_autoptr(GstCaps) one = gst_caps_copy_nth(caps, i);

        if (keeps_any || gst_seam_carve_memory_keeps_size(size, one))
            gst_caps_append(kept, g_steal_pointer(&one));
    }
    return kept;
}

GstCaps *gst_seam_carve_memory_transform_caps(GstSeamCarve *self, GstPadDirection direction,
                                              const GstCaps *caps, GstCaps *filter)
{
    GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD(self);
    const GstSeamCarveSize size = gst_seam_carve_current_props(self).size;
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
    /* Before the pad can stream, a query only tests whether a link may work. */
    if (direction == GST_PAD_SRC && gst_pad_is_linked(pad) && gst_pad_is_active(pad))
        gst_caps_take(&opaque, gst_seam_carve_must_carve(self) ? gst_caps_new_empty()
                                                               : with_kept_size(opaque, &size));
    return gst_caps_merge(g_steal_pointer(&carved), g_steal_pointer(&opaque));
}

gboolean gst_seam_carve_memory_awaits_upstream(GstSeamCarve *self)
{
    GstBaseTransform *trans = GST_BASE_TRANSFORM(self);

    if (!self->opaque_caps || !GST_VIDEO_FILTER(self)->negotiated)
        return FALSE;

    const GstSeamCarveSize size = gst_seam_carve_current_props(self).size;
    if (!gst_seam_carve_must_carve(self) &&
        gst_seam_carve_memory_keeps_size(&size, self->opaque_caps))
        self->memory_request = GST_SEAM_CARVE_MEMORY_UNASKED;
    else if (self->memory_request == GST_SEAM_CARVE_MEMORY_UNASKED) {
        self->memory_request = GST_SEAM_CARVE_MEMORY_ASKED;
        gst_base_transform_reconfigure_sink(trans);
    }
    if (self->memory_request != GST_SEAM_CARVE_MEMORY_ASKED)
        return FALSE;
    /* New input caps will renegotiate the output. With the present ones, that would fail. */
    gst_pad_check_reconfigure(trans->srcpad);
    return TRUE;
}

void gst_seam_carve_memory_note_allocation(GstSeamCarve *self)
{
    if (self->memory_request != GST_SEAM_CARVE_MEMORY_ASKED)
        return;
    self->memory_request = GST_SEAM_CARVE_MEMORY_KEPT;
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
}

void gst_seam_carve_memory_set_caps(GstSeamCarve *self, GstCaps *caps)
{
    gst_caps_replace(&self->opaque_caps,
                     caps && gst_seam_carve_memory_is_opaque(caps) ? caps : NULL);
    self->memory_request = GST_SEAM_CARVE_MEMORY_UNASKED;
}
