/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/preview.h"

#include <gst/app/gstappsrc.h>

#include "tools/bridge.h"

#define POLL_TIME (5 * GST_MSECOND)

enum {
    MAX_QUEUED = 3, /* frames */
};

struct Preview {
    Job *job;
    GstElement *pipeline;
    GstAppSrc *source;
    gboolean has_caps, has_ended;
};

Preview *preview_new(Job *job, gboolean is_paced)
{
    if (!g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY")) {
        job_fail(job, "--preview needs a display, and there is none.");
        return NULL;
    }

    GstElement *pipeline = gst_parse_launch_full(
        "appsrc name=source format=time ! videoconvert ! videoscale ! autovideosink name=sink",
        NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
    if (!pipeline) {
        job_fail(job, "--preview needs GStreamer's base and good plugins.");
        return NULL;
    }

    Preview *p = g_new(Preview, 1);
    *p = (Preview){job, gst_object_ref_sink(pipeline),
                   GST_APP_SRC(gst_bin_get_by_name(GST_BIN(pipeline), "source"))};
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "sink::sync", is_paced, NULL);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    return p;
}

void preview_free(Preview *p)
{
    gst_element_set_state(p->pipeline, GST_STATE_NULL);
    gst_object_unref(p->source);
    gst_object_unref(p->pipeline);
    g_free(p);
}

/* Closing the window is an error too. */
static gboolean poll_bus(Preview *p, GstClockTime timeout)
{
    g_autoptr(GstMessage) message = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(p->pipeline), timeout, GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
    g_autoptr(GError) error = NULL;

    if (message && message->type == GST_MESSAGE_ERROR) {
        gst_message_parse_error(message, &error, NULL);
        job_fail(p->job, "The preview has ended: %s", error->message);
    }
    p->has_ended |= message != NULL;
    return !job_has_failed(p->job);
}

gboolean preview_show(Preview *p, const AVFrame *frame)
{
    if (!frame)
        gst_app_src_end_of_stream(p->source);
    while (frame ? gst_app_src_get_current_level_buffers(p->source) >= MAX_QUEUED : !p->has_ended)
        if (!poll_bus(p, POLL_TIME))
            return FALSE;
    if (!frame)
        return TRUE;

    if (!p->has_caps) {
        g_autoptr(GstCaps) caps = bridge_caps(frame, (AVRational){0, 1});
        gst_app_src_set_caps(p->source, caps);
        p->has_caps = TRUE;
    }
    GstBuffer *buffer = bridge_to_buffer(frame);
    if (!buffer)
        return job_check(p->job, AVERROR(ENOMEM), "copy a frame");
    gst_app_src_push_buffer(p->source, buffer);
    return poll_bus(p, 0);
}
