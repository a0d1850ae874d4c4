/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/source.h"

#include <errno.h>
#include <gst/pbutils/pbutils.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "tools/chain.h"
#include "tools/colorimetry.h"
#include "tools/gif.h"

enum {
    START_SIZE = 26, /* bytes that tell the kind of file, up to a PNG's depth and colours */
};

void track_free(Track *track)
{
    gst_object_unref(track->pad);
    g_free(track);
}

static TrackKind kind_of(const GstCaps *caps)
{
    const gchar *name = gst_structure_get_name(gst_caps_get_structure(caps, 0));

    if (gst_caps_is_fixed(caps) &&
        gst_pb_utils_get_caps_description_flags(caps) & GST_PBUTILS_CAPS_DESCRIPTION_FLAG_CONTAINER)
        return TRACK_OTHER;
    if (g_str_has_prefix(name, "video/") || g_str_has_prefix(name, "image/"))
        return TRACK_VIDEO;
    return g_str_has_prefix(name, "audio/") ? TRACK_AUDIO : TRACK_OTHER;
}

static gboolean is_chosen_video(Job *job, GstPad *pad)
{
    g_autofree gchar *id = gst_pad_get_stream_id(pad);
    guint index = 0;

    g_mutex_lock(&job->lock);
    if (id && !g_ptr_array_find_with_equal_func(job->video_ids, id, g_str_equal, &index)) {
        index = job->video_ids->len;
        g_ptr_array_add(job->video_ids, g_steal_pointer(&id));
    }
    g_mutex_unlock(&job->lock);
    return (gint)index + 1 == job->options->video_track;
}

/* What can be copied, or will be dropped, is not decoded. */
static gboolean goes_on_decoding(GstElement *decodebin, GstPad *pad, GstCaps *caps, Job *job)
{
    if (!gst_caps_is_fixed(caps))
        return TRUE;
    if (kind_of(caps) == TRACK_VIDEO)
        return is_chosen_video(job, pad);
    return !container_takes(job->container, caps) &&
           gst_pb_utils_get_caps_description_flags(caps) !=
               GST_PBUTILS_CAPS_DESCRIPTION_FLAG_SUBTITLE;
}

static void note_buffer(Track *track, GstPad *pad, GstBuffer *buffer)
{
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
    const GstSegment *segment;
    guint64 time;

    if (!event || !GST_BUFFER_PTS_IS_VALID(buffer))
        return;
    gst_event_parse_segment(event, &segment);
    if (segment->format != GST_FORMAT_TIME ||
        gst_segment_to_running_time_full(segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer), &time) <=
            0)
        return;
    time += GST_BUFFER_DURATION_IS_VALID(buffer) ? GST_BUFFER_DURATION(buffer) : 0;

    g_mutex_lock(&track->job->lock);
    if (time > track->reached && track == track->job->video)
        track->longest_step = MAX(track->longest_step, time - track->reached);
    track->reached = MAX(track->reached, time);
    g_mutex_unlock(&track->job->lock);
}

static GstPadProbeReturn watch_track(GstPad *pad, GstPadProbeInfo *info, gpointer track)
{
    note_buffer(track, pad, info->data);
    return GST_PAD_PROBE_OK;
}

/* Events that stay on the pad go by, so that they can be read from it. The end has to wait, or it
 * would be lost on a pad that is not linked yet. */
static GstPadProbeReturn hold_track(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Track *track = data;
    const gboolean is_event = GST_IS_EVENT(info->data),
                   is_end = is_event && GST_EVENT_TYPE(info->data) == GST_EVENT_EOS;

    if (is_event && !is_end && (GST_EVENT_IS_STICKY(info->data) || track == track->job->video))
        return GST_PAD_PROBE_PASS;
    if (is_end && track == track->job->video)
        job_fail(track->job, track->job->options->start ? "It has no frames after --start."
                                                        : "None of its frames can be decoded.");
    g_mutex_lock(&track->job->lock);
    track->is_held = TRUE;

    g_mutex_unlock(&track->job->lock);
    job_wake(track->job);
    return GST_PAD_PROBE_OK;
}

