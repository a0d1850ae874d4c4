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

gboolean gst_seam_carve_analytics_is_meta(GType api)
{
    return api == GST_ANALYTICS_RELATION_META_API_TYPE;
}

/* GstAnalytics can neither change nor remove an entry, so a meta is built anew, entry by entry. */
typedef struct Entry {
    GstAnalyticsMtd original, copy;
    gboolean is_detection, is_copied;
} Entry;

static gboolean copy_detection(Entry *entry, const GstSeamCarvePanes *panes,
                               const GstSeamCarveCrop *crop, GstAnalyticsRelationMeta *to)
{
    CarveBox box;
    gfloat confidence;

    return gst_analytics_od_mtd_get_location(&entry->original, &box.x, &box.y, &box.width,
                                             &box.height, &confidence) &&
           gst_seam_carve_panes_find(panes, gst_seam_carve_crop_box(crop->stored, box), &box) &&
           gst_analytics_relation_meta_add_od_mtd(
               to, gst_analytics_od_mtd_get_obj_type(&entry->original), box.x, box.y, box.width,
               box.height, confidence, &entry->copy);
}

static gboolean copy_classification(Entry *entry, GstAnalyticsRelationMeta *to)
{
    const gsize n = gst_analytics_cls_mtd_get_length(&entry->original);
    gfloat *levels = g_new(gfloat, n);
    GQuark *classes = g_new(GQuark, n);

    for (gsize i = 0; i < n; i++) {
        levels[i] = gst_analytics_cls_mtd_get_level(&entry->original, i);
        classes[i] = gst_analytics_cls_mtd_get_quark(&entry->original, i);
    }

    const gboolean is_added =
        n && gst_analytics_relation_meta_add_cls_mtd(to, n, levels, classes, &entry->copy);
    g_free(levels);
    g_free(classes);
    return is_added;
}

static gboolean copy_track(Entry *entry, GstAnalyticsRelationMeta *to)
{
    GstClockTime first_seen, last_seen;
    gboolean is_lost;
    guint64 id;

    return gst_analytics_tracking_mtd_get_info(&entry->original, &id, &first_seen, &last_seen,
                                               &is_lost) &&
           gst_analytics_relation_meta_add_tracking_mtd(to, id, first_seen, &entry->copy) &&
           gst_analytics_tracking_mtd_update_last_seen(&entry->copy, last_seen) &&
           (!is_lost || gst_analytics_tracking_mtd_set_lost(&entry->copy));
}

static GstAnalyticsRelTypes relation(const Entry *first, const Entry *second)
{
    return gst_analytics_relation_meta_get_relation(first->original.meta, first->original.id,
                                                    second->original.id);
}

/* Whether an entry describes detections, of which none is left. It would otherwise seem to describe
 * the whole frame. */
static gboolean is_orphan(const Entry *entry, const Entry *entries, gsize n)
{
    gboolean has_detections = FALSE;

    for (const Entry *other = entries; other < entries + n; other++) {
        if (!other->is_detection || !(relation(entry, other) || relation(other, entry)))
            continue;
        if (other->is_copied)
            return FALSE;
        has_detections = TRUE;
    }
    return has_detections;
}

static void copy_relations(const Entry *entries, gsize n, GstAnalyticsRelationMeta *to)
{
    for (const Entry *first = entries; first < entries + n; first++)
        for (const Entry *second = entries; first->is_copied && second < entries + n; second++)
            if (second->is_copied && relation(first, second))
                gst_analytics_relation_meta_set_relation(to, relation(first, second),
                                                         first->copy.id, second->copy.id);
}

static void move_meta(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                      GstAnalyticsRelationMeta *from, GstAnalyticsRelationMeta *to)
{
    const gsize length = gst_analytics_relation_get_length(from);
    g_autofree Entry *entries = g_new0(Entry, length);
    gpointer state = NULL;
    gsize n = 0;

    while (n < length && gst_analytics_relation_meta_iterate(
                             from, &state, GST_ANALYTICS_MTD_TYPE_ANY, &entries[n].original)) {
        Entry *entry = &entries[n++];

        entry->is_detection =
            gst_analytics_mtd_get_mtd_type(&entry->original) == gst_analytics_od_mtd_get_mtd_type();
        entry->is_copied = entry->is_detection && copy_detection(entry, panes, crop, to);
    }
    for (Entry *entry = entries; entry < entries + n; entry++) {
        const GstAnalyticsMtdType type = gst_analytics_mtd_get_mtd_type(&entry->original);

        if (type == gst_analytics_cls_mtd_get_mtd_type())
            entry->is_copied = !is_orphan(entry, entries, n) && copy_classification(entry, to);
        else if (type == gst_analytics_tracking_mtd_get_mtd_type())
            entry->is_copied = !is_orphan(entry, entries, n) && copy_track(entry, to);
    }
    copy_relations(entries, n, to);
}

void gst_seam_carve_analytics_move(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                                   GstBuffer *input, GstBuffer *output)
{
    gpointer state = NULL;

    for (GstMeta *meta; (meta = gst_buffer_iterate_meta_filtered(
                             input, &state, GST_ANALYTICS_RELATION_META_API_TYPE));) {
        /* A buffer that returns to its pool keeps this meta, emptied. */
        GstAnalyticsRelationMeta *to = gst_buffer_get_analytics_relation_meta(output);

        move_meta(panes, crop, (GstAnalyticsRelationMeta *)meta,
                  to ? to : gst_buffer_add_analytics_relation_meta(output));
    }
}

#else

void gst_seam_carve_analytics_read(GstBuffer *buffer, GArray *objects)
{
}

gboolean gst_seam_carve_analytics_is_meta(GType api)
{
    return FALSE;
}

void gst_seam_carve_analytics_move(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                                   GstBuffer *input, GstBuffer *output)
{
}

#endif
