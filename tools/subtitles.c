/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/subtitles.h"

enum {
    MAX_CUE_SIZE = 1 << 16, /* bytes */
};

struct Subtitles {
    AVCodecContext *decoder, *encoder;
};

/* Between the two, a cue is in ASS, whose header defines its styles. */
static AVCodecContext *open_encoder(const gchar *name, const AVCodecContext *decoder)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(name);
    g_autoptr(AVCodecContext) context = must(avcodec_alloc_context3(codec));

    context->time_base = AV_TIME_BASE_Q;
    context->subtitle_header =
        must(av_strndup((const gchar *)decoder->subtitle_header, decoder->subtitle_header_size));
    context->subtitle_header_size = (gint)strlen((const gchar *)context->subtitle_header);
    return !codec || avcodec_open2(context, codec, NULL) < 0 ? NULL : g_steal_pointer(&context);
}

Subtitles *subtitles_new(const AVStream *stream, const gchar *encoder)
{
    const AVCodecDescriptor *kind = avcodec_descriptor_get(stream->codecpar->codec_id);
    Subtitles *s = g_new0(Subtitles, 1);

    if (kind && kind->props & AV_CODEC_PROP_TEXT_SUB)
        s->decoder = input_open_decoder(stream, "");
    if (s->decoder && s->decoder->subtitle_header)
        s->encoder = open_encoder(encoder, s->decoder);
    if (!s->encoder)
        g_clear_pointer(&s, subtitles_free);
    return s;
}

void subtitles_free(Subtitles *s)
{
    avcodec_free_context(&s->decoder);
    avcodec_free_context(&s->encoder);
    g_free(s);
}

const AVCodecContext *subtitles_context(const Subtitles *s)
{
    return s->encoder;
}

static gint encode(const Subtitles *s, AVSubtitle *cue, AVPacket *packet)
{
    gint result = av_new_packet(packet, MAX_CUE_SIZE);

    packet->pts = cue->pts * (gint64)GST_USECOND + cue->start_display_time * (gint64)GST_MSECOND;
    packet->duration =
        ((gint64)cue->end_display_time - cue->start_display_time) * (gint64)GST_MSECOND;
    cue->start_display_time = 0;
    if (result >= 0)
        result = avcodec_encode_subtitle(s->encoder, packet->data, packet->size, cue);
    if (result >= 0)
        av_shrink_packet(packet, result);
    return result;
}

AVPacket *subtitles_convert(Subtitles *s, Job *job, AVPacket *packet)
{
    g_autoptr(AVPacket) converted = must(av_packet_alloc());
    AVSubtitle cue = {0};
    gint has_cue = FALSE, result = avcodec_decode_subtitle2(s->decoder, &cue, &has_cue, packet);

    if (result >= 0)
        result =
            has_cue && cue.num_rects && cue.pts != AV_NOPTS_VALUE ? encode(s, &cue, converted) : 0;
    avsubtitle_free(&cue);
    if (result < 0)
        job_warn(job, "a subtitle that cannot be read is dropped.");
    return result > 0 ? g_steal_pointer(&converted) : NULL;
}
