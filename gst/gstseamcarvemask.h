/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the engine's protect and remove masks as the properties name them. These functions take the
 * object lock of the element, which guards `props`. */

#ifndef GST_SEAM_CARVE_MASK_H
#define GST_SEAM_CARVE_MASK_H

#include <gst/base/gstbasetransform.h>

#include "gstseamcarveprops.h"

/* Marks both masks as changed, for a new engine. A change of state must not wait for them, so this
 * looks only at the first bytes of their files. Until they are loaded the engine has blank ones, so
 * that it reckons with them when it chooses a back end. Posts an error if it fails. */
gboolean gst_seam_carve_mask_start(GstElement *element, GstSeamCarveProps *props,
                                   CarveEngine *engine);

/* Loads the masks that have changed, in the streaming thread. Posts an error if it fails. It gives
 * up soon after the sink pad starts to flush, and leaves the mask to the next call. */
GstFlowReturn gst_seam_carve_mask_load_changed(GstBaseTransform *trans, GstSeamCarveProps *props,
                                               CarveEngine *engine);

/* Returns whether the properties name a remove mask. */
gboolean gst_seam_carve_mask_removes(GstElement *element, const GstSeamCarveProps *props);

#endif
