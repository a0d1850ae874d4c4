/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* launch PIPELINE...: runs a pipeline to its end or its first error, and prints each error that was
 * posted as "element: message". It stands in for gst-launch-1.0, which in version 1.22 sometimes
 * hangs if an error comes before its main loop has started. */

#include <gst/gst.h>
#include <stdlib.h>

static void print_error(GstMessage *message)
{
    g_autoptr(GError) error = NULL;

    gst_message_parse_error(message, &error, NULL);
    g_printerr("%s: %s\n", GST_MESSAGE_SRC_NAME(message), error->message);
}

int main(int argc, char **argv)
{
    g_autoptr(GError) error = NULL;
    int status = EXIT_SUCCESS;

    gst_init(&argc, &argv);
    g_autoptr(GstElement) pipeline =
        gst_parse_launchv_full((const gchar **)argv + 1, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
    if (!pipeline) {
        g_printerr("launch: %s\n", error->message);
        return 2;
    }

    GstBus *bus = GST_ELEMENT_BUS(pipeline);
    gst_object_ref_sink(pipeline);
    gst_pipeline_set_auto_flush_bus(GST_PIPELINE(pipeline), FALSE);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    GstMessage *message =
        gst_bus_timed_pop_filtered(bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    /* A source follows an error with EOS. That must have time to arrive, and to cause no second
     * error. */
    if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR)
        g_usleep(G_USEC_PER_SEC / 10);
    gst_element_set_state(pipeline, GST_STATE_NULL);

    for (; message; message = gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR)) {
        if (GST_MESSAGE_TYPE(message) == GST_MESSAGE_ERROR) {
            print_error(message);
            status = EXIT_FAILURE;
        }
        gst_message_unref(message);
    }
    gst_bus_set_flushing(bus, TRUE);
    return status;
}
