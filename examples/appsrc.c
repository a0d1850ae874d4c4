/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames from the application and back, each with a region that is protected and then reported. */

#include <gst/app/app.h>
#include <gst/video/video.h>

#include "play.h"

static void feed(GstAppSrc *source, guint length, gpointer data)
{
    guint *number = data;

    if (*number == 5) {
        gst_app_src_end_of_stream(source);
        return;
    }
    GstBuffer *frame = gst_buffer_new_allocate(NULL, (gsize)640 * 360, NULL);
    gst_buffer_memset(frame, 0, 128, G_MAXSSIZE);
    GST_BUFFER_PTS(frame) = (*number)++ * GST_SECOND / 25;
    gst_buffer_add_video_region_of_interest_meta(frame, "speaker", 480, 100, 120, 160);
    gst_app_src_push_buffer(source, frame);
}

static GstFlowReturn take(GstAppSink *sink, gpointer data)
{
    g_autoptr(GstSample) sample = gst_app_sink_pull_sample(sink);
    const GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta(gst_sample_get_buffer(sample));

    g_print("the speaker is %ux%u, at %u,%u\n", region->w, region->h, region->x, region->y);
    return GST_FLOW_OK;
}

int main(int argc, char **argv)
{
    gst_init(&argc, &argv);
    g_autoptr(GstElement) pipeline =
        launch("appsrc name=in format=time "
               "caps=video/x-raw,format=GRAY8,width=640,height=360,framerate=25/1 ! seamcarve "
               "width=300 ! appsink name=out sync=false");
    g_autoptr(GstElement) in = gst_bin_get_by_name(GST_BIN(pipeline), "in");
    g_autoptr(GstElement) out = gst_bin_get_by_name(GST_BIN(pipeline), "out");
    guint number = 0;

    gst_app_src_set_callbacks(GST_APP_SRC(in), &(GstAppSrcCallbacks){.need_data = feed}, &number,
                              NULL);
    gst_app_sink_set_callbacks(GST_APP_SINK(out), &(GstAppSinkCallbacks){.new_sample = take}, NULL,
                               NULL);
    return play(pipeline);
}
