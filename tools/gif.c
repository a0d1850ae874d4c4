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

static void feed(GstAppSrc *source, guint length, gpointer packets)
{
    if (g_queue_is_empty(packets))
        gst_app_src_end_of_stream(source);
    else
        gst_app_src_push_buffer(source, g_queue_pop_head(packets));
}

static void free_packets(gpointer packets)
{
    g_queue_free_full(packets, (GDestroyNotify)gst_mini_object_unref);
}

GstElement *gif_source(Job *job)
{
    const Options *o = job->options;
    g_autofree gchar *data = NULL;
    gsize size = 0, begin = 0;
    g_autoptr(GArray) frames = g_file_get_contents(job->input, &data, &size, NULL)
                                   ? gif_split((guint8 *)data, size)
                                   : NULL;
    GstClockTime time = 0;

    if (!frames) {
        job_fail(job, "It is truncated or damaged.");
        return NULL;
    }
    GstElement *source = job_make(job, "appsrc", "format=time");
    if (!source)
        return NULL;

    g_autoptr(GstCaps) caps = gst_caps_from_string("image/gst-libav-gif,parsed=true");
    GQueue *packets = g_queue_new();
    gst_app_src_set_caps(GST_APP_SRC(source), caps);
    gst_app_src_set_callbacks(GST_APP_SRC(source), &(GstAppSrcCallbacks){.need_data = feed},
                              packets, free_packets);
    for (guint i = 0; i < frames->len && (time < o->start || time - o->start < o->duration); i++) {
        const GifFrame frame = g_array_index(frames, GifFrame, i);
        GstBuffer *buffer = gst_buffer_new_memdup(data + begin, frame.end - begin);

        GST_BUFFER_PTS(buffer) = MAX(time, o->start) - o->start;
        time += frame.duration;
        GST_BUFFER_DURATION(buffer) = MAX(time, o->start) - o->start - GST_BUFFER_PTS(buffer);
        if (time <= o->start)
            GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DECODE_ONLY);
        g_queue_push_tail(packets, buffer);
        begin = frame.end;
    }
    return source;
}
