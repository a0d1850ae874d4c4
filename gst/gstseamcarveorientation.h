/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows a stream's image-orientation tag, by the rules of videoflip: the stream's own tag
 * overrules the global one, and a tag list replaces the earlier one of its scope. */

#ifndef GST_SEAM_CARVE_ORIENTATION_H
#define GST_SEAM_CARVE_ORIENTATION_H

#include <gst/gst.h>

/* All zeros is a stream without tags. */
typedef struct GstSeamCarveOrientation {
    gint stream, global; /* EXIF's number from the tags of each scope, or 0 if they have none */
    guint stream_hash;   /* of the stream's ID */
} GstSeamCarveOrientation;

/* Takes note of a tag or stream-start event, and ignores any other. */
void gst_seam_carve_orientation_update(GstSeamCarveOrientation *self, GstEvent *event);

/* Returns EXIF's number for the orientation, from 1 to 8. */
gint gst_seam_carve_orientation_get(const GstSeamCarveOrientation *self);

#endif
