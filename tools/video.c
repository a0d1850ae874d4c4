/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/video.h"

#include <math.h>

#include "carve/carve.h"
#include "gst/gstseamcarve.h"
#include "tools/chain.h"
#include "tools/colorimetry.h"

static GstVideoOrientationMethod orientation_of(GstPad *pad)
{
    GstVideoOrientationMethod method = GST_VIDEO_ORIENTATION_IDENTITY;
    GstEvent *event;
    GstTagList *tags;

    for (guint i = 0; (event = gst_pad_get_sticky_event(pad, GST_EVENT_TAG, i)); i++) {
        gst_event_parse_tag(event, &tags);
        gst_video_orientation_from_tag(tags, &method);
        gst_event_unref(event);
    }
    return method;
}

static gboolean has_square_pixels(const GstVideoInfo *info)
{
    return fabs((gdouble)info->par_n / info->par_d - 1) <= GST_SEAM_CARVE_PAR_TOLERANCE;
}

static void describe_input(GstCaps *caps, Job *job)
{
    GstVideoInfo info;

    if (gst_video_info_from_caps(&info, caps) && has_square_pixels(&info))
        gst_caps_set_simple(caps, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
    colorimetry_make_explicit(caps, job);
}

/* The output has a codec and a bitrate of its own. The picture is turned upright before the carver,
 * whose detectors would turn it again if they saw the orientation. */
static GstPadProbeReturn drop_stale_tags(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    static const gchar *const stale[] = {GST_TAG_IMAGE_ORIENTATION, GST_TAG_VIDEO_CODEC,
                                         GST_TAG_CONTAINER_FORMAT,  GST_TAG_BITRATE,
                                         GST_TAG_MINIMUM_BITRATE,   GST_TAG_MAXIMUM_BITRATE,
                                         GST_TAG_NOMINAL_BITRATE};
    GstTagList *tags;

    if (GST_EVENT_TYPE(info->data) != GST_EVENT_TAG)
        return GST_PAD_PROBE_OK;
    gst_event_parse_tag(info->data, &tags);
    tags = gst_tag_list_copy(tags);
    for (gsize i = 0; i < G_N_ELEMENTS(stale); i++)
        gst_tag_list_remove_tag(tags, stale[i]);
    gst_event_unref(info->data);
    info->data = gst_event_new_tag(tags);
    return GST_PAD_PROBE_OK;
}

/* Makes the picture as a player would show it, and sets job->shown. */
static void add_presentation(Chain *chain, const GstVideoInfo *info)
{
    Job *job = chain->job;
    const GstVideoOrientationMethod orientation = orientation_of(job->video->pad);
    const gint width = has_square_pixels(info)
                           ? info->width
                           : (gint)CLAMP(2 * round(0.5 * info->width * info->par_n / info->par_d),
                                         2, G_MAXINT / 2);
    const gboolean is_sideways =
        orientation == GST_VIDEO_ORIENTATION_90R || orientation == GST_VIDEO_ORIENTATION_90L ||
        orientation == GST_VIDEO_ORIENTATION_UL_LR || orientation == GST_VIDEO_ORIENTATION_UR_LL;

    job->shown = (GstVideoRectangle){.w = is_sideways ? info->height : width,
                                     .h = is_sideways ? width : info->height};
    if (!chain_add(chain, "queue", "max-size-buffers=3,max-size-bytes=0,max-size-time=0"))
        return;
    job_edit_caps(job, chain->end, describe_input);
    gst_pad_add_probe(chain->end, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, drop_stale_tags, NULL, NULL);
    chain_add(chain, "videoconvert", NULL);
    if (GST_VIDEO_INFO_IS_INTERLACED(info))
        chain_add(chain, "deinterlace", "method=linear,fields=top");
    if (!has_square_pixels(info)) {
        chain_add(chain, "videoscale", "method=catrom,add-borders=false");
        chain_filter(chain, gst_caps_new_simple("video/x-raw", "width", G_TYPE_INT, width, "height",
                                                G_TYPE_INT, info->height, "pixel-aspect-ratio",
                                                GST_TYPE_FRACTION, 1, 1, NULL));
    }
    if (orientation != GST_VIDEO_ORIENTATION_IDENTITY) {
        GstElement *flip = chain_add(chain, "videoflip", NULL);
        if (flip)
            g_object_set(flip, "video-direction", orientation, NULL);
    }
    chain_add(chain, "videoconvert", NULL);
}

static void choose_size(Job *job)
{
    const GstVideoRectangle asked =
        gst_seam_carve_size_for(&job->options->size, job->shown.w, job->shown.h);

    job->size = asked;
    if (!job->muxer || !((asked.w | asked.h) & 1))
        return;
    job->size = (GstVideoRectangle){.w = MAX(asked.w & ~1, 2), .h = MAX(asked.h & ~1, 2)};
    job_warn(job, "%dx%d becomes %dx%d, as video needs even sides.", asked.w, asked.h, job->size.w,
             job->size.h);
}

static GstPadProbeReturn count_frame(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Job *job = data;

    g_mutex_lock(&job->lock);
    job->n_frames++;
    g_mutex_unlock(&job->lock);
    return GST_PAD_PROBE_OK;
}

/* A muxer would hide a last frame that has no duration, such as a picture's. */
static GstPadProbeReturn fill_in_times(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    if (GST_BUFFER_DURATION_IS_VALID(info->data))
        return GST_PAD_PROBE_OK;

    GstBuffer *buffer = info->data = gst_buffer_make_writable(info->data);
    GST_BUFFER_DURATION(buffer) = GST_SECOND / CARVE_DEFAULT_FRAME_RATE;
    if (!GST_BUFFER_PTS_IS_VALID(buffer) && !((Job *)data)->n_frames)
        GST_BUFFER_PTS(buffer) = 0;
    return GST_PAD_PROBE_OK;
}

/* Only reframe mode has layouts and a position, so asking for either is asking for that mode. */
static CarveMode default_mode(const Options *options)
{
    return gst_structure_has_field(options->properties, "layout") ||
                   gst_structure_has_field(options->properties, "position")
               ? CARVE_MODE_REFRAME
               : CARVE_MODE_AUTO;
}

static void add_carver(Chain *chain)
{
    Job *job = chain->job;

    /* The look-ahead is named, as the element cannot yet ask whether its source is live. */
    job->carver = g_object_new(GST_TYPE_SEAM_CARVE, "mode", default_mode(job->options), "width",
                               job->size.w, "height", job->size.h, "lookahead",
                               job->is_picture ? 0 : CARVE_LOOKAHEAD, NULL);
    options_apply(job->options, job->carver);
    g_object_set(job->carver, "save-plan-location", job->partial_plan, NULL);
    /* Outside exact mode, the encoder has more use for the cores. */
    gint mode;
    g_object_get(job->carver, "mode", &mode, NULL);
    if (mode != CARVE_MODE_EXACT && !gst_structure_has_field(job->options->properties, "n-threads"))
        g_object_set(job->carver, "n-threads", CLAMP(g_get_num_processors() / 4, 1, 16), NULL);
    gst_bin_add(GST_BIN(job->pipeline), job->carver);
    if (chain_link(chain, job->carver))
        gst_pad_add_probe(chain->end, GST_PAD_PROBE_TYPE_BUFFER, count_frame, job, NULL);
    chain_filter(chain, gst_caps_from_string("video/x-raw,pixel-aspect-ratio=1/1"));
}

static void add_window(Chain chain, const gchar *sink_settings)
{
    if (!g_getenv("DISPLAY") && !g_getenv("WAYLAND_DISPLAY"))
        job_fail(chain.job, "--preview needs a display, and there is none.");
    chain_add(&chain, "queue", "max-size-buffers=3");
    chain_add(&chain, "videoconvert", NULL);
    chain_add(&chain, "videoscale", NULL);
    chain_add(&chain, "autovideosink", sink_settings);
}

static void add_encoder(Chain *chain, const GstVideoInfo *info)
{
    Job *job = chain->job;
    const Container *container = job->container;

    if (GST_VIDEO_INFO_HAS_ALPHA(info) && !container->alpha_format)
        job_warn(job, "alpha is dropped: only PNG keeps it.");
    chain_add(chain, "videoconvert", "dither=none");
    chain_filter(chain, colorimetry_for_encoder(job, info));
    if (job->muxer)
        chain_add(chain, "queue", "max-size-buffers=3,max-size-bytes=0,max-size-time=0");
    if (chain_encode(chain, container->hdr_video && colorimetry_is_hdr(info) ? container->hdr_video
                                                                             : container->video))
        colorimetry_watch_output(job, chain->end);
    chain_finish(chain, "video_%u");
}

void video_build(Job *job)
{
    g_autoptr(GstCaps) given = gst_pad_get_current_caps(job->video->pad);
    g_autoptr(GstCaps) caps = given ? gst_caps_copy(given) : NULL;
    Chain chain = {job, job->video->pad};
    GstVideoInfo info;

    if (caps)
        colorimetry_make_explicit(caps, job);
    if (!caps || !gst_video_info_from_caps(&info, caps)) {
        job_fail(job, "Its video cannot be decoded.");
        return;
    }
    add_presentation(&chain, &info);
    if (!job_has_failed(job))
        gst_pad_add_probe(chain.end, GST_PAD_PROBE_TYPE_BUFFER, fill_in_times, job, NULL);
    choose_size(job);
    add_carver(&chain);

    if (!job->output) {
        add_window(chain, NULL);
        return;
    }
    GstElement *tee = job->options->preview ? chain_add(&chain, "tee", NULL) : NULL;
    g_autoptr(GstPad) to_window = tee ? gst_element_request_pad_simple(tee, "src_%u") : NULL;
    g_autoptr(GstPad) to_file = tee ? gst_element_request_pad_simple(tee, "src_%u") : NULL;
    if (tee) {
        add_window((Chain){job, to_window}, "sync=false,async-handling=true");
        chain.end = to_file;
    }
    add_encoder(&chain, &info);
}
