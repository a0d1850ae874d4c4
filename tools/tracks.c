/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/tracks.h"

#include "tools/metadata.h"
#include "tools/track.h"

struct Tracks {
    const Input *input;
    const Container *container;
    Track *all; /* by the index of the input's stream */
    guint count;
    GPtrArray *muxers;
};

static gboolean is_cover(const AVStream *stream)
{
    return !!(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

static void drop(const Tracks *t, const Track *track, const gchar *reason)
{
    const gchar *kind = av_get_media_type_string(track->stream->codecpar->codec_type);
    const AVDictionaryEntry *file = av_dict_get(track->stream->metadata, "filename", NULL, 0);
    g_autofree gchar *name =
        is_cover(track->stream) ? g_strdup("the cover")
        : file                  ? g_strdup_printf("the attachment \"%s\"", file->value)
               : g_strdup_printf("%s track %d", kind ? kind : "data", track->number);

    if (reason)
        job_warn(t->input->job, "%s is dropped: %s.", name, reason);
    else
        job_warn(t->input->job, "%s is dropped: %s cannot hold it.", name, t->container->name);
}

/* `encoder` is NULL if the track is copied. */
static void keep(const Tracks *t, Track *track, const AVCodecContext *encoder)
{
    track->parameters = must(avcodec_parameters_alloc());
    job_check(t->input->job,
              encoder ? avcodec_parameters_from_context(track->parameters, encoder)
                      : avcodec_parameters_copy(track->parameters, track->stream->codecpar),
              "copy a track");
}

static void choose_for_sound(const Tracks *t, Track *track, const SoundFormat *format)
{
    const AVCodecParameters *p = track->stream->codecpar;
    /* Such AAC is described only in its packets, and a pipe's header cannot be completed later. */
    const gboolean lacks_header = p->codec_id == AV_CODEC_ID_AAC && !p->extradata_size &&
                                  options_write_to_pipe(t->input->job->options);

    if (!t->container->sound_encoder)
        drop(t, track, NULL);
    else if (format->rate <= 0 || format->n_channels <= 0)
        drop(t, track, "it has no sound that can be read");
    else if (container_takes(t->container, p->codec_id) && !format->needs_encoding && !lacks_header)
        keep(t, track, NULL);
    else if ((track->sound =
                  sound_new(t->input, track->stream, format, t->container->sound_encoder)))
        keep(t, track, sound_context(track->sound));
}

static void choose_for_subtitles(const Tracks *t, Track *track)
{
    const enum AVCodecID codec = track->stream->codecpar->codec_id;

    if (container_takes(t->container, codec)) {
        keep(t, track, NULL);
    } else if (t->container->subtitle_encoder &&
               (track->subtitles = subtitles_new(track->stream, t->container->subtitle_encoder))) {
        keep(t, track, subtitles_context(track->subtitles));
        if (codec == AV_CODEC_ID_ASS)
            job_warn(t->input->job, "subtitle track %d loses styles that %s cannot hold.",
                     track->number, t->container->name);
    } else {
        drop(t, track, NULL);
    }
}

/* Matroska keeps a cover as an attached file. */
static void choose_for_cover(const Tracks *t, Track *track)
{
    const enum AVCodecID codec = track->stream->codecpar->codec_id;
    const AVPacket *picture = &track->stream->attached_pic;

    if (!(t->container->holds & HOLDS_COVER) ||
        (codec != AV_CODEC_ID_MJPEG && codec != AV_CODEC_ID_PNG) || !picture->size) {
        drop(t, track, NULL);
    } else if (t->container->holds & HOLDS_ATTACHMENTS) {
        AVCodecParameters *p = track->parameters = must(avcodec_parameters_alloc());

        p->codec_type = AVMEDIA_TYPE_ATTACHMENT;
        p->codec_id = codec;
        p->extradata = memcpy(must(av_mallocz(picture->size + AV_INPUT_BUFFER_PADDING_SIZE)),
                              picture->data, picture->size);
        p->extradata_size = picture->size;
    } else if (options_write_to_pipe(t->input->job->options)) {
        drop(t, track, "it cannot go through a pipe");
    } else {
        keep(t, track, NULL);
    }
}

/* FFmpeg has turned such a track into chapters or a tag, and the muxer makes it again. */
static gboolean is_metadata(const Tracks *t, const AVStream *stream)
{
    const guint32 tag = stream->codecpar->codec_tag;

    return stream->codecpar->codec_type == AVMEDIA_TYPE_DATA &&
           (tag == MKTAG('t', 'm', 'c', 'd') ||
            (tag == MKTAG('t', 'e', 'x', 't') && t->input->demuxer->nb_chapters));
}

static void choose(const Tracks *t, Track *track, const SoundFormat *format)
{
    const AVStream *stream = track->stream;
    const enum AVMediaType type = stream->codecpar->codec_type;

    if (stream == t->input->video || is_metadata(t, stream))
        return;
    if (is_video_track(stream))
        drop(t, track, "--video-track chooses one");
    else if (is_cover(stream))
        choose_for_cover(t, track);
    else if (stream->discard == AVDISCARD_ALL)
        drop(t, track, "it belongs to another programme");
    else if (type == AVMEDIA_TYPE_AUDIO)
        choose_for_sound(t, track, format);
    else if (type == AVMEDIA_TYPE_SUBTITLE)
        choose_for_subtitles(t, track);
    else if (type == AVMEDIA_TYPE_ATTACHMENT && t->container->holds & HOLDS_ATTACHMENTS)
        keep(t, track, NULL);
    else
        drop(t, track, type == AVMEDIA_TYPE_ATTACHMENT ? NULL : "FFmpeg cannot carry it over");
}

Tracks *tracks_new(const Input *input, const Container *container)
{
    const guint count = input->demuxer->nb_streams;
    g_autofree SoundFormat *formats = sound_find_formats(input);
    Tracks *t = g_new(Tracks, 1);

    *t = (Tracks){input, container, g_new0(Track, count), count, g_ptr_array_new()};
    for (guint i = 0; i < count; i++) {
        const AVStream *stream = input->demuxer->streams[i];
        Track *track = &t->all[i];

        track_init(track, input, stream);
        for (const Track *other = t->all; other < track; other++)
            track->number += other->stream->codecpar->codec_type == stream->codecpar->codec_type &&
                             !is_cover(other->stream);
        choose(t, track, &formats[i]);
    }
    if (input->demuxer->nb_chapters && !(container->holds & HOLDS_TRACKS))
        job_warn(input->job, "its chapters are dropped: %s cannot hold them.", container->name);
    if (job_has_failed(input->job))
        g_clear_pointer(&t, tracks_free);
    return t;
}

void tracks_free(Tracks *t)
{
    for (Track *track = t->all; track < t->all + t->count; track++)
        track_clear(track);
    g_ptr_array_unref(t->muxers);
    g_free(t->all);
    g_free(t);
}

static void add_stream(const Tracks *t, Track *track, Muxer *muxer)
{
    const AVCodecParameters *p = track->parameters;
    AVStream *stream =
        muxer_add_stream(muxer, p, (AVRational){1, p->sample_rate ? p->sample_rate : 1000});

    metadata_copy_track(stream, track->stream, t->input);
    if (p->codec_type == AVMEDIA_TYPE_ATTACHMENT && is_cover(track->stream))
        av_dict_set(&stream->metadata, "filename",
                    p->codec_id == AV_CODEC_ID_PNG ? "cover.png" : "cover.jpg",
                    AV_DICT_DONT_OVERWRITE);
    track->index = stream->index;
}

/* Attachments come last, as Matroska's muxer needs. */
void tracks_add_muxer(Tracks *t, Muxer *muxer)
{
    for (gint attached = FALSE; attached <= TRUE; attached++)
        for (Track *track = t->all; track < t->all + t->count; track++)
            if (track->parameters &&
                (track->parameters->codec_type == AVMEDIA_TYPE_ATTACHMENT) == attached)
                add_stream(t, track, muxer);
    g_ptr_array_add(t->muxers, muxer);
}

static gboolean write_to_all(const Tracks *t, const Track *track, const AVPacket *packet)
{
    for (guint i = 0; i < t->muxers->len; i++)
        if (!muxer_write(t->muxers->pdata[i], track->index, packet))
            return FALSE;
    return TRUE;
}

gboolean tracks_start(Tracks *t)
{
    for (const Track *track = t->all; track < t->all + t->count; track++) {
        if (!track->parameters || track->parameters->codec_type != AVMEDIA_TYPE_VIDEO)
            continue;

        g_autoptr(AVPacket) cover = must(av_packet_clone(&track->stream->attached_pic));
        cover->pts = cover->dts = 0;
        if (!write_to_all(t, track, cover))
            return FALSE;
    }
    return TRUE;
}

static void pass_on(const Tracks *t, Track *track, AVPacket *packet)
{
    GQueue results = G_QUEUE_INIT;

    track_convert(track, packet, &results);
    for (const GList *result = results.head; result; result = result->next)
        if (!write_to_all(t, track, result->data))
            break;
    g_queue_clear_full(&results, (GDestroyNotify)free_packet);
}

void tracks_take(AVPacket *packet, gpointer tracks)
{
    const Tracks *t = tracks;

    if ((guint)packet->stream_index < t->count)
        pass_on(t, &t->all[packet->stream_index], packet);
    else
        job_warn(t->input->job, "a track that begins part of the way through is dropped.");
    av_packet_free(&packet);
}

gboolean tracks_finish(Tracks *t)
{
    for (guint i = 0; i < t->count; i++)
        pass_on(t, &t->all[i], NULL);
    return !job_has_failed(t->input->job);
}
