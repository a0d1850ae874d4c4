/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the orientation in a picture's EXIF data. */

#ifndef GST_SEAM_CARVE_EXIF_H
#define GST_SEAM_CARVE_EXIF_H

#include <glib.h>

/* `data` is a TIFF structure, with or without the "Exif" that precedes it in a JPEG file. Returns
 * EXIF's number for the orientation, from 1 to 8, or 0 if the data hold none. */
gint gst_seam_carve_exif_orientation(const guint8 *data, gsize size);

#endif
