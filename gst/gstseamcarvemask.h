/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Loads the protect and remove masks into the engine from PNG or JPEG files, with GStreamer's own
 * decoders. These functions take the object lock of `element`, which guards `props`. */

#ifndef GST_SEAM_CARVE_MASK_H
#define GST_SEAM_CARVE_MASK_H

#include "gstseamcarveprops.h"

/* Loads both masks, for a new engine. Posts an error if it fails. */
gboolean gst_seam_carve_mask_load_all(GstElement *element, GstSeamCarveProps *props,
                                      CarveEngine *engine);

/* Loads the masks whose location has been set since they were last loaded. Posts an error if it
 * fails. */
gboolean gst_seam_carve_mask_load_changed(GstElement *element, GstSeamCarveProps *props,
                                          CarveEngine *engine);

/* Returns whether the properties name a remove mask. */
gboolean gst_seam_carve_mask_removes(GstElement *element, const GstSeamCarveProps *props);

#endif