static void add_track(Job *job, GstPad *pad, TrackKind kind, gboolean is_the_video)
{
    Track *track = g_new0(Track, 1);

    *track = (Track){job, kind, gst_object_ref(pad)};
    g_mutex_lock(&job->lock);
    g_ptr_array_add(job->tracks, track);
    if (is_the_video && !job->video)
        job->video = track;
    track->hold =
        gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BLOCK_DOWNSTREAM, hold_track, track, NULL);
    g_mutex_unlock(&job->lock);
    gst_pad_add_probe(pad, GST_PAD_PROBE_TYPE_BUFFER, watch_track, track, NULL);
}

static void on_pad(GstElement *decodebin, GstPad *pad, Job *job)
{
    g_autoptr(GstCaps) caps = gst_pad_has_current_caps(pad) ? gst_pad_get_current_caps(pad)
                                                            : gst_pad_query_caps(pad, NULL);
    const TrackKind kind = gst_caps_get_size(caps) ? kind_of(caps) : TRACK_OTHER;

    if (job->carver)
        job_fail(job, "Its tracks change part of the way through.");
    add_track(job, pad, kind, kind == TRACK_VIDEO && is_chosen_video(job, pad));
}

static void on_all_pads(GstElement *decodebin, Job *job)
{
    const guint n = job->video_ids->len;

    if (!job->video && n)
        job_fail(job, "It has %u video track%s, so there is no track %d.", n, n > 1 ? "s" : "",
                 job->options->video_track);
    else if (!job->video)
        job_fail(job, "It has no video.");
}

static void on_unknown(GstElement *decodebin, GstPad *pad, GstCaps *caps, Job *job)
{
    const TrackKind kind = gst_caps_is_fixed(caps) ? kind_of(caps) : TRACK_OTHER;
    g_autofree gchar *codec =
        gst_caps_is_fixed(caps) ? gst_pb_utils_get_codec_description(caps) : NULL;
    const gchar *name = codec ? codec : "a track";

    if (kind == TRACK_VIDEO ? is_chosen_video(job, pad) : kind == TRACK_AUDIO && job->muxer)
        job_fail(job, "No decoder for %s is installed: try GStreamer's libav plugins.", name);
    else if (job->muxer && job->video_ids->len)
        job_warn(job, "%s is dropped: GStreamer cannot read it.", name);
}

static void on_element(GstBin *decodebin, GstElement *element, Job *job)
{
    const gchar *class = gst_element_get_metadata(element, GST_ELEMENT_METADATA_KLASS);

    /* The length of an MPEG stream is only GStreamer's estimate. */
    if (strstr(class, "Demux"))
        job->has_length =
            !strstr(gst_element_get_metadata(element, GST_ELEMENT_METADATA_LONGNAME), "MPEG");
    if (strstr(class, "Decoder") && strstr(class, "Video"))
        colorimetry_watch_decoder(job, element);
}

static gboolean read_start(Job *job, guint8 start[START_SIZE])
{
    struct stat status;

    if (stat(job->input, &status))
        return job_fail(job, "%s.", g_strerror(errno));
    if (!S_ISREG(status.st_mode) || !status.st_size)
        return job_fail(job, S_ISREG(status.st_mode) ? "It is empty." : "It is not a file.");

    FILE *file = fopen(job->input, "rb");
    if (!file)
        return job_fail(job, "%s.", g_strerror(errno));
    const gboolean is_read = fread(start, START_SIZE, 1, file) == 1;
    fclose(file);
    return is_read || job_fail(job, "It is not a video or a picture.");
}

