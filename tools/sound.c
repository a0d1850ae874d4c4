/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/sound.h"

#include "tools/filter.h"

enum {
    BITRATE_PER_CHANNEL = 80000,
    MAX_CHANNELS = 8,
    USUAL_RATE = 48000,
    CD_RATE = 44100,
};

/* Two chains of filters lead to the encoder. The first is made anew whenever the sound changes its
 * format. The second lasts, so that it can fill gaps, and cut frames to the encoder's size. */
struct Sound {
    const Input *input;
    AVCodecContext *decoder, *encoder;
    Filter *converter, *framer;
};

static void listen(AVCodecContext *decoder, const AVPacket *packet, SoundFormat *format)
{
    g_autoptr(AVFrame) frame = must(av_frame_alloc());

    /* A muxer would refuse a packet that was received badly. */
    format->needs_encoding |= avcodec_send_packet(decoder, packet) < 0;
    while (avcodec_receive_frame(decoder, frame) >= 0) {
        const gboolean differs =
            frame->sample_rate != format->rate || CHANNEL_COUNT(frame) != format->n_channels;

        format->needs_encoding |= differs;
        format->rate = MAX(format->rate, frame->sample_rate);
        if (CHANNEL_COUNT(frame) > format->n_channels) {
            format->n_channels = CHANNEL_COUNT(frame);
            format->mask = CHANNEL_MASK(frame);
        }
    }
}

static void listen_to_all(Job *job, SoundFormat *formats, guint n)
{
    g_autoptr(GPtrArray) decoders =
        g_ptr_array_new_with_free_func((GDestroyNotify)free_codec_context);
    g_autoptr(Input) input = input_open(job);
    AVPacket *packet;

    for (guint i = 0; input && i < MIN(n, input->demuxer->nb_streams); i++) {
        const AVStream *stream = input->demuxer->streams[i];
        g_ptr_array_add(decoders, stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO
                                      ? input_open_decoder(stream, "")
                                      : NULL);
    }
    while (input && (packet = input_read(input))) {
        const guint i = packet->stream_index;

        if (i < decoders->len && decoders->pdata[i] &&
            (packet->pts >= input->start - LONGEST_RUN_UP || packet->pts == AV_NOPTS_VALUE))
            listen(decoders->pdata[i], packet, &formats[i]);
        av_packet_free(&packet);
    }
}

SoundFormat *sound_find_formats(const Input *input)
{
    const guint n = input->demuxer->nb_streams;
    SoundFormat *formats = g_new0(SoundFormat, n);
    gboolean has_sound = FALSE;

    for (guint i = 0; i < n; i++) {
        const AVCodecParameters *p = input->demuxer->streams[i]->codecpar;

        has_sound |= p->codec_type == AVMEDIA_TYPE_AUDIO;
        formats[i] = (SoundFormat){p->sample_rate, CHANNEL_COUNT(p), CHANNEL_MASK(p),
                                   input->is_broadcast && !input->can_reopen};
    }
    if (has_sound && input->is_broadcast && input->can_reopen)
        listen_to_all(input->job, formats, n);
    return formats;
}

static AVCodecContext *try_encoder(const AVCodec *codec, const SoundFormat *format, guint64 mask)
{
    g_autoptr(AVCodecContext) context = must(avcodec_alloc_context3(codec));
    const gboolean is_aac = codec->id == AV_CODEC_ID_AAC;

    SET_CHANNEL_MASK(context, mask);
    context->sample_fmt = is_aac ? AV_SAMPLE_FMT_FLTP : AV_SAMPLE_FMT_FLT;
    context->sample_rate = is_aac && format->rate == CD_RATE ? CD_RATE : USUAL_RATE;
    context->time_base = (AVRational){1, context->sample_rate};
    context->bit_rate = (gint64)CHANNEL_COUNT(context) * BITRATE_PER_CHANNEL;
    context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    return avcodec_open2(context, codec, NULL) < 0 ? NULL : g_steal_pointer(&context);
}

/* The source's own layout comes first, and then the usual one for as many channels. Surround sound
 * from the sides counts as from the back, which is the form that every player knows. */
static AVCodecContext *open_encoder(const AVCodec *codec, const SoundFormat *format)
{
    static const guint64 usual[MAX_CHANNELS] = {
        AV_CH_LAYOUT_MONO,    AV_CH_LAYOUT_STEREO,       AV_CH_LAYOUT_SURROUND,
        AV_CH_LAYOUT_QUAD,    AV_CH_LAYOUT_5POINT0_BACK, AV_CH_LAYOUT_5POINT1_BACK,
        AV_CH_LAYOUT_6POINT1, AV_CH_LAYOUT_7POINT1};
    const gboolean is_from_sides =
        format->mask == AV_CH_LAYOUT_5POINT0 || format->mask == AV_CH_LAYOUT_5POINT1;
    AVCodecContext *own = format->mask && !is_from_sides && format->n_channels <= MAX_CHANNELS
                              ? try_encoder(codec, format, format->mask)
                              : NULL;

    return own ? own : try_encoder(codec, format, usual[MIN(format->n_channels, MAX_CHANNELS) - 1]);
}

