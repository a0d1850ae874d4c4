/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/muxer.h"

#include <libavutil/opt.h>

#include "tools/metadata.h"

static gboolean check(const Muxer *m, gint result)
{
    const gint error =
        m->context && m->context->pb && m->context->pb->error ? m->context->pb->error : result;

    if (error == AVERROR(ENOMEM))
        return job_check(m->job, error, "write the output");
    return error >= 0 || output_fail(m->output, m->job, av_err2str(error));
}

Muxer *muxer_new(Job *job, const Container *container, const Output *output)
{
    g_autofree gchar *url =
        output->partial ? g_strconcat("file:", output->partial, NULL) : g_strdup("pipe:1");
    Muxer *m = g_new(Muxer, 1);

    *m = (Muxer){job, container, output, .last_dts = g_array_new(FALSE, FALSE, sizeof(gint64))};
    if (!check(m, avformat_alloc_output_context2(&m->context, NULL, container->muxer, url)) ||
        !check(m, avio_open2(&m->context->pb, url, AVIO_FLAG_WRITE,
                             &(AVIOInterruptCB){job_is_interrupted}, NULL)))
        g_clear_pointer(&m, muxer_free);
    return m;
}

void muxer_free(Muxer *m)
{
    if (m->context)
        avio_closep(&m->context->pb);
    avformat_free_context(m->context);
    g_array_unref(m->last_dts);
    g_free(m->xmp);
    g_free(m);
}

AVStream *muxer_add_stream(Muxer *m, const AVCodecParameters *parameters, AVRational time_base)
{
    AVStream *stream = must(avformat_new_stream(m->context, NULL));
    const gint64 none = AV_NOPTS_VALUE;

    check(m, avcodec_parameters_copy(stream->codecpar, parameters));
    /* Apple's players take H.265 only by this name. */
    stream->codecpar->codec_tag =
        parameters->codec_id == AV_CODEC_ID_HEVC && m->container->usual_tags
            ? MKTAG('h', 'v', 'c', '1')
            : 0;
    stream->time_base = time_base;
    g_array_append_val(m->last_dts, none);
    return stream;
}

gboolean muxer_start(Muxer *m)
{
    g_autoptr(GBytes) profile = stream_side_data(m->context->streams[0], AV_PKT_DATA_ICC_PROFILE);
    const AVDictionaryEntry *xmp = av_dict_get(m->context->metadata, "xmp", NULL, 0);
    g_autoptr(AVDictionary) options = NULL;

    av_dict_parse_string(&options,
                         m->output->partial ? m->container->options : m->container->pipe_options,
                         "=", ",", 0);
    if (profile)
        av_dict_set(&options, "movflags", "+write_colr+prefer_icc", AV_DICT_APPEND);
    if (xmp && m->container->usual_tags) {
        m->xmp = g_strdup(xmp->value);
        av_dict_set(&m->context->metadata, "xmp", NULL, 0);
    }
    if (metadata_needs_free_tags(m->job, m->context, m->container))
        av_dict_set(&options, "movflags", "+use_metadata_tags", AV_DICT_APPEND);
    /* For MP3 at low rates in MP4, which players take although the standard does not. */
    m->context->strict_std_compliance = FF_COMPLIANCE_UNOFFICIAL;
    return check(m, avformat_write_header(m->context, &options));
}

/* Without room for a run-up, Matroska's muxer would move every other track to make some. So sound
 * begins with its first packet that is played from its start, or that the codec's delay covers. */
static gboolean fit_run_up(const Muxer *m, const AVCodecParameters *sound, AVPacket *packet)
{
    if (m->container->holds & HOLDS_RUN_UP)
        return TRUE;

    const gboolean has_delay = MATROSKA_ADDS_DELAY || sound->codec_id == AV_CODEC_ID_OPUS;
    const gint64 delay =
        has_delay ? av_rescale(sound->initial_padding, GST_SECOND, sound->sample_rate) : 0;
    if (packet->pts + delay < -(gint64)GST_MSECOND)
        return FALSE;
    packet->pts = packet->dts = MAX(packet->pts, -delay) + (MATROSKA_ADDS_DELAY ? 0 : delay);
    return TRUE;
}

gboolean muxer_write(Muxer *m, gint index, const AVPacket *given)
{
    const AVStream *stream = m->context->streams[index];
    gint64 *last_dts = &g_array_index(m->last_dts, gint64, index);
    g_autoptr(AVPacket) packet = must(av_packet_clone(given));

    if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
        !fit_run_up(m, stream->codecpar, packet))
        return TRUE;
    packet->stream_index = index;
    av_packet_rescale_ts(packet, NANOSECONDS, stream->time_base);
    /* Rounding, or a flaw of the input, can put two packets out of order. */
    if (packet->dts != AV_NOPTS_VALUE) {
        packet->dts = *last_dts =
            MAX(packet->dts, *last_dts + !(m->context->oformat->flags & AVFMT_TS_NONSTRICT));
        packet->pts = MAX(packet->pts, packet->dts);
    }
    /* Any frame may be the last, whose duration the GIF muxer takes only in this way. */
    if (m->container->codec == &codec_gif)
        av_opt_set_int(m->context->priv_data, "final_delay",
                       CLAMP(packet->duration, 2, G_MAXUINT16), 0);
    return check(m, av_interleaved_write_frame(m->context, packet));
}

/* FFmpeg reads the box that XMP's specification gives it in MP4, but does not write it. */
static void append_xmp(const Muxer *m)
{
    static const guint8 type[] = {'u',  'u',  'i',  'd',  0xbe, 0x7a, 0xcf, 0xcb, 0x97, 0xa9,
                                  0x42, 0xe8, 0x9c, 0x71, 0x99, 0x94, 0x91, 0xe3, 0xaf, 0xac};
    AVIOContext *file = m->context->pb;
    const gint size = (gint)strlen(m->xmp);

    avio_flush(file);
    if (m->output->partial)
        avio_seek(file, avio_size(file), SEEK_SET);
    avio_wb32(file, sizeof(guint32) + sizeof type + size);
    avio_write(file, type, sizeof type);
    avio_write(file, (const guint8 *)m->xmp, size);
}

gboolean muxer_finish(Muxer *m)
{
    if (!check(m, av_write_trailer(m->context)))
        return FALSE;
    if (m->xmp)
        append_xmp(m);
    avio_flush(m->context->pb);
    return check(m, 0) && check(m, avio_closep(&m->context->pb));
}
