/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemaskpng.h"

#include <png.h>
#include <string.h>

#include "gstseamcarveexif.h"

enum {
    MAX_PIXEL_BYTES = 8,  /* RGBA of 16 bits */
    MAX_TEXT_CHUNKS = 64, /* libpng inflates each to as much as 8 MB */
};

static void on_error(png_struct *png, const gchar *message)
{
    gst_seam_carve_mask_reader_fail(png_get_error_ptr(png), "It is damaged: %s.", message);
    png_longjmp(png, 1);
}

static void on_warning(png_struct *png, const gchar *message)
{
}

static void on_read(png_struct *png, guint8 *bytes, gsize size)
{
    if (size && !gst_seam_carve_mask_reader_read(png_get_io_ptr(png), bytes, size, size))
        png_longjmp(png, 1);
}

/* Before PNG had a chunk for EXIF, ImageMagick and Exiv2 wrote it as text: a name, a length and the
 * data in hexadecimal, each starting a line. */
static gint orientation_in_text(const gchar *text)
{
    g_autoptr(GByteArray) exif = g_byte_array_new();

    for (gint line = 0; line < 3 && text; line++)
        text = strchr(text + (line > 0), '\n');
    for (; text && text[0] && text[1]; text++) {
        if (g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1])) {
            const guint8 byte = g_ascii_xdigit_value(text[0]) * 16 + g_ascii_xdigit_value(text[1]);
            g_byte_array_append(exif, &byte, 1);
            text++;
        }
    }
    return gst_seam_carve_exif_orientation(exif->data, exif->len);
}

static gint find_orientation(png_struct *png, png_info *info)
{
    png_uint_32 size;
    png_byte *exif;
    png_text *texts;

    if (png_get_eXIf_1(png, info, &size, &exif))
        return gst_seam_carve_exif_orientation(exif, size);
    for (gint i = 0; i < png_get_text(png, info, &texts, NULL); i++)
        if (g_str_equal(texts[i].key, "Raw profile type exif") ||
            g_str_equal(texts[i].key, "Raw profile type APP1"))
            return orientation_in_text(texts[i].text);
    return 0;
}

/* A sample of 16 bits gives its high byte, but only 0 gives 0, so that small labels survive. */
static guint8 narrow(const guint8 *sample, gint n_bytes)
{
    return sample[0] ? sample[0] : sample[n_bytes - 1] > 0;
}

/* The samples are grey or RGB, with or without alpha. */
static GstSeamCarveMaskPixel to_pixel(const guint8 *samples, gint n_channels, gint n_bytes)
{
    const gboolean has_alpha = n_channels % 2 == 0;
    GstSeamCarveMaskPixel pixel = {0, has_alpha ? samples[(n_channels - 1) * n_bytes] : G_MAXUINT8};

    for (gint c = 0; c < n_channels - has_alpha; c++)
        pixel.brightness = MAX(pixel.brightness, narrow(samples + c * n_bytes, n_bytes));
    return pixel;
}

/* Reads the pixels from `first` on, `step` apart: all of them, or one pass of an interlaced file.
 * To merge the passes itself, libpng would need the whole picture at its full depth. */
static gboolean read_pass(GstSeamCarveMaskReader *reader, png_struct *png, png_info *info,
                          guint8 *row, CarveSize first, CarveSize step)
{
    const gint n_channels = png_get_channels(png, info), n_bytes = png_get_bit_depth(png, info) / 8;
    const CarveSize size = reader->size;

    for (gint y = first.height; y < size.height && first.width < size.width; y += step.height) {
        GstSeamCarveMaskPixel *pixels = reader->pixels + (gsize)y * size.width;
        const guint8 *samples = row;

        if (reader->is_interrupted(reader->data))
            return FALSE;
        png_read_row(png, row, NULL);
        for (gint x = first.width; x < size.width; x += step.width, samples += n_channels * n_bytes)
            pixels[x] = to_pixel(samples, n_channels, n_bytes);
    }
    return TRUE;
}

/* Inlined beside setjmp(), its variables would set off -Wclobbered. */
__attribute__((noinline)) static gboolean read_pixels(GstSeamCarveMaskReader *reader,
                                                      png_struct *png, png_info *info, guint8 *row)
{
    if (png_get_interlace_type(png, info) == PNG_INTERLACE_NONE)
        return read_pass(reader, png, info, row, (CarveSize){0, 0}, (CarveSize){1, 1});
    for (gint pass = 0; pass < PNG_INTERLACE_ADAM7_PASSES; pass++) {
        const CarveSize first = {PNG_PASS_START_COL(pass), PNG_PASS_START_ROW(pass)};
        const CarveSize step = {PNG_PASS_COL_OFFSET(pass), PNG_PASS_ROW_OFFSET(pass)};

        if (!read_pass(reader, png, info, row, first, step))
            return FALSE;
    }
    return TRUE;
}

/* libpng leaves by longjmp() when it fails, so nothing from here down may own memory then. */
static gboolean decode(GstSeamCarveMaskReader *reader, png_struct *png, png_info *info, guint8 *row)
{
    if (setjmp(png_jmpbuf(png)))
        return FALSE;

    png_set_read_fn(png, reader, on_read);
    /* The reader has a lower limit, and a clearer message. */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_chunk_cache_max(png, MAX_TEXT_CHUNKS);
    png_read_info(png, info);
    if (!gst_seam_carve_mask_reader_allocate(reader, png_get_image_width(png, info),
                                             png_get_image_height(png, info)))
        return FALSE;

    png_set_expand(png); /* palettes, fewer than 8 bits, and tRNS */
    png_read_update_info(png, info);
    if (!read_pixels(reader, png, info, row))
        return FALSE;
    png_read_end(png, info); /* EXIF may follow the pixels. */
    reader->orientation = find_orientation(png, info);
    return TRUE;
}

gboolean gst_seam_carve_mask_decode_png(GstSeamCarveMaskReader *reader)
{
    png_struct *png = png_create_read_struct(PNG_LIBPNG_VER_STRING, reader, on_error, on_warning);
    png_info *info = png_create_info_struct(png);
    guint8 *row = g_try_malloc_n(CARVE_MAX_SIDE, MAX_PIXEL_BYTES);
    const gboolean is_decoded = info && row
                                    ? decode(reader, png, info, row)
                                    : gst_seam_carve_mask_reader_fail(reader, "Out of memory.");

    g_free(row);
    png_destroy_read_struct(&png, &info, NULL);
    return is_decoded;
}
