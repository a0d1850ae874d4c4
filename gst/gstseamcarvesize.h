/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps: which output size and pixel shape follow from the properties, the input and downstream. */

#ifndef GST_SEAM_CARVE_SIZE_H
#define GST_SEAM_CARVE_SIZE_H

#include <gst/video/video.h>

/* The share by which a pixel's shape can change unseen. */
#define GST_SEAM_CARVE_UNSEEN_DISTORTION 0.02

/* The size properties. Zero means not set. */
typedef struct GstSeamCarveSize {
    gint width, height;
    gint aspect_n, aspect_d;
} GstSeamCarveSize;

/* For square pixels, and a downstream that takes anything. */
GstVideoRectangle gst_seam_carve_size_for(const GstSeamCarveSize *size, gint width, gint height);

/* A copy of `caps` that allows any size and pixel shape. */
GstCaps *gst_seam_carve_size_open_caps(const GstCaps *caps);

/* Fixed caps from among `allowed`. If those rule out the size that the properties ask for, returns
 * NULL. Either way that size is left in `wanted`. */
GstCaps *gst_seam_carve_size_fixate(const GstSeamCarveSize *size, const GstVideoInfo *in,
                                    GstCaps *allowed, GstVideoRectangle *wanted);

#endif
