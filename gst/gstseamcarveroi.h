/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Regions of interest (ROI). This gives the engine the boxes to protect, moves metas to output
 * coordinates, and moves mouse events back to input coordinates. */

#ifndef GST_SEAM_CARVE_ROI_H
#define GST_SEAM_CARVE_ROI_H

#include "gstseamcarvecrop.h"
#include "gstseamcarvepanes.h"
#include "gstseamcarveprops.h"

typedef struct GstSeamCarveRoi {
    GstElement *element;

    /* The element's object lock guards these. */
    GstSeamCarveProps *props;
    /* Those of the last output frame, which the streaming thread may read without the lock. They
     * are too large to be part of a GObject. */
    GstSeamCarvePanes *panes;
    GstSeamCarveCrop crop; /* of that frame's input */

    /* Only the streaming thread uses these. */
    CarveRegion regions[CARVE_MAX_REGIONS];
    gboolean warned_of_overflow;
} GstSeamCarveRoi;

/* Forgets the previous stream. */
void gst_seam_carve_roi_reset(GstSeamCarveRoi *self);

/* Gives `frame` the boxes of the regions property. They stay valid until the next call. Posts an
 * error if it fails. */
gboolean gst_seam_carve_roi_set_regions(GstSeamCarveRoi *self, CarveFrame *frame);

/* Adds to the engine's next frame those of the buffer's ROI metas and GstAnalytics detections whose
 * type is in roi-types, each with its class and score. */
CarveStatus gst_seam_carve_roi_add_detections(GstSeamCarveRoi *self, GstBuffer *buffer,
                                              const GstSeamCarveCrop *crop, CarveEngine *engine);

/* Whether gst_seam_carve_roi_map_metas() deals with a kind of meta. */
gboolean gst_seam_carve_roi_maps_meta(GType api);

/* Copies the ROI, overlay and GstAnalytics metas of `input` to `output`, moved through the panes of
 * the frame that the engine has just output, and keeps those for mouse events. Warns once if the
 * protected areas did not fit the output. */
void gst_seam_carve_roi_map_metas(GstSeamCarveRoi *self, const CarveEngine *engine,
                                  const GstSeamCarveCrop *crop, GstBuffer *input,
                                  GstBuffer *output);

/* Takes ownership of a navigation event, and returns it with its pointer in input coordinates. */
GstEvent *gst_seam_carve_roi_map_navigation(GstSeamCarveRoi *self, GstEvent *event);

#endif
