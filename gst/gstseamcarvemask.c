/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvemask.h"

#include <errno.h>
#include <gst/video/video.h>
#include <stdio.h>
#include <string.h>

#define TIMEOUT (20 * GST_SECOND)

enum {
    DARK = 32, /* levels below this mark nothing */
    BRIGHT = 128,
    CLEAR = 32, /* these two are of alpha */
    OPAQUE = 224,
};

static gpointer G_GNUC_PRINTF(2, 3) fail(GError **error, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ, format, arguments));
    va_end(arguments);
    return NULL;
}

/* The pipeline for the file's kind, whatever its name says. */
static const gchar *choose_pipeline(const gchar *location, GError **error)
{
#define AROUND(decoder)                                                                            \
    "filesrc name=file ! " decoder " ! videoconvert ! video/x-raw,format=RGBA ! fakesink "         \
    "name=sink"
    guint8 start[4] = {0};

    if (g_file_test(location, G_FILE_TEST_EXISTS) && !g_file_test(location, G_FILE_TEST_IS_REGULAR))
        return fail(error, "It is not a file.");
    FILE *file = fopen(location, "rb");
    if (!file)
        return fail(error, "%s.", g_strerror(errno));
    const gboolean is_read = fread(start, sizeof start, 1, file) == 1;
    fclose(file);

    if (is_read && !memcmp(start, "\x89PNG", 4))
        return AROUND(" pngdec");
    if (is_read && !memcmp(start, "\xff\xd8\xff", 3))
        return AROUND(" jpegdec");
    return fail(error, "It is neither PNG nor JPEG.");
#undef AROUND
}

static GstSample *decode(const gchar *description, const gchar *location, GError **error)
{
    g_autoptr(GstElement) pipeline =
        gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
    GstSample *sample = NULL;

    if (!pipeline)
        return fail(error, "That needs GStreamer's base and good plugins.");
    gst_object_ref_sink(pipeline);
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "file::location", location, "file::blocksize",
                        1 << 20, NULL);
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    g_autoptr(GstMessage) outcome = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline), TIMEOUT, GST_MESSAGE_ASYNC_DONE | GST_MESSAGE_ERROR);
    if (outcome && GST_MESSAGE_TYPE(outcome) == GST_MESSAGE_ASYNC_DONE)
        gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::last-sample", &sample, NULL);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    return sample ? sample
                  : fail(error, "It is damaged, or of a kind that GStreamer cannot decode.");
}

static guint8 *to_levels(const GstVideoFrame *frame, CarveSize size, GError **error)
{
    guint8 *levels = g_try_malloc_n(size.width, size.height);
    gboolean has_clear = FALSE, has_dark = FALSE, has_bright = FALSE;

    if (!levels)
        return fail(error, "Out of memory.");
    for (gint pass = 0; pass < 2; pass++) {
        const gboolean by_alpha = has_clear && !(has_dark && has_bright);
        guint8 *level = levels;

        for (gint y = 0; y < size.height; y++) {
            const guint8 *rgba =
                (guint8 *)frame->data[0] + (gssize)y * GST_VIDEO_FRAME_PLANE_STRIDE(frame, 0);
            for (gint x = 0; x < size.width; x++, rgba += 4) {
                const gint brightness = MAX(MAX(rgba[0], rgba[1]), rgba[2]);
                has_clear |= rgba[3] < CLEAR;
                has_dark |= rgba[3] >= OPAQUE && brightness < DARK;
                has_bright |= rgba[3] >= OPAQUE && brightness >= BRIGHT;
                *level++ = by_alpha ? rgba[3] : brightness * rgba[3] / 255;
            }
        }
    }
    return levels;
}

/* A segmenter numbers its objects from 1, which looks black. */
static void show_labels(guint8 *levels, gsize n)
{
    if (!memchr(levels, 0, n))
        return;
    for (gsize i = 0; i < n; i++)
        if (levels[i] >= DARK)
            return;
    for (gsize i = 0; i < n; i++)
        levels[i] = levels[i] ? G_MAXUINT8 : 0;
}

guint8 *gst_seam_carve_mask_read(const gchar *location, CarveSize *size, GError **error)
{
    const gchar *description = choose_pipeline(location, error);
    g_autoptr(GstSample) sample = description ? decode(description, location, error) : NULL;
    GstVideoFrame frame;
    GstVideoInfo info;

    if (!sample)
        return NULL;
    if (!gst_video_info_from_caps(&info, gst_sample_get_caps(sample)) ||
        !gst_video_frame_map(&frame, &info, gst_sample_get_buffer(sample), GST_MAP_READ))
        return fail(error, "Its pixels cannot be read.");
    *size = (CarveSize){info.width, info.height};
    guint8 *levels = to_levels(&frame, *size, error);
    gst_video_frame_unmap(&frame);
    if (levels)
        show_labels(levels, (gsize)size->width * size->height);
    return levels;
}
