/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What steers the engine: controls, masks and regions on the way in; regions and the mouse on the
 * way out and back. */

#ifndef GST_SEAM_CARVE_STEERING_H
#define GST_SEAM_CARVE_STEERING_H

#include "gstseamcarveprops.h"

typedef struct GstSeamCarveSteering {
    GstElement *element;
    /* Under its lock. */
    GstSeamCarveProps *props;
    CarveMap map; /* of the last result; its sizes are 0 before the first */

    /* The streaming thread's. */
    CarveRegion regions[CARVE_MAX_REGIONS];
    gboolean warned_of_overflow;
} GstSeamCarveSteering;

/* These two post an error if they fail. The second readies the engine and `frame` for a buffer. */
gboolean gst_seam_carve_steering_start(GstSeamCarveSteering *self, CarveEngine *engine);
gboolean gst_seam_carve_steering_prepare(GstSeamCarveSteering *self, CarveEngine *engine,
                                         GstBuffer *buffer, CarveFrame *frame);

gboolean gst_seam_carve_steering_removes(const GstSeamCarveSteering *self);

/* Gives `output` the regions of `input`, where they now are. */
void gst_seam_carve_steering_follow(GstSeamCarveSteering *self, const CarveMap *map,
                                    GstBuffer *input, GstBuffer *output);

/* Takes a navigation event, and gives it in the input's coordinates. */
GstEvent *gst_seam_carve_steering_navigate(GstSeamCarveSteering *self, GstEvent *event);

#endif
