/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveanalytics.h"

#ifdef HAVE_GST_ANALYTICS

#include <gst/analytics/analytics.h>

static void read_meta(GstAnalyticsRelationMeta *meta, GArray *objects)
{
    GstAnalyticsODMtd detection;
    gpointer state = NULL;

    while (gst_analytics_relation_meta_iterate(meta, &state, gst_analytics_od_mtd_get_mtd_type(),
                                               &detection)) {
        CarveBox box;
        gfloat confidence;

        if (gst_analytics_od_mtd_get_location(&detection, &box.x, &box.y, &box.width, &box.height,
                                              &confidence)) {
            const GstSeamCarveObject object = {gst_analytics_od_mtd_get_obj_type(&detection), box,
                                               confidence};
            g_array_append_val(objects, object);
        }
    }
}

void gst_seam_carve_analytics_read(GstBuffer *buffer, GArray *objects)
{
    gpointer state = NULL;

    for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                             buffer, &state, GST_ANALYTICS_RELATION_META_API_TYPE));)
        read_meta((GstAnalyticsRelationMeta *)meta, objects);
}

#else

void gst_seam_carve_analytics_read(GstBuffer *buffer, GArray *objects)
{
}

#endif
