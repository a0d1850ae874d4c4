/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The state of one reading of a mask file, which its stages share:
 *
 *     file -> PNG or JPEG decoder -> pixels, as stored -> levels, upright
 *
 * Every stage asks whether it is interrupted for each row or block. A function that fails leaves
 * the cause in `error`, which stays NULL after an interruption. */

#ifndef GST_SEAM_CARVE_MASK_READER_H
#define GST_SEAM_CARVE_MASK_READER_H

#include <glib.h>
#include <stdio.h>

#include "carve/carve.h"

typedef struct GstSeamCarveMaskPixel {
    guint8 brightness; /* of the brightest channel */
    guint8 alpha;
} GstSeamCarveMaskPixel;

typedef struct GstSeamCarveMaskReader {
    /* The caller sets these, and zeroes the rest. Once it has returned TRUE, the function must keep
     * doing so. */
    gboolean (*is_interrupted)(gpointer data);
    gpointer data;

    FILE *file;
    GError *error;

    /* The decoder sets these. */
    CarveSize size;
    gint orientation;              /* EXIF's number, or 0 if the file gives none */
    GstSeamCarveMaskPixel *pixels; /* with no padding between rows */
} GstSeamCarveMaskReader;

gboolean gst_seam_carve_mask_reader_open(GstSeamCarveMaskReader *reader, const gchar *location);
void gst_seam_carve_mask_reader_clear(GstSeamCarveMaskReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GstSeamCarveMaskReader, gst_seam_carve_mask_reader_clear)

/* Records the cause of a failure, unless there is one already or the reading is interrupted.
 * Returns FALSE. */
gboolean gst_seam_carve_mask_reader_fail(GstSeamCarveMaskReader *reader, const gchar *format, ...)
    G_GNUC_PRINTF(2, 3);

/* Reads from `least` to `most` bytes, and returns their number. Returns 0 if it fails. */
gsize gst_seam_carve_mask_reader_read(GstSeamCarveMaskReader *reader, guint8 *bytes, gsize least,
                                      gsize most);

/* Sets the size, and allocates the pixels. */
gboolean gst_seam_carve_mask_reader_allocate(GstSeamCarveMaskReader *reader, guint width,
                                             guint height);

#endif
