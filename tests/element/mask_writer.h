/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes the kinds of PNG and JPEG file that GStreamer's encoders cannot. */

#ifndef TESTS_MASK_WRITER_H
#define TESTS_MASK_WRITER_H

#include <glib.h>
#include <stdio.h>

#include <jpeglib.h>
#include <png.h>

#include "carve/carve.h"

typedef enum ExifPlace {
    EXIF_BEFORE_PIXELS,
    EXIF_AFTER_PIXELS,
    EXIF_IN_TEXT,
    N_EXIF_PLACES,
} ExifPlace;

typedef struct PngFile {
    CarveSize size;
    int color_type, depth;
    const guint16 *samples; /* channels interleaved, with no padding */
    bool is_interlaced;
    const png_color *palette;    /* of 1 << depth entries */
    const guint8 *palette_alpha; /* as many, or NULL */
    const png_color_16 *clear;   /* the colour that tRNS makes transparent, or NULL */
    const GByteArray *exif;
    ExifPlace exif_place;
} PngFile;

typedef struct JpegFile {
    CarveSize size;
    J_COLOR_SPACE given, stored;
    const guint16 *samples; /* of 8 bits; channels interleaved, with no padding */
    CarveSize subsampling;  /* of chroma; all zeros for libjpeg's choice */
    bool is_progressive, lacks_adobe_marker;
    const GByteArray *exif;
} JpegFile;

GByteArray *mask_encode_png(const PngFile *file);
GByteArray *mask_encode_jpeg(const JpegFile *file);

/* Returns a TIFF structure with the orientation, among other tags. */
GByteArray *mask_encode_exif(int orientation, bool is_big_endian);

/* Writes a temporary file, and returns its name. */
gchar *mask_save(const GByteArray *bytes);

#endif
