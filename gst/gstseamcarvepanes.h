/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The panes of an output frame, and how boxes and points move through them. */

#ifndef GST_SEAM_CARVE_PANES_H
#define GST_SEAM_CARVE_PANES_H

#include <glib.h>

#include "carve/carve.h"

typedef struct GstSeamCarvePane {
    CarveArea from; /* of the input */
    CarveBox to;    /* in the output */
    CarveMap map;
} GstSeamCarvePane;

typedef struct GstSeamCarvePanes {
    CarveLayout layout;
    gint count;
    GstSeamCarvePane panes[CARVE_MAX_PANES];
} GstSeamCarvePanes;

/* Copies the panes of the frame that was last received. */
void gst_seam_carve_panes_read(GstSeamCarvePanes *self, const CarveEngine *engine);

/* Returns the pane that shows the most of a box of the input, or NULL if none shows it. Of panes
 * that show as much, the one that shows it largest counts. Sets `place` to where the box lies in
 * the output, clipped to that pane. */
const GstSeamCarvePane *gst_seam_carve_panes_find(const GstSeamCarvePanes *self, CarveBox box,
                                                  CarveBox *place);

/* Turns a point of the output into the point of the input that it shows. A point that is in no pane
 * counts as the nearest one that is. With no panes, the point stays as it is. */
void gst_seam_carve_panes_map_back(const GstSeamCarvePanes *self, gdouble *x, gdouble *y);

#endif
