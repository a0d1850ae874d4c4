/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemaskfile.h"

#include "gstseamcarvemaskjpeg.h"
#include "gstseamcarvemaskpng.h"

typedef struct Format {
    const gchar *signature;
    gboolean (*decode)(GstSeamCarveMaskReader *reader);
} Format;

static const Format FORMATS[] = {
    {"\x89PNG", gst_seam_carve_mask_decode_png},
    {"\xff\xd8\xff", gst_seam_carve_mask_decode_jpeg},
};

static const Format *open_file(GstSeamCarveMaskReader *reader, const gchar *location)
{
    gchar start[5] = "";

    if (!gst_seam_carve_mask_reader_open(reader, location) ||
        !gst_seam_carve_mask_reader_read(reader, (guint8 *)start, 1, sizeof start - 1))
        return NULL;
    rewind(reader->file);
    for (gsize i = 0; i < G_N_ELEMENTS(FORMATS); i++)
        if (g_str_has_prefix(start, FORMATS[i].signature))
            return &FORMATS[i];
    gst_seam_carve_mask_reader_fail(reader, "It is neither PNG nor JPEG.");
    return NULL;
}

gboolean gst_seam_carve_mask_file_check(GstSeamCarveMaskReader *reader, const gchar *location)
{
    return open_file(reader, location) != NULL;
}

GstSeamCarveMaskLevels gst_seam_carve_mask_file_read(GstSeamCarveMaskReader *reader,
                                                     const gchar *location)
{
    const Format *format = open_file(reader, location);

    if (!format || !format->decode(reader))
        return (GstSeamCarveMaskLevels){0};

    const GstSeamCarveMaskLevels levels = gst_seam_carve_mask_to_levels(reader);
    g_clear_pointer(&reader->pixels, g_free);
    return levels;
}
