/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads and moves the metadata of GstAnalytics, which GStreamer has from 1.24. Where the element is
 * built without that library, no buffer has any. */

#ifndef GST_SEAM_CARVE_ANALYTICS_H
#define GST_SEAM_CARVE_ANALYTICS_H

#include "gstseamcarvecrop.h"
#include "gstseamcarvepanes.h"

/* A box from an upstream detector, as the detector has described it. */
typedef struct GstSeamCarveObject {
    GQuark type; /* may be 0 */
    CarveBox box;
    gdouble confidence;
} GstSeamCarveObject;

/* Appends a GstSeamCarveObject to `objects` for each detection on the buffer. */
void gst_seam_carve_analytics_read(GstBuffer *buffer, GArray *objects);

gboolean gst_seam_carve_analytics_is_meta(GType api);

/* Gives `output` the detections of `input` that a pane shows, moved into it, with classifications,
 * tracks and the relations between them. Other kinds, such as masks, cannot be moved. */
void gst_seam_carve_analytics_move(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                                   GstBuffer *input, GstBuffer *output);

#endif
