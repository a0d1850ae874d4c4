/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemaskjpeg.h"

#include <jpeglib.h>
#include <setjmp.h>

/* This must follow jpeglib.h. */
#include <jerror.h>

#include "gstseamcarveexif.h"

enum {
    BLOCK_BYTES = 4096,
    EXIF_MARKER = JPEG_APP0 + 1,
    MAX_SCANS =
        500, /* Encoders write about ten, and a few bytes can cost a pass over the picture. */
};

typedef struct Decoder {
    GstSeamCarveMaskReader *reader;
    struct jpeg_decompress_struct jpeg; /* Its client_data points back here. */
    struct jpeg_error_mgr errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    jmp_buf failure;
    gboolean is_reading_rows; /* A file of several scans has been read whole by then. */
    gboolean has_ended;       /* The file has, before its end marker. */
    guint8 block[BLOCK_BYTES];
} Decoder;

static void on_error(j_common_ptr jpeg)
{
    Decoder *self = jpeg->client_data;
    gchar message[JMSG_LENGTH_MAX];

    self->errors.format_message(jpeg, message);
    switch (self->errors.msg_code) {
    case JERR_OUT_OF_MEMORY:
        gst_seam_carve_mask_reader_fail(self->reader, "Out of memory.");
        break;
    case JERR_IMAGE_TOO_BIG:
        gst_seam_carve_mask_reader_fail(
            self->reader, "It is too large: the limit is %d pixels a side.", CARVE_MAX_SIDE);
        break;
    case JERR_BAD_PRECISION:
    case JERR_CONVERSION_NOTIMPL:
    case JERR_SOF_UNSUPPORTED:
        gst_seam_carve_mask_reader_fail(self->reader, "Its kind of JPEG is not supported: %s.",
                                        message);
        break;
    default:
        gst_seam_carve_mask_reader_fail(self->reader, "It is damaged: %s.", message);
    }
    longjmp(self->failure, 1);
}

/* After these warnings, libjpeg would make up pixels. */
static void on_message(j_common_ptr jpeg, gint level)
{
    Decoder *self = jpeg->client_data;
    const gint code = self->errors.msg_code;

    if (code != JWRN_HIT_MARKER && code != JWRN_HUFF_BAD_CODE && code != JWRN_MUST_RESYNC)
        return;
    if (self->has_ended)
        gst_seam_carve_mask_reader_fail(self->reader, "It is truncated.");
    on_error(jpeg);
}

/* Called for each row, also while the scans of a progressive file are gathered. */
static void on_progress(j_common_ptr jpeg)
{
    Decoder *self = jpeg->client_data;

    if (self->jpeg.input_scan_number > MAX_SCANS)
        gst_seam_carve_mask_reader_fail(self->reader, "It has more than %d scans.", MAX_SCANS);
    if (self->reader->error || self->reader->is_interrupted(self->reader->data))
        longjmp(self->failure, 1);
}

/* libjpeg reads ahead, so it wants the end marker even if a file that lacks it has every pixel. It
 * is given one where it would warn of missing data: in a file's only scan, with Huffman codes. */
static boolean on_fill(j_decompress_ptr jpeg)
{
    static const guint8 end_marker[] = {0xff, JPEG_EOI};
    Decoder *self = jpeg->client_data;
    const gboolean may_end = self->is_reading_rows && !jpeg->arith_code;

    self->source.next_input_byte = self->block;
    self->source.bytes_in_buffer =
        gst_seam_carve_mask_reader_read(self->reader, self->block, may_end ? 0 : 1, BLOCK_BYTES);
    if (self->source.bytes_in_buffer)
        return TRUE;
    if (!may_end || !feof(self->reader->file))
        longjmp(self->failure, 1);
    self->has_ended = TRUE;
    self->source.next_input_byte = end_marker;
    self->source.bytes_in_buffer = sizeof end_marker;
    return TRUE;
}

static void on_skip(j_decompress_ptr jpeg, glong count)
{
    while (count > (glong)jpeg->src->bytes_in_buffer) {
        count -= jpeg->src->bytes_in_buffer;
        on_fill(jpeg);
    }
    jpeg->src->next_input_byte += MAX(count, 0);
    jpeg->src->bytes_in_buffer -= MAX(count, 0);
}

static void do_nothing(j_decompress_ptr jpeg)
{
}

/* The samples are RGB or CMYK. Files with Adobe's marker store inks inverted, with 255 for none. */
static guint8 to_brightness(const struct jpeg_decompress_struct *jpeg, const guint8 *samples)
{
    const gint most = MAX(MAX(samples[0], samples[1]), samples[2]);
    const gint least = MIN(MIN(samples[0], samples[1]), samples[2]);

    if (jpeg->out_color_space == JCS_RGB)
        return most;
    return (jpeg->saw_Adobe_marker ? most * samples[3] : (255 - least) * (255 - samples[3])) / 255;
}

static void read_pixels(struct jpeg_decompress_struct *jpeg, GstSeamCarveMaskPixel *pixel)
{
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE,
                                             jpeg->output_width * jpeg->output_components, 1);

    while (jpeg->output_scanline < jpeg->output_height) {
        jpeg_read_scanlines(jpeg, row, 1);
        for (guint x = 0; x < jpeg->output_width; x++)
            *pixel++ = (GstSeamCarveMaskPixel){
                to_brightness(jpeg, *row + x * jpeg->output_components), G_MAXUINT8};
    }
}

/* The callbacks leave by longjmp() when they fail, so nothing from here down may own memory. */
static gboolean decode(Decoder *self)
{
    struct jpeg_decompress_struct *jpeg = &self->jpeg;
    GstSeamCarveMaskReader *reader = self->reader;

    if (setjmp(self->failure))
        return FALSE;

    jpeg_create_decompress(jpeg);
    jpeg->src = &self->source;
    jpeg->progress = &self->progress;
    jpeg_save_markers(jpeg, EXIF_MARKER, G_MAXUINT16);
    jpeg_read_header(jpeg, TRUE);
    for (jpeg_saved_marker_ptr m = jpeg->marker_list; m && !reader->orientation; m = m->next)
        reader->orientation = gst_seam_carve_exif_orientation(m->data, m->data_length);
    if (!gst_seam_carve_mask_reader_allocate(reader, jpeg->image_width, jpeg->image_height))
        return FALSE;

    jpeg->out_color_space = jpeg->num_components == 4 ? JCS_CMYK : JCS_RGB;
    jpeg_start_decompress(jpeg);
    self->is_reading_rows = TRUE;
    read_pixels(jpeg, reader->pixels);
    return TRUE;
}

gboolean gst_seam_carve_mask_decode_jpeg(GstSeamCarveMaskReader *reader)
{
    Decoder self = {
        .reader = reader,
        .source = {.init_source = do_nothing,
                   .fill_input_buffer = on_fill,
                   .skip_input_data = on_skip,
                   .resync_to_restart = jpeg_resync_to_restart,
                   .term_source = do_nothing},
        .progress = {.progress_monitor = on_progress},
    };

    self.jpeg.client_data = &self;
    self.jpeg.err = jpeg_std_error(&self.errors);
    self.errors.error_exit = on_error;
    self.errors.emit_message = on_message;

    const gboolean is_decoded = decode(&self);
    jpeg_destroy_decompress(&self.jpeg);
    return is_decoded;
}
