/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* camera [SOURCE [SINK]]: 90 live frames at 9:16, with the time that each takes, and its latency.
 * `camera videotestsrc fakesink` needs neither a camera nor a screen. */

#include "play.h"

typedef struct Times {
    GstClockTime entered, carving, latency, worst;
    guint n_frames;
} Times;

static GstPadProbeReturn on_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    const GstClockTime now = gst_element_get_current_running_time(GST_PAD_PARENT(pad));
    Times *times = data;

    /* A live source has no look-ahead, so each frame leaves before the next comes. */
    if (GST_PAD_IS_SINK(pad)) {
        times->entered = now;
    } else if (GST_CLOCK_TIME_IS_VALID(times->entered) && now >= GST_BUFFER_PTS(info->data)) {
        times->carving += now - times->entered;
        times->latency += now - GST_BUFFER_PTS(info->data);
        times->worst = MAX(times->worst, now - GST_BUFFER_PTS(info->data));
        times->n_frames++;
    }
    return GST_PAD_PROBE_OK;
}

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    g_autoptr(GstElement) pipeline =
        launch("videoconvert name=first ! videoscale ! video/x-raw,width=1280,height=720 ! "
               "seamcarve name=carver mode=reframe aspect-ratio=9/16 ! videoconvert name=last");
    g_autoptr(GstElement) first = gst_bin_get_by_name(GST_BIN(pipeline), "first");
    g_autoptr(GstElement) carver = gst_bin_get_by_name(GST_BIN(pipeline), "carver");
    g_autoptr(GstElement) last = gst_bin_get_by_name(GST_BIN(pipeline), "last");
    GstElement *source = gst_element_factory_make(argc > 1 ? argv[1] : "v4l2src", NULL),
               *sink = gst_element_factory_make(argc > 2 ? argv[2] : "autovideosink", NULL);
    Times times = {0};

    if (!source || !sink) {
        g_printerr("There is no such source or sink.\n");
        return EXIT_FAILURE;
    }
    gst_util_set_object_arg(G_OBJECT(source), "is-live", "true");
    gst_util_set_object_arg(G_OBJECT(source), "num-buffers", "90");
    gst_bin_add_many(GST_BIN(pipeline), source, sink, NULL);
    gst_element_link(source, first);
    gst_element_link(last, sink);
    for (const GList *pad = carver->pads; pad; pad = pad->next)
        gst_pad_add_probe(pad->data, GST_PAD_PROBE_TYPE_BUFFER, on_frame, &times, NULL);

    const int status = play(pipeline);
    const gdouble unit = (gdouble)GST_MSECOND * MAX(times.n_frames, 1);
    g_print("%u frames: %.1f ms each to carve; %.1f ms from capture to result, and %.1f at worst\n",
            times.n_frames, (gdouble)times.carving / unit, (gdouble)times.latency / unit,
            (gdouble)times.worst / GST_MSECOND);
    return status;
}
