/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decodes a mask with libjpeg. */

#ifndef GST_SEAM_CARVE_MASK_JPEG_H
#define GST_SEAM_CARVE_MASK_JPEG_H

#include "gstseamcarvemaskreader.h"

/* Reads the file from its start, and sets the reader's size, orientation and pixels. */
gboolean gst_seam_carve_mask_decode_jpeg(GstSeamCarveMaskReader *reader);

#endif
