/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The seamcarve element's type, for the plugin and for programs that link the element statically.
 * What is not declared here is reached through an instance's properties. */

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

/* Joins two elements, and all that have been joined to `other`, so that they analyse each frame
 * once between them. Call it before either is started. The elements must be given the same buffers
 * and events in turn, and have the same properties for analysis. Each then outputs what it would
 * alone. One thread must do all with them, so set `lookahead`, or a timer may act on another. They
 * may be stopped and freed in any order. */
void gst_seam_carve_share_analysis(GstSeamCarve *self, GstSeamCarve *other);

/* Makes the element do only what save-plan-location needs. It saves the same plan, but renders
 * nothing, and posts no `seamcarve` messages. What it pushes is unspecified. Call it before the
 * element is started. */
void gst_seam_carve_set_planning_only(GstSeamCarve *self, gboolean is_planning_only);

#endif
