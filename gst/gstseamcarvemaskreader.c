/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemaskreader.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <gst/gst.h>

/* This bounds the time that a decoder can spend looking for a picture. */
#define MAX_FILE_MIB 1024

gboolean gst_seam_carve_mask_reader_fail(GstSeamCarveMaskReader *reader, const gchar *format, ...)
{
    va_list arguments;

    if (reader->error || reader->is_interrupted(reader->data))
        return FALSE;
    va_start(arguments, format);
    reader->error =
        g_error_new_valist(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, format, arguments);
    va_end(arguments);
    return FALSE;
}

gboolean gst_seam_carve_mask_reader_open(GstSeamCarveMaskReader *reader, const gchar *location)
{
    GStatBuf status;

    if (g_stat(location, &status))
        return gst_seam_carve_mask_reader_fail(reader, "%s.", g_strerror(errno));
    /* A pipe or a device could block, where nothing can interrupt it. */
    if (!S_ISREG(status.st_mode))
        return gst_seam_carve_mask_reader_fail(reader, "It is not a file.");
    if (status.st_size == 0)
        return gst_seam_carve_mask_reader_fail(reader, "It is empty.");
    if (status.st_size > MAX_FILE_MIB << 20)
        return gst_seam_carve_mask_reader_fail(reader, "It is too large: the limit is %d MiB.",
                                               MAX_FILE_MIB);
    reader->file = g_fopen(location, "rbe");
    return reader->file || gst_seam_carve_mask_reader_fail(reader, "%s.", g_strerror(errno));
}

void gst_seam_carve_mask_reader_clear(GstSeamCarveMaskReader *reader)
{
    g_clear_pointer(&reader->file, fclose);
    g_clear_pointer(&reader->pixels, g_free);
    g_clear_error(&reader->error);
}

gsize gst_seam_carve_mask_reader_read(GstSeamCarveMaskReader *reader, guint8 *bytes, gsize least,
                                      gsize most)
{
    if (reader->is_interrupted(reader->data))
        return 0;

    const gsize n = fread(bytes, 1, most, reader->file);
    if (n >= least && !ferror(reader->file))
        return n;
    gst_seam_carve_mask_reader_fail(reader, "%s.",
                                    ferror(reader->file) ? g_strerror(errno) : "It is truncated");
    return 0;
}

gboolean gst_seam_carve_mask_reader_allocate(GstSeamCarveMaskReader *reader, guint width,
                                             guint height)
{
    if (MAX(width, height) > CARVE_MAX_SIDE)
        return gst_seam_carve_mask_reader_fail(
            reader, "It is too large at %ux%u: the limit is %d pixels a side.", width, height,
            CARVE_MAX_SIDE);
    reader->size = (CarveSize){width, height};
    reader->pixels = g_try_new(GstSeamCarveMaskPixel, (gsize)width * height);
    return reader->pixels || gst_seam_carve_mask_reader_fail(reader, "Out of memory.");
}
