/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/gif.h"

#include <gst/app/gstappsrc.h>
#include <gst/base/gstbytereader.h>

enum {
    EXTENSION = 0x21,
    GRAPHIC_CONTROL = 0xf9,
    IMAGE = 0x2c,
    TRAILER = 0x3b,
};

/* Skips `before` bytes, a byte of flags, `after` more, and the palette that the flags announce. */
static gboolean skip_descriptor(GstByteReader *reader, guint before, guint after)
{
    guint8 flags;
    return gst_byte_reader_skip(reader, before) && gst_byte_reader_get_uint8(reader, &flags) &&
           gst_byte_reader_skip(reader, after + (flags & 0x80 ? 6 << (flags & 7) : 0));
}

static gboolean skip_blocks(GstByteReader *reader)
{
    guint8 length = 1;

    while (length)
        if (!gst_byte_reader_get_uint8(reader, &length) || !gst_byte_reader_skip(reader, length))
            return FALSE;
    return TRUE;
}

GArray *gif_split(const guint8 *data, gsize size)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(GifFrame));
    GstByteReader reader = GST_BYTE_READER_INIT(data, (guint)MIN(size, G_MAXUINT));
    gboolean is_sound = skip_descriptor(&reader, 10, 2);
    guint hundredths = 0;
    guint8 kind = 0;

    while (is_sound && gst_byte_reader_get_uint8(&reader, &kind) && kind != TRAILER) {
        const guint8 *block = data + reader.byte;

        if (kind == EXTENSION && gst_byte_reader_get_remaining(&reader) >= 5 &&
            block[0] == GRAPHIC_CONTROL)
            hundredths = GST_READ_UINT16_LE(block + 3);
        is_sound = (kind == EXTENSION || (kind == IMAGE && skip_descriptor(&reader, 8, 0))) &&
                   gst_byte_reader_skip(&reader, 1) && skip_blocks(&reader);
        if (is_sound && kind == IMAGE) {
            /* Browsers slow down what asks to be this fast. */
            const GifFrame frame = {reader.byte,
                                    (hundredths < 2 ? 10 : hundredths) * (GST_SECOND / 100)};
            g_array_append_val(frames, frame);
        }
    }
    return is_sound && frames->len ? g_steal_pointer(&frames) : NULL;
}

typedef struct Reel {
    GBytes *file;
    GArray *frames;
    GstClockTime start, duration;
    guint n_fed, n_stamped;
    GstClockTime fed_time, stamped_time;
} Reel;

static void reel_free(gpointer data)
{
    Reel *reel = data;

    g_bytes_unref(reel->file);
    g_array_unref(reel->frames);
    g_free(reel);
}

static void feed(GstAppSrc *source, guint length, gpointer data)
{
    Reel *reel = data;

    if (reel->n_fed == reel->frames->len ||
        (reel->fed_time >= reel->start && reel->fed_time - reel->start >= reel->duration)) {
        gst_app_src_end_of_stream(source);
        return;
    }

    const GifFrame *frame = &g_array_index(reel->frames, GifFrame, reel->n_fed);
    const gsize begin = reel->n_fed++ ? frame[-1].end : 0;
    reel->fed_time += frame->duration;
    gst_app_src_push_buffer(
        source, gst_buffer_new_memdup((const guint8 *)g_bytes_get_data(reel->file, NULL) + begin,
                                      frame->end - begin));
}

/* The decoder would give every frame the first one's time. */
static GstPadProbeReturn stamp(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Reel *reel = data;
    const GstClockTime begin = MAX(reel->stamped_time, reel->start);

    if (reel->n_stamped == reel->frames->len)
        return GST_PAD_PROBE_DROP;
    reel->stamped_time += g_array_index(reel->frames, GifFrame, reel->n_stamped++).duration;
    if (reel->stamped_time <= begin)
        return GST_PAD_PROBE_DROP;

    GstBuffer *frame = info->data = gst_buffer_make_writable(info->data);
    GST_BUFFER_PTS(frame) = begin - reel->start;
    GST_BUFFER_DURATION(frame) = reel->stamped_time - begin;
    return GST_PAD_PROBE_OK;
}

/* As after a seek, stream time counts from the start of the file. Plans refer to it. */
static GstPadProbeReturn set_stream_time(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    GstSegment segment;

    if (GST_EVENT_TYPE(info->data) != GST_EVENT_SEGMENT)
        return GST_PAD_PROBE_OK;
    gst_event_copy_segment(info->data, &segment);
    segment.time = ((const Reel *)data)->start;
    gst_event_unref(info->data);
    info->data = gst_event_new_segment(&segment);
    return GST_PAD_PROBE_OK;
}

GstElement *gif_source(Job *job)
{
    g_autofree gchar *data = NULL;
    gsize size = 0;
    g_autoptr(GArray) frames = g_file_get_contents(job->input, &data, &size, NULL)
                                   ? gif_split((guint8 *)data, size)
                                   : NULL;

    if (!frames) {
        job_fail(job, "It is truncated or damaged.");
        return NULL;
    }
    GstElement *source = job_make(job, "appsrc", "format=time"),
               *decoder = job_make(job, "avdec_gif", NULL);
    if (!source || !decoder)
        return NULL;

    g_autoptr(GstCaps) caps = gst_caps_from_string("image/gst-libav-gif,parsed=true,framerate=0/1");
    g_autoptr(GstPad) decoded = gst_element_get_static_pad(decoder, "src");
    Reel *reel = g_new(Reel, 1);
    *reel = (Reel){g_bytes_new_take(g_steal_pointer(&data), size), g_steal_pointer(&frames),
                   job->options->start, job->options->duration};
    gst_app_src_set_caps(GST_APP_SRC(source), caps);
    gst_app_src_set_callbacks(GST_APP_SRC(source), &(GstAppSrcCallbacks){.need_data = feed}, reel,
                              reel_free);
    gst_pad_add_probe(decoded, GST_PAD_PROBE_TYPE_BUFFER, stamp, reel, NULL);
    gst_pad_add_probe(decoded, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, set_stream_time, reel, NULL);
    gst_element_link(source, decoder);
    return decoder;
}
