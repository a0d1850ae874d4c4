/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a mask from a PNG or JPEG file, with GStreamer's own decoders. */

#ifndef GST_SEAM_CARVE_MASK_H
#define GST_SEAM_CARVE_MASK_H

#include <gst/gst.h>

#include "carve/carve.h"

/* Returns a byte for each pixel, without gaps. What is bright is marked; or, in a layer that was
 * painted over nothing, whatever is there. */
guint8 *gst_seam_carve_mask_read(const gchar *location, CarveSize *size, GError **error);

#endif
