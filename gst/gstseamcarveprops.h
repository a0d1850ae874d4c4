/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's properties. */

#ifndef GST_SEAM_CARVE_PROPS_H
#define GST_SEAM_CARVE_PROPS_H

#include "carve/carve.h"
#include "gstseamcarvesize.h"

typedef struct GstSeamCarveProps {
    GstSeamCarveSize size;
    CarveParams params;
    CarveControls controls;
    CarveView view;
    /* These are read only under the lock. */
    gchar *mask_locations[CARVE_N_MASKS], *roi_types;
    GValue regions;
    guint changed_masks; /* a bit for each */
    gint cuda_device_id, max_frame_delay;
    gint64 lookahead;
    CarveBackend active_backend; /* automatic while stopped */
} GstSeamCarveProps;

void gst_seam_carve_install_props(GObjectClass *object_class);
void gst_seam_carve_props_clear(GstSeamCarveProps *props);

/* Sets the read-only property, and notifies if it changed. */
void gst_seam_carve_set_active_backend(GObject *object, CarveBackend backend);

#endif
