/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/element/mask_writer.h"

#include <glib/gstdio.h>
#include <stdlib.h>

#include "tests/support/test.h"

static void append_to_array(png_struct *png, png_byte *bytes, size_t size)
{
    g_byte_array_append(png_get_io_ptr(png), bytes, size);
}

static void write_png_exif(png_struct *png, const PngFile *file)
{
    const GByteArray *exif = file->exif;

    if (file->exif_place != EXIF_IN_TEXT) {
        png_write_chunk(png, (const png_byte *)"eXIf", exif->data, exif->len);
        return;
    }

    g_autoptr(GString) text = g_string_new("Raw profile type exif");
    g_string_append_c(text, '\0');
    g_string_append_printf(text, "\nexif\n%8u\n457869660000", exif->len + 6);
    for (guint i = 0; i < exif->len; i++)
        g_string_append_printf(text, i % 8 == 7 ? "%02x\n" : "%02x", exif->data[i]);
    png_write_chunk(png, (const png_byte *)"tEXt", (const png_byte *)text->str, text->len);
}

static void write_png_rows(png_struct *png, const PngFile *file, int n_channels)
{
    const int n = file->size.width * n_channels, n_passes = png_set_interlace_handling(png);
    guint8 *row = g_malloc_n(n, 2);

    png_set_packing(png);
    for (int y = 0; y < n_passes * file->size.height; y++) {
        const guint16 *samples = file->samples + y % file->size.height * n;

        for (int i = 0; i < n; i++) {
            if (file->depth == 16)
                png_save_uint_16(row + 2 * i, samples[i]);
            else
                row[i] = samples[i];
        }
        png_write_row(png, row);
    }
    g_free(row);
}

GByteArray *mask_encode_png(const PngFile *file)
{
    png_struct *png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_info *info = png_create_info_struct(png);
    GByteArray *bytes = g_byte_array_new();

    png_set_write_fn(png, bytes, append_to_array, NULL);
    png_set_IHDR(png, info, file->size.width, file->size.height, file->depth, file->color_type,
                 file->is_interlaced, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    if (file->palette)
        png_set_PLTE(png, info, file->palette, 1 << file->depth);
    if (file->palette_alpha || file->clear)
        png_set_tRNS(png, info, file->palette_alpha, file->clear ? 1 : 1 << file->depth,
                     file->clear);
    png_write_info(png, info);
    if (file->exif && file->exif_place != EXIF_AFTER_PIXELS)
        write_png_exif(png, file);
    write_png_rows(png, file, png_get_channels(png, info));
    if (file->exif && file->exif_place == EXIF_AFTER_PIXELS)
        write_png_exif(png, file);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    return bytes;
}

/* XMP has the same marker, and comes first here. */
static void write_jpeg_exif(j_compress_ptr jpeg, const GByteArray *exif)
{
    static const guint8 xmp[] = "http://ns.adobe.com/xap/1.0/", prefix[] = "Exif\0";
    g_autoptr(GByteArray) segment = g_byte_array_append(g_byte_array_new(), prefix, sizeof prefix);

    g_byte_array_append(segment, exif->data, exif->len);
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, xmp, sizeof xmp);
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, segment->data, segment->len);
}

GByteArray *mask_encode_jpeg(const JpegFile *file)
{
    static const guint8 comment[10000]; /* for the reader to skip, over several blocks */
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *data = NULL;
    unsigned long size = 0;

    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = file->size.width;
    jpeg.image_height = file->size.height;
    jpeg.in_color_space = file->given;
    jpeg.input_components = file->given == JCS_GRAYSCALE ? 1 : file->given == JCS_RGB ? 3 : 4;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, file->stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (file->subsampling.width) {
        jpeg.comp_info[0].h_samp_factor = file->subsampling.width;
        jpeg.comp_info[0].v_samp_factor = file->subsampling.height;
    }
    if (file->is_progressive)
        jpeg_simple_progression(&jpeg);
    if (file->lacks_adobe_marker)
        jpeg.write_Adobe_marker = FALSE;
    jpeg_start_compress(&jpeg, TRUE);
    if (file->exif) {
        jpeg_write_marker(&jpeg, JPEG_COM, comment, sizeof comment);
        write_jpeg_exif(&jpeg, file->exif);
    }

    const int n = file->size.width * jpeg.input_components;
    guint8 *row = g_malloc(n);
    for (int y = 0; y < file->size.height; y++) {
        for (int i = 0; i < n; i++)
            row[i] = file->samples[y * n + i];
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    g_free(row);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);

    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), data, size);
    free(data);
    return bytes;
}

GByteArray *mask_encode_exif(int orientation, bool is_big_endian)
{
    /* clang-format off */
    const struct { guint32 value; int n_bytes; } fields[] = {
        {is_big_endian ? 0x4d4d : 0x4949, 2}, {42, 2}, {10, 4}, {0, 2}, /* header and a gap */
        {2, 2},
        {0x0103, 2}, {3, 2}, {1, 4}, {6, 2}, {0, 2},           /* compression */
        {0x0112, 2}, {3, 2}, {1, 4}, {orientation, 2}, {0, 2},
        {0, 4},
    };
    /* clang-format on */
    GByteArray *bytes = g_byte_array_new();

    for (int i = 0; i < COUNT(fields); i++) {
        for (int b = 0; b < fields[i].n_bytes; b++) {
            const guint8 byte =
                fields[i].value >> 8 * (is_big_endian ? fields[i].n_bytes - 1 - b : b);
            g_byte_array_append(bytes, &byte, 1);
        }
    }
    return bytes;
}

gchar *mask_save(const GByteArray *bytes)
{
    gchar *path;

    CHECK(g_close(g_file_open_tmp("seamcarve-XXXXXX", &path, NULL), NULL));
    CHECK(g_file_set_contents_full(path, (const gchar *)bytes->data, bytes->len,
                                   G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    return path;
}
