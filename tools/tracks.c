/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/tracks.h"

#include <gst/audio/audio.h>

#include "tools/chain.h"

enum {
    BITRATE_PER_CHANNEL = 80000,
};

static void append_text(GMarkupParseContext *context, const gchar *text, gsize length,
                        gpointer string, GError **error)
{
    g_string_append_len(string, text, (gssize)length);
}

static GstPadProbeReturn strip_markup(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    static const GMarkupParser parser = {.text = append_text};
    g_autoptr(GString) plain = g_string_new(NULL);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, plain, NULL);
    GstMapInfo map;

    if (!gst_buffer_map(info->data, &map, GST_MAP_READ))
        return GST_PAD_PROBE_OK;
    g_autofree gchar *markup = g_strdup_printf("<a>%.*s</a>", (gint)map.size, (gchar *)map.data);
    gst_buffer_unmap(info->data, &map);
    if (g_markup_parse_context_parse(context, markup, -1, NULL) && plain->len) {
        info->data = gst_buffer_make_writable(info->data);
        gst_buffer_replace_all_memory(info->data, gst_allocator_alloc(NULL, plain->len, NULL));
        gst_buffer_fill(info->data, 0, plain->str, plain->len);
    }
    return GST_PAD_PROBE_OK;
}

static void call_it_plain(GstCaps *caps, Job *job)
{
    gst_caps_set_simple(caps, "format", G_TYPE_STRING, "utf8", NULL);
}

/* Matroska's demuxer gives text as Pango markup, which no muxer takes. */
static void copy_subtitles(Chain *chain, const GstStructure *fields)
{
    if (!g_strcmp0(gst_structure_get_string(fields, "format"), "pango-markup")) {
        job_edit_caps(chain->job, chain->end, call_it_plain);
        gst_pad_add_probe(chain->end, GST_PAD_PROBE_TYPE_BUFFER, strip_markup, NULL, NULL);
    }
    chain_finish(chain, "subtitle_%u");
}

/* A muxer drops a packet that begins before the video does, even by a hair. */
static GstPadProbeReturn keep_first_packet(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    g_autoptr(GstEvent) event = gst_pad_get_sticky_event(pad, GST_EVENT_SEGMENT, 0);
    GstBuffer *packet = info->data;
    const GstSegment *segment = NULL;

    if (event)
        gst_event_parse_segment(event, &segment);
    if (!segment || !GST_BUFFER_DURATION_IS_VALID(packet) || packet->pts >= segment->start)
        return GST_PAD_PROBE_REMOVE;
    if (segment->start - packet->pts < packet->duration / 4) {
        packet = info->data = gst_buffer_make_writable(packet);
        packet->duration -= segment->start - packet->pts;
        packet->pts = packet->dts = segment->start;
    }
    return GST_PAD_PROBE_OK;
}

static void copy_audio(Chain *chain)
{
    gst_pad_add_probe(chain->end, GST_PAD_PROBE_TYPE_BUFFER, keep_first_packet, NULL, NULL);
    chain_finish(chain, "audio_%u");
}

/* Encoders refuse several channels whose places are not known. */
static void place_channels(GstCaps *caps, Job *job)
{
    GstStructure *fields = gst_caps_get_structure(caps, 0);
    guint64 mask = 0;
    gint channels = 0;

    gst_structure_get(fields, "channels", G_TYPE_INT, &channels, "channel-mask", GST_TYPE_BITMASK,
                      &mask, NULL);
    if (channels > 1 && channels <= 8 && !mask)
        gst_structure_set(fields, "channel-mask", GST_TYPE_BITMASK,
                          gst_audio_channel_get_fallback_mask(channels), NULL);
}

static void encode_audio(Chain *chain, const GstStructure *fields)
{
    const Codec *codec = chain->job->container->audio;
    gint channels = 2, rate = 48000;

    gst_structure_get(fields, "channels", G_TYPE_INT, &channels, "rate", G_TYPE_INT, &rate, NULL);
    rate = codec->delay && rate == 44100 ? rate : 48000;
    job_edit_caps(chain->job, chain->end, place_channels);
    chain_add(chain, "queue", "max-size-buffers=0,max-size-time=0,max-size-bytes=100000000");
    chain_add(chain, "audioconvert", NULL);
    chain_add(chain, "audioresample", NULL);
    /* Left to choose, the converter would mix down to the encoder's first offer. */
    chain_filter(chain, gst_caps_new_simple("audio/x-raw", "channels", G_TYPE_INT, channels, "rate",
                                            G_TYPE_INT, rate, NULL));

    GstElement *encoder = chain_encode(chain, codec);
    if (encoder) {
        g_object_set(encoder, "bitrate", MIN(channels, 8) * BITRATE_PER_CHANNEL, NULL);
        gst_pad_set_offset(chain->end,
                           -(gint64)gst_util_uint64_scale_int(codec->delay, GST_SECOND, rate));
    }
    chain_finish(chain, "audio_%u");
}

static GstPadProbeReturn discard(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    return GST_PAD_PROBE_DROP;
}

static void drop(const Track *track, gint number)
{
    static const gchar *const kinds[] = {
        [TRACK_VIDEO] = "video", [TRACK_AUDIO] = "audio", [TRACK_OTHER] = "subtitle"};
    const Job *job = track->job;

    if (job->muxer && track->kind == TRACK_VIDEO)
        job_warn(job, "video track %d is dropped: --video-track chooses one.", number);
    else if (job->muxer)
        job_warn(job, "%s track %d is dropped: %s cannot hold it.", kinds[track->kind], number,
                 job->container->extension);
    gst_pad_add_probe(track->pad, GST_PAD_PROBE_TYPE_BUFFER, discard, NULL, NULL);
}

void tracks_build(Job *job)
{
    gint counts[TRACK_OTHER + 1] = {0};

    for (guint i = 0; i < job->tracks->len; i++) {
        const Track *track = job->tracks->pdata[i];
        g_autoptr(GstCaps) caps = gst_pad_get_current_caps(track->pad);
        const GstStructure *fields = caps ? gst_caps_get_structure(caps, 0) : NULL;
        const gboolean is_taken = caps && container_takes(job->container, caps);
        Chain chain = {job, track->pad};

        counts[track->kind]++;
        if (track == job->video)
            continue;
        if (is_taken && track->kind == TRACK_AUDIO)
            copy_audio(&chain);
        else if (is_taken)
            copy_subtitles(&chain, fields);
        else if (job->muxer && fields && track->kind == TRACK_AUDIO)
            encode_audio(&chain, fields);
        else
            drop(track, counts[track->kind]);
    }
}