gboolean source_build(Job *job)
{
    guint8 start[START_SIZE] = {0};
    if (!read_start(job, start))
        return FALSE;

    const gboolean is_gif = !memcmp(start, "GIF8", 4), is_jpeg = !memcmp(start, "\xff\xd8\xff", 3),
                   is_png = !memcmp(start, "\x89PNG", 4);
    /* pngdec would garble it. */
    if (is_png && start[24] == 16 && start[25] == 2)
        return job_fail(job, "GStreamer cannot decode 16-bit RGB in a PNG: save it with 8 bits.");
    GstElement *reader =
        is_gif ? gif_source(job) : job_make(job, "filesrc", is_jpeg ? "blocksize=1000000" : NULL);
    if (!reader)
        return FALSE;
    if (!is_gif)
        g_object_set(reader, "location", job->input, NULL);

    g_autoptr(GstPad) first = gst_element_get_static_pad(reader, "src");
    Chain chain = {job, first};
    /* Only the parser reads a camera's orientation, and decodebin does not use it. */
    if (is_jpeg)
        chain_add(&chain, "jpegparse", NULL);

    GstElement *decodebin = chain_add(&chain, "decodebin", NULL);
    if (decodebin)
        g_object_connect(decodebin, "signal::autoplug-continue", goes_on_decoding, job,
                         "signal::pad-added", on_pad, job, "signal::no-more-pads", on_all_pads, job,
                         "signal::unknown-type", on_unknown, job, "signal::element-added",
                         on_element, job, NULL);
    job->is_picture = is_jpeg || is_png;
    job->can_seek = !is_gif;
    return decodebin != NULL;
}

gboolean source_is_ready(Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&job->lock);
    (void)locker;
    return job->video && job->video->is_held;
}

gboolean source_seek(Job *job)
{
    const Options *o = job->options;
    const GstClockTime stop =
        GST_CLOCK_TIME_IS_VALID(o->duration) ? o->start + o->duration : GST_CLOCK_TIME_NONE;

    if (!job->can_seek || (!o->start && !GST_CLOCK_TIME_IS_VALID(stop)))
        return TRUE;
    if (source_length(job) == 0)
        return job_fail(job, "It ends before --start.");

    g_mutex_lock(&job->lock);
    job->video->is_held = FALSE;
    g_mutex_unlock(&job->lock);
    return gst_pad_send_event(job->video->pad,
                              gst_event_new_seek(1, GST_FORMAT_TIME,
                                                 GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE,
                                                 GST_SEEK_TYPE_SET, (gint64)o->start,
                                                 GST_SEEK_TYPE_SET, (gint64)stop)) ||
           job_fail(job, "It cannot be searched, as --start and --duration need.");
}

void source_release(Job *job)
{
    for (guint i = 0; i < job->tracks->len; i++) {
        const Track *track = job->tracks->pdata[i];
        if (track->peer)
            gst_pad_link_full(track->pad, track->peer, GST_PAD_LINK_CHECK_NOTHING);
        gst_pad_remove_probe(track->pad, track->hold);
    }
}

GstClockTime source_length(Job *job)
{
    gint64 length;

    if (!gst_pad_query_duration(job->video->pad, GST_FORMAT_TIME, &length) || length <= 0)
        return GST_CLOCK_TIME_NONE;
    return MIN(length - MIN(job->options->start, (GstClockTime)length), job->options->duration);
}

void source_check_length(Job *job, GstClockTime length)
{
    const GstClockTime reached = job->video->reached;
    GstClockTime longest = 0;

    if (!job->has_length || !GST_CLOCK_TIME_IS_VALID(length))
        return;
    for (guint i = 0; i < job->tracks->len; i++)
        longest = MAX(longest, ((Track *)job->tracks->pdata[i])->reached);
    if (longest + MAX(job->video->longest_step, GST_SECOND / 5) + length / 50 < length)
        job_fail(job, "It is truncated: its frames end at %.1f s of %.1f s.",
                 (gdouble)reached / GST_SECOND, (gdouble)length / GST_SECOND);
}
