/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the GStreamer examples share. */

#ifndef EXAMPLES_PLAY_H
#define EXAMPLES_PLAY_H

#include <gst/gst.h>
#include <stdlib.h>

static inline GstElement *launch(const gchar *description)
{
    g_autoptr(GError) error = NULL;
    GstElement *element =
        gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);

    if (!element) {
        g_printerr("%s\n", error->message);
        exit(EXIT_FAILURE);
    }
    return gst_object_ref_sink(element);
}

/* Plays a pipeline to its end, and returns an exit status. */
static inline int play(GstElement *pipeline)
{
    g_autoptr(GError) error = NULL;

    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline), GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    if (GST_MESSAGE_TYPE(end) == GST_MESSAGE_EOS)
        return EXIT_SUCCESS;
    gst_message_parse_error(end, &error, NULL);
    g_printerr("%s\n", error->message);
    return EXIT_FAILURE;
}

/* Plays a file through a filter. `sink` is the name of an element. */
static inline int play_file(const gchar *path, GstElement *filter, const gchar *sink)
{
    g_autoptr(GstElement) player = launch("playbin");
    g_autofree gchar *uri = gst_filename_to_uri(path, NULL);

    g_object_set(player, "uri", uri, "video-filter", filter, "video-sink",
                 gst_element_factory_make(sink, NULL), NULL);
    gst_util_set_object_arg(G_OBJECT(player), "flags", "video+audio+native-video");
    return play(player);
}

#endif
