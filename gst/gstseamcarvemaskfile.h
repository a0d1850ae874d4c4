/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a PNG or JPEG file as a mask. Its first bytes decide the format; its name does not matter.
 * Each call takes a new reader, which the caller clears. */

#ifndef GST_SEAM_CARVE_MASK_FILE_H
#define GST_SEAM_CARVE_MASK_FILE_H

#include "gstseamcarvemasklevels.h"

/* Returns whether the file can be opened, and starts as one of the formats does. This is quick. */
gboolean gst_seam_carve_mask_file_check(GstSeamCarveMaskReader *reader, const gchar *location);

/* The data of the result are NULL if it fails, or is interrupted. */
GstSeamCarveMaskLevels gst_seam_carve_mask_file_read(GstSeamCarveMaskReader *reader,
                                                     const gchar *location);

#endif
