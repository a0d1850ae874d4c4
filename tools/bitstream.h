/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Edits the colour description in encoded video, in place. */

#ifndef TOOLS_BITSTREAM_H
#define TOOLS_BITSTREAM_H

#include <gst/video/video.h>

/* Makes the description in H.264 parameter sets "unspecified". Returns whether it found one that
 * was `colorimetry`. */
gboolean bitstream_untag_h264_parameters(guint8 *data, guint size, GstVideoColorimetry colorimetry);

/* The same, for those in a frame whose units each follow their length in four bytes. */
void bitstream_untag_h264_frame(guint8 *data, guint size, GstVideoColorimetry colorimetry);

/* Sets the colour space, if this is a key frame in profile 0. */
void bitstream_tag_vp9_frame(guint8 *data, guint size, GstVideoColorMatrix matrix);

#endif
