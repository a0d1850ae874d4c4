/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From the caps, the properties and upstream to the engine's configuration. */

#ifndef GST_SEAM_CARVE_CONFIG_H
#define GST_SEAM_CARVE_CONFIG_H

#include "gstseamcarveprivate.h"

/* Whether the properties leave it to the element how many frames are held. */
gboolean gst_seam_carve_holds_by_default(GstSeamCarve *self);

/* Whether a property has changed that needs a new configuration, but no new caps. */
gboolean gst_seam_carve_config_is_stale(GstSeamCarve *self);

/* The engine must hold no frame. Posts an error if it fails. */
gboolean gst_seam_carve_configure(GstSeamCarve *self, const GstVideoInfo *in,
                                  const GstVideoInfo *out);

/* Logs the engine's choice, and sets the property. */
void gst_seam_carve_report_backend(GstSeamCarve *self);

#endif
