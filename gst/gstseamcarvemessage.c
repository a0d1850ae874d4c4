/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemessage.h"

#include <math.h>

#include "gstseamcarveplanformat.h"

/* Shares of the picture that differ by no more than this count as equal. It is the precision of a
 * saved plan, and a sixth of a pixel at most. */
#define SHARE_TOLERANCE 1e-5

static GstSeamCarveReport make_report(const GstSeamCarvePanes *panes)
{
    if (!panes)
        return (GstSeamCarveReport){CARVE_LAYOUT_SINGLE, 1, {{0, 0, 1, 1}}, {{0, 0, 1, 1}}};

    GstSeamCarveReport report = {panes->layout, panes->count};
    for (gint i = 0; i < panes->count; i++) {
        const GstSeamCarvePane *pane = &panes->panes[i];
        const gdouble width = pane->map.out.width, height = pane->map.out.height;

        report.from[i] = pane->from;
        report.to[i] = (CarveArea){pane->to.x / width, pane->to.y / height, pane->to.width / width,
                                   pane->to.height / height};
    }
    return report;
}

static gboolean areas_are_equal(CarveArea a, CarveArea b)
{
    return fabs(a.x - b.x) <= SHARE_TOLERANCE && fabs(a.y - b.y) <= SHARE_TOLERANCE &&
           fabs(a.width - b.width) <= SHARE_TOLERANCE &&
           fabs(a.height - b.height) <= SHARE_TOLERANCE;
}

static gboolean reports_are_equal(const GstSeamCarveReport *a, const GstSeamCarveReport *b)
{
    gboolean are_equal = a->layout == b->layout && a->n_panes == b->n_panes;

    for (gint i = 0; i < a->n_panes && are_equal; i++)
        are_equal = areas_are_equal(a->from[i], b->from[i]) && areas_are_equal(a->to[i], b->to[i]);
    return are_equal;
}

static void set_area(GstStructure *pane, const gchar *field, CarveArea area)
{
    const gdouble shares[] = {area.x, area.y, area.width, area.height};
    GValue array = G_VALUE_INIT;

    gst_value_array_init(&array, G_N_ELEMENTS(shares));
    for (gsize i = 0; i < G_N_ELEMENTS(shares); i++) {
        GValue share = G_VALUE_INIT;

        g_value_set_double(g_value_init(&share, G_TYPE_DOUBLE), shares[i]);
        gst_value_array_append_and_take_value(&array, &share);
    }
    gst_structure_take_value(pane, field, &array);
}

static void set_panes(GstStructure *fields, const GstSeamCarveReport *report)
{
    GValue array = G_VALUE_INIT;

    gst_value_array_init(&array, report->n_panes);
    for (gint i = 0; i < report->n_panes; i++) {
        GstStructure *pane = gst_structure_new_empty("pane");
        GValue value = G_VALUE_INIT;

        set_area(pane, "from", report->from[i]);
        set_area(pane, "to", report->to[i]);
        g_value_take_boxed(g_value_init(&value, GST_TYPE_STRUCTURE), pane);
        gst_value_array_append_and_take_value(&array, &value);
    }
    gst_structure_take_value(fields, "panes", &array);
}

static GstStructure *describe(const GstSeamCarveReport *report, const GstSegment *segment,
                              GstClockTime timestamp)
{
    const gchar *layout = gst_seam_carve_layout_name(report->layout);
    GstClockTime stream_time = GST_CLOCK_TIME_NONE, running_time = GST_CLOCK_TIME_NONE;

    if (segment->format == GST_FORMAT_TIME) {
        stream_time = gst_segment_to_stream_time(segment, GST_FORMAT_TIME, timestamp);
        running_time = gst_segment_to_running_time(segment, GST_FORMAT_TIME, timestamp);
    }
    GstStructure *fields =
        gst_structure_new("seamcarve", "timestamp", G_TYPE_UINT64, timestamp, "stream-time",
                          G_TYPE_UINT64, stream_time, "running-time", G_TYPE_UINT64, running_time,
                          "layout", G_TYPE_STRING, layout ? layout : "single", NULL);
    set_panes(fields, report);
    return fields;
}

void gst_seam_carve_message_post(GstBaseTransform *trans, GstSeamCarveProps *props,
                                 GstSeamCarveReport *last, const GstSeamCarvePanes *panes,
                                 const GstBuffer *buffer)
{
    GST_OBJECT_LOCK(trans);
    const gboolean is_on = props->post_messages, has_posted = props->has_posted;
    props->has_posted = is_on;
    GST_OBJECT_UNLOCK(trans);
    if (!is_on)
        return;

    const GstSeamCarveReport report = make_report(panes);
    if (has_posted && reports_are_equal(&report, last))
        return;
    *last = report;
    gst_element_post_message(
        GST_ELEMENT(trans),
        gst_message_new_element(GST_OBJECT(trans),
                                describe(&report, &trans->segment, GST_BUFFER_PTS(buffer))));
}
