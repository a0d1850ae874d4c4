/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps features. The element carves frames in system memory and, if it can use a GPU, in CUDA
 * memory. Frames with any other feature, such as GL memory, are opaque to it, and can only pass
 * through. */

#ifndef GST_SEAM_CARVE_MEMORY_H
#define GST_SEAM_CARVE_MEMORY_H

#include "gstseamcarve.h"
#include "gstseamcarveprops.h"

/* How far upstream is with a request to give up opaque frames. */
typedef enum GstSeamCarveMemoryRequest {
    GST_SEAM_CARVE_MEMORY_UNASKED,
    GST_SEAM_CARVE_MEMORY_ASKED,
    GST_SEAM_CARVE_MEMORY_KEPT,
} GstSeamCarveMemoryRequest;

/* Whether frames of fixed caps can be carved in CUDA memory. */
gboolean gst_seam_carve_memory_is_cuda(GstSeamCarve *self, const GstCaps *caps);

/* Whether they can be carved neither there nor in system memory, because of their features. */
gboolean gst_seam_carve_memory_is_opaque(GstSeamCarve *self, const GstCaps *caps);

/* Whether the size properties leave the size of fixed caps as it is. */
gboolean gst_seam_carve_memory_keeps_size(const GstSeamCarveSize *size, const GstCaps *caps);

/* Returns the caps of the pad templates. */
GstCaps *gst_seam_carve_memory_template_caps(void);

/* Does the work of GstBaseTransform's transform_caps(). What can be carved comes first, at any
 * size, and in the same kind of memory before the other. Upstream is offered opaque frames only
 * where the properties let them pass through, so that it chooses system memory otherwise. */
GstCaps *gst_seam_carve_memory_transform_caps(GstSeamCarve *self, GstPadDirection direction,
                                              const GstCaps *caps, GstCaps *filter);

/* Returns those of the `allowed` output caps that are in the best memory for the input's caps `in`,
 * or all of them if none is. */
GstCaps *gst_seam_carve_memory_prefer(GstSeamCarve *self, const GstCaps *in, GstCaps *allowed);

/* Takes note of the caps, or of NULL for both at the end. */
void gst_seam_carve_memory_set_caps(GstSeamCarve *self, GstCaps *in, const GstCaps *out);

/* If the properties no longer let opaque frames pass, this asks upstream to choose again. Returns
 * whether it has yet to, in which case the next frame passes all the same. */
gboolean gst_seam_carve_memory_awaits_upstream(GstSeamCarve *self);

/* An allocation query ends upstream's negotiation. If that has kept the caps, they are refused. */
void gst_seam_carve_memory_note_allocation(GstSeamCarve *self);

#endif
