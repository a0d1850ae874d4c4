/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's properties. */

#ifndef GST_SEAM_CARVE_PROPS_H
#define GST_SEAM_CARVE_PROPS_H

#include "carve/carve.h"
#include "gstseamcarvesize.h"

typedef struct GstSeamCarveProps {
    GstSeamCarveSize size;
    CarveParams params;
    gint max_frame_delay;
} GstSeamCarveProps;

void gst_seam_carve_install_props(GObjectClass *object_class);

#endif
