/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The seamcarve element's type, for the plugin and for programs that link the element statically.
 * All else about an instance is reached through its properties. */

#ifndef GST_SEAM_CARVE_H
#define GST_SEAM_CARVE_H

#include <gst/video/gstvideofilter.h>

#include "carve/carve.h"

#define GST_TYPE_SEAM_CARVE (gst_seam_carve_get_type())
G_DECLARE_FINAL_TYPE(GstSeamCarve, gst_seam_carve, GST, SEAM_CARVE, GstVideoFilter)

GST_ELEMENT_REGISTER_DECLARE(seamcarve)

/* Returns whether the element would accept a GstValueArray as its regions property. */
gboolean gst_seam_carve_regions_are_valid(const GValue *array);

/* Returns the mode in which the last caps were handled, which is never CARVE_MODE_AUTO. */
CarveMode gst_seam_carve_get_active_mode(GstSeamCarve *self);

#endif
