/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/faces.h"

#include <gst/app/app.h>
#include <math.h>

#define INTERVAL (GST_SECOND / 4)
#define TIMEOUT (30 * GST_SECOND)
#define AREA (640 * 360) /* pixels that are searched */

typedef struct Finder {
    Job *job;
    GstElement *pipeline, *source, *sink;
    GstClockTime last;
} Finder;

static void finder_free(gpointer data)
{
    Finder *finder = data;

    gst_element_set_state(finder->pipeline, GST_STATE_NULL);
    gst_object_unref(finder->source);
    gst_object_unref(finder->sink);
    gst_object_unref(finder->pipeline);
    g_free(finder);
}

static void copy_faces(GstBuffer *frame, GstCaps *caps, GstSample *found)
{
    GstVideoRegionOfInterestMeta *face;
    GstVideoInfo large, small;
    gpointer state = NULL;

    if (!gst_video_info_from_caps(&large, caps) ||
        !gst_video_info_from_caps(&small, gst_sample_get_caps(found)))
        return;
    while ((face = (gpointer)gst_buffer_iterate_meta_filtered(
                gst_sample_get_buffer(found), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)))
        gst_buffer_add_video_region_of_interest_meta_id(
            frame, face->roi_type, face->x * large.width / small.width,
            face->y * large.height / small.height, face->w * large.width / small.width,
            face->h * large.height / small.height);
}

static GstPadProbeReturn find_faces(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Finder *finder = data;
    const GstClockTime time = GST_BUFFER_PTS(info->data);

    if (GST_CLOCK_TIME_IS_VALID(finder->last) && time - finder->last < INTERVAL)
        return GST_PAD_PROBE_OK;
    finder->last = time;

    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    gst_app_src_set_caps(GST_APP_SRC(finder->source), caps);
    gst_app_src_push_buffer(GST_APP_SRC(finder->source), gst_buffer_copy(info->data));
    g_autoptr(GstSample) found = gst_app_sink_try_pull_sample(GST_APP_SINK(finder->sink), TIMEOUT);
    if (found)
        copy_faces(info->data = gst_buffer_make_writable(info->data), caps, found);
    else
        job_fail(finder->job, "facedetect failed.");
    return GST_PAD_PROBE_OK;
}

void faces_watch(Job *job, GstPad *pad)
{
    const gdouble scale = MIN(sqrt((gdouble)AREA / job->shown.w / job->shown.h), 1);
    g_autofree gchar *description =
        g_strdup_printf("appsrc name=source format=time ! videoscale add-borders=false ! "
                        "videoconvert ! video/x-raw,width=%d,height=%d ! facedetect name=detector "
                        "display=false updates=none min-neighbors=4 ! appsink name=sink sync=false",
                        (gint)ceil(scale * job->shown.w), (gint)ceil(scale * job->shown.h));
    g_autoptr(GstElement) pipeline =
        gst_parse_launch_full(description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, NULL);
    g_autofree gchar *profile = NULL;

    if (pipeline)
        gst_child_proxy_get(gst_object_ref_sink(pipeline), "detector::profile", &profile, NULL);
    /* Without its data, the detector finds nothing and says nothing. */
    if (!profile || !g_file_test(profile, G_FILE_TEST_EXISTS)) {
        job_fail(job, "--faces needs GStreamer's facedetect and its data: install "
                      "gstreamer1.0-opencv and opencv-data.");
        return;
    }

    Finder *finder = g_new(Finder, 1);
    *finder =
        (Finder){job, gst_object_ref(pipeline), gst_bin_get_by_name(GST_BIN(pipeline), "source"),
                 gst_bin_get_by_name(GST_BIN(pipeline), "sink"), GST_CLOCK_TIME_NONE};
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, find_faces, finder, finder_free);
}
