/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The rule that turns the width, height and aspect-ratio properties into an output size. The
 * command uses it too, to know the size before it builds its pipeline. */

#ifndef GST_SEAM_CARVE_SIZE_H
#define GST_SEAM_CARVE_SIZE_H

#include <gst/video/video.h>

/* Two pixel aspect ratios count as equal if they differ by at most this fraction (2 %), which a
 * viewer does not notice. */
#define GST_SEAM_CARVE_PAR_TOLERANCE 0.02

/* The size properties. Zero means that one is not set. */
typedef struct GstSeamCarveSize {
    gint width, height;
    gint aspect_n, aspect_d;
} GstSeamCarveSize;

/* Returns the output's sides in `w` and `h`, with 0 for a side that the properties leave open.
 * `par` is the output's pixel aspect ratio. */
GstVideoRectangle gst_seam_carve_size_requested(const GstSeamCarveSize *size, gint in_width,
                                                gint in_height, gdouble par);

/* Returns the size that the element gives to a `width` x `height` input, if pixels are square and
 * downstream accepts any size. */
GstVideoRectangle gst_seam_carve_size_for(const GstSeamCarveSize *size, gint width, gint height);

#endif
