/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps negotiation: the formats that the element offers, the output caps that it chooses, and what
 * they mean to the engine. */

#ifndef GST_SEAM_CARVE_CAPS_H
#define GST_SEAM_CARVE_CAPS_H

#include "carve/carve.h"
#include "gstseamcarvesize.h"

/* Returns caps with every format that the element takes in a kind of memory. They allow any size,
 * so that a frame beyond CARVE_MAX_SIDE gets an error that names the limit, and not a bare "not
 * negotiated". */
GstCaps *gst_seam_carve_caps_all(CarveMemory memory);

/* Returns a copy of `caps` that allows any size and any pixel aspect ratio. */
GstCaps *gst_seam_carve_caps_any_size(const GstCaps *caps);

/* Chooses fixed output caps from `allowed`, or returns NULL if those rule out the size that the
 * properties ask for. In both cases, it stores that size in `wanted`. */
GstCaps *gst_seam_carve_caps_fixate(const GstSeamCarveSize *size, const GstVideoInfo *in,
                                    GstCaps *allowed, GstVideoRectangle *wanted);

/* Where caps name no colorimetry or chroma siting, GStreamer guesses them from the frame size, so
 * resizing could change them. If it would, this writes the input's values into the fixed caps
 * `out`. */
void gst_seam_carve_caps_keep_colorimetry(GstCaps *out, const GstVideoInfo *in);

/* Returns the fields of the engine's configuration that follow from the caps. The others are zero.
 */
CarveConfig gst_seam_carve_caps_to_config(const GstVideoInfo *in, const GstVideoInfo *out);

#endif
