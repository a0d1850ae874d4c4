/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the object detections of GstAnalytics, which GStreamer has from 1.24. Where the element is
 * built without that library, no buffer has any. */

#ifndef GST_SEAM_CARVE_ANALYTICS_H
#define GST_SEAM_CARVE_ANALYTICS_H

#include <gst/gst.h>

#include "carve/carve.h"

/* A box from an upstream detector, as the detector has described it. */
typedef struct GstSeamCarveObject {
    GQuark type; /* may be 0 */
    CarveBox box;
    gdouble confidence;
} GstSeamCarveObject;

/* Appends a GstSeamCarveObject to `objects` for each detection on the buffer. */
void gst_seam_carve_analytics_read(GstBuffer *buffer, GArray *objects);

#endif
