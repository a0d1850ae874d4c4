/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns on the engine's detectors, as the detect and model-directory properties ask. */

#ifndef GST_SEAM_CARVE_DETECT_H
#define GST_SEAM_CARVE_DETECT_H

#include "gstseamcarveprops.h"

/* Loads the models, and posts an error if it fails. If detect=auto has to do without a model, this
 * posts a GST_RESOURCE_ERROR_NOT_FOUND warning, once in a process. It takes the element's object
 * lock to read `props`. */
gboolean gst_seam_carve_detect_start(GstElement *element, const GstSeamCarveProps *props,
                                     CarveEngine *engine);

#endif