Sound *sound_new(const Input *input, const AVStream *stream, const SoundFormat *format,
                 const gchar *encoder)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(encoder);
    Sound *s = g_new(Sound, 1);

    *s = (Sound){input, input_open_decoder(stream, ""), codec ? open_encoder(codec, format) : NULL};
    if (!s->decoder)
        job_fail(input->job, "No decoder for its sound, %s, is in the FFmpeg that is installed.",
                 avcodec_get_name(stream->codecpar->codec_id));
    else if (!s->encoder)
        job_fail(input->job, "The FFmpeg that is installed cannot encode its sound with %s.",
                 encoder);
    else if (format->n_channels > MAX_CHANNELS)
        job_warn(input->job, "only the first %d of its %d channels of sound are kept.",
                 MAX_CHANNELS, format->n_channels);
    if (!s->decoder || !s->encoder)
        g_clear_pointer(&s, sound_free);
    return s;
}

void sound_free(Sound *s)
{
    g_clear_pointer(&s->converter, filter_free);
    g_clear_pointer(&s->framer, filter_free);
    avcodec_free_context(&s->decoder);
    avcodec_free_context(&s->encoder);
    g_free(s);
}

const AVCodecContext *sound_context(const Sound *s)
{
    return s->encoder;
}

/* Each of these three steps takes a frame, or NULL at the end, and passes on what comes of it. */

static gboolean encode(Sound *s, AVFrame *frame, GQueue *results)
{
    if (frame)
        frame->pts = av_rescale_q(frame->pts, NANOSECONDS, s->encoder->time_base);

    gint result = avcodec_send_frame(s->encoder, frame);
    while (result >= 0) {
        g_autoptr(AVPacket) packet = must(av_packet_alloc());

        result = avcodec_receive_packet(s->encoder, packet);
        if (result >= 0) {
            av_packet_rescale_ts(packet, s->encoder->time_base, NANOSECONDS);
            g_queue_push_tail(results, g_steal_pointer(&packet));
        }
    }
    return result == AVERROR(EAGAIN) || result == AVERROR_EOF ||
           job_check(s->input->job, result, "encode its sound");
}

static gboolean cut_into_frames(Sound *s, AVFrame *frame, GQueue *results)
{
    const Input *input = s->input;

    if (frame && !s->framer) {
        g_autofree gchar *filters = g_strdup_printf(
            "aresample=async=1:min_hard_comp=0.02:first_pts=0,atrim=end_sample=%" G_GINT64_FORMAT
            ",aformat=%s",
            av_rescale(input->end - input->start, frame->sample_rate, GST_SECOND),
            av_get_sample_fmt_name(frame->format));

        if (!(s->framer = filter_new(input->job, frame, filters)))
            return FALSE;
        filter_set_frame_size(s->framer, s->encoder->frame_size);
    }
    gboolean is_well = !s->framer || filter_send(s->framer, frame);
    while (is_well && s->framer && (frame = filter_receive(s->framer))) {
        is_well = encode(s, frame, results);
        av_frame_free(&frame);
    }
    return is_well;
}

static gboolean convert(Sound *s, AVFrame *frame, GQueue *results)
{
    if (frame && !s->converter) {
        g_autofree gchar *filters =
            g_strdup_printf("%saformat=sample_fmts=%s:sample_rates=%d:channel_layouts=0x%" PRIx64,
                            CHANNEL_COUNT(frame) > MAX_CHANNELS
                                ? "pan=7.1|c0=c0|c1=c1|c2=c2|c3=c3|c4=c4|c5=c5|c6=c6|c7=c7,"
                                : "",
                            av_get_sample_fmt_name(s->encoder->sample_fmt), s->encoder->sample_rate,
                            (uint64_t)CHANNEL_MASK(s->encoder));

        if (!(s->converter = filter_new(s->input->job, frame, filters)))
            return FALSE;
    }
    const gboolean is_end = !frame;
    gboolean is_well = !s->converter || filter_send(s->converter, frame);
    while (is_well && s->converter && (frame = filter_receive(s->converter))) {
        is_well = cut_into_frames(s, frame, results);
        av_frame_free(&frame);
    }
    if (is_end)
        g_clear_pointer(&s->converter, filter_free);
    return is_well;
}

/* A packet that cannot be decoded leaves a gap, which is filled with silence. */
gboolean sound_convert(Sound *s, const AVPacket *packet, GQueue *results)
{
    g_autoptr(AVFrame) frame = must(av_frame_alloc());

    avcodec_send_packet(s->decoder, packet);
    while (avcodec_receive_frame(s->decoder, frame) >= 0) {
        if (frame->pts != AV_NOPTS_VALUE)
            frame->pts -= s->input->start;
        if ((s->converter && !filter_takes(s->converter, frame) && !convert(s, NULL, results)) ||
            !convert(s, frame, results))
            return FALSE;
    }
    return packet || (convert(s, NULL, results) && cut_into_frames(s, NULL, results) &&
                      encode(s, NULL, results));
}
