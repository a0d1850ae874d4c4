/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/writer.h"

#include <libavutil/opt.h>

#include "tools/encoder.h"
#include "tools/metadata.h"
#include "tools/picture_chunks.h"
#include "tools/side_data.h"

struct Writer {
    Job *job;
    const Source *source;
    const Recipe *recipe;
    const Output *output;
    Encoder *encoder;
    gint64 start, end; /* of the frames so far */
    Muxer *muxer;      /* NULL if the encoder's one packet is the whole file */
};

static gboolean start_muxer(Writer *w, Tracks *tracks)
{
    const AVCodecContext *context = encoder_context(w->encoder);
    const Input *input = w->source->input;

    w->muxer = muxer_new(w->job, w->recipe->container, w->output);
    if (!w->muxer)
        return FALSE;

    AVCodecParameters *parameters = must(avcodec_parameters_alloc());
    job_check(w->job, avcodec_parameters_from_context(parameters, context), "describe the video");
    AVStream *video = muxer_add_stream(w->muxer, parameters, context->time_base);
    avcodec_parameters_free(&parameters);

    video->avg_frame_rate = context->framerate;
    video->sample_aspect_ratio = context->sample_aspect_ratio;
    add_stream_side_data(video, AV_PKT_DATA_ICC_PROFILE, w->recipe->profile);
    side_data_copy_hdr(video, w->source);
    metadata_copy_track(video, input->video, input);
    metadata_copy_file(w->muxer->context, input);
    /* GIF counts the repeats, with -1 for none and 0 for ever. */
    const gint n_plays = head_play_count(&input->head);
    if (w->recipe->codec == &codec_gif && n_plays)
        av_opt_set_int(w->muxer->context->priv_data, "loop", n_plays > 1 ? n_plays - 1 : -1, 0);
    tracks_add_muxer(tracks, w->muxer);
    return !job_has_failed(w->job) && muxer_start(w->muxer);
}

Writer *writer_new(Job *job, const Source *source, const Recipe *recipe, GstVideoRectangle size,
                   Tracks *tracks, const Output *output)
{
    Writer *w = g_new(Writer, 1);

    *w = (Writer){
        job, source, recipe, output, encoder_new(job, source, recipe, size), .start = G_MAXINT64};
    side_data_name_losses(job, source);
    if (!w->encoder || (recipe->container->muxer && !start_muxer(w, tracks)))
        g_clear_pointer(&w, writer_free);
    return w;
}

void writer_free(Writer *w)
{
    g_clear_pointer(&w->muxer, muxer_free);
    g_clear_pointer(&w->encoder, encoder_free);
    g_free(w);
}

static gboolean write_picture(const Writer *w, const AVPacket *packet)
{
    const AVCodecContext *context = encoder_context(w->encoder);
    g_autoptr(GBytes) encoded = g_bytes_new(packet->data, packet->size);
    g_autoptr(GBytes) bare =
        w->recipe->codec != &codec_webp
            ? g_bytes_ref(encoded)
            : picture_chunks_time_webp(encoded, (w->end - w->start) / (gint64)GST_MSECOND,
                                       head_play_count(&w->source->input->head));
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) tagged = picture_tags_attach(bare, context->width, context->height,
                                                   w->source->tags, w->recipe->profile, &error);

    if (!tagged && (tagged = picture_tags_attach(bare, context->width, context->height, NULL,
                                                 w->recipe->profile, NULL)))
        job_warn(w->job, "its EXIF and XMP data is dropped: %s", error->message);
    else if (!tagged)
        job_warn(w->job, "its EXIF, XMP and ICC data is dropped: %s", error->message);
    return output_write(w->output, w->job, tagged ? tagged : bare);
}

static gboolean encode(Writer *w, AVFrame *frame)
{
    gboolean is_well = encoder_send(w->encoder, frame);
    AVPacket *packet;

    while (is_well && (packet = encoder_receive(w->encoder))) {
        is_well = w->muxer ? muxer_write(w->muxer, 0, packet) : write_picture(w, packet);
        av_packet_free(&packet);
    }
    return !job_has_failed(w->job);
}

gboolean writer_add(Writer *w, AVFrame *frame)
{
    w->start = MIN(w->start, frame->pts);
    w->end = frame->pts + FRAME_DURATION(frame);
    return encode(w, frame);
}

gboolean writer_finish(Writer *w)
{
    return encode(w, NULL) && (!w->muxer || muxer_finish(w->muxer));
}
