/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps: which output size and pixel shape follow from the properties, the input and downstream. */

#ifndef GST_SEAM_CARVE_SIZE_H
#define GST_SEAM_CARVE_SIZE_H

#include <gst/video/video.h>

/* The size properties. Zero means not set. */
typedef struct GstSeamCarveSize {
    gint width, height;
    gint aspect_n, aspect_d;
} GstSeamCarveSize;

/* A copy of `caps` that allows any size and pixel shape. */
GstCaps *gst_seam_carve_size_open_caps(const GstCaps *caps);

/* Fixed caps from among `allowed`. If those rule out the size that the properties ask for, returns
 * NULL. Either way that size is left in `wanted`. */
GstCaps *gst_seam_carve_size_fixate(const GstSeamCarveSize *size, const GstVideoInfo *in,
                                    GstCaps *allowed, GstVideoRectangle *wanted);

#endif
