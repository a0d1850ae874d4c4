/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps features. The element carves frames in system memory. Frames with any other feature, such as
 * GL memory, are opaque to it, and can only pass through. */

#ifndef GST_SEAM_CARVE_MEMORY_H
#define GST_SEAM_CARVE_MEMORY_H

#include "gstseamcarveprops.h"

/* Whether the first structure of `caps` has features that the element cannot carve. */
gboolean gst_seam_carve_memory_is_opaque(const GstCaps *caps);

/* Whether the size properties leave the size of fixed caps as it is. */
gboolean gst_seam_carve_memory_keeps_size(const GstSeamCarveSize *size, const GstCaps *caps);

/* Returns the caps of the pad templates. */
GstCaps *gst_seam_carve_memory_template_caps(void);

/* Does the work of GstBaseTransform's transform_caps(). What can be carved comes first, at any
 * size. Upstream is offered opaque frames only where the properties let them pass through, so that
 * it chooses system memory otherwise. `must_carve` says that they let none pass. */
GstCaps *gst_seam_carve_memory_transform_caps(const GstSeamCarveProps *props, gboolean must_carve,
                                              GstPadDirection direction, const GstCaps *caps,
                                              GstCaps *filter);

#endif
