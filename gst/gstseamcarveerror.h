/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's log, and the engine's errors as its messages. */

#ifndef GST_SEAM_CARVE_ERROR_H
#define GST_SEAM_CARVE_ERROR_H

#include <gst/gst.h>

#include "carve/carve.h"

GST_DEBUG_CATEGORY_EXTERN(gst_seam_carve_debug);
#define GST_CAT_DEFAULT gst_seam_carve_debug

/* Posts the engine's last error. */
void gst_seam_carve_post_error(GstElement *element, const CarveEngine *engine, CarveStatus status);

#endif
