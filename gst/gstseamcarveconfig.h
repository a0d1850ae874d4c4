/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Configures the engine from the caps, the properties and whether upstream is live. */

#ifndef GST_SEAM_CARVE_CONFIG_H
#define GST_SEAM_CARVE_CONFIG_H

#include "gstseamcarveprivate.h"

/* Returns whether the element decides how many frames it holds: lookahead is -1, or in exact mode
 * max-frame-delay is. */
gboolean gst_seam_carve_holds_by_default(GstSeamCarve *self);

/* Returns whether a view, a remove mask or a plan is set, which rule out passthrough at any size.
 */
gboolean gst_seam_carve_must_carve(GstSeamCarve *self);

/* Returns whether a property has changed that needs a new configuration but no new caps. */
gboolean gst_seam_carve_config_is_stale(GstSeamCarve *self);

/* Configures the engine, or switches to passthrough if there is nothing to do. The engine must hold
 * no frame. Posts an error if it fails. */
gboolean gst_seam_carve_configure(GstSeamCarve *self, const GstVideoInfo *in,
                                  const GstVideoInfo *out);

/* Warns once if the layout or the position is set, but the active mode ignores it. Call this for
 * each frame, as both can change while playing. */
void gst_seam_carve_warn_of_ignored_layout(GstSeamCarve *self);

#endif
