/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/decoder.h"

#include "carve/carve.h"
#include "tools/threads.h"

/* A frame is in the part if half of it is, or this much of a long one. */
#define SLIVER (25 * (gint64)GST_MSECOND)
/* A frame that is out of order comes this long after the one before it. */
#define LEAST_STEP ((gint64)GST_MSECOND)

enum {
    MAX_PUT_OFF = 600, /* packets, after which they are decoded although no key frame has come */
};

struct Decoder {
    Input *input;
    AVCodecContext *context;
    PacketTaker *take;
    gpointer data;

    GQueue packets; /* the video's, that have been read and not yet decoded */
    gboolean has_reached_start, has_read_all;
    GBytes *picture_bytes;

    AVFrame *held;                    /* until the next frame's time says how long it lasts */
    gint64 step;                      /* between the last two frames */
    gboolean has_skipped, has_output; /* a frame before the part, and one in it */
    guint n_lost;
};

Decoder *decoder_new(Input *input, PacketTaker *take, gpointer data)
{
    const AVCodecParameters *video = input->video->codecpar;
    /* JPEG's decoder would otherwise make up the rest of a truncated picture. */
    const gboolean is_strict = input->is_picture && video->codec_id == AV_CODEC_ID_MJPEG;
    g_autofree gchar *threads =
        g_strdup_printf("threads=%d", MIN(threads_for_quota(), MAX_FFMPEG_THREADS));
    AVCodecContext *context =
        input_open_decoder(input->video, is_strict ? "err_detect=explode" : threads);

    if (!context) {
        job_fail(input->job, "No decoder for %s is in the FFmpeg that is installed.",
                 video->codec_id ? avcodec_get_name(video->codec_id)
                                 : av_fourcc2str(video->codec_tag));
        return NULL;
    }

    Decoder *decoder = g_new(Decoder, 1);
    *decoder = (Decoder){input,
                         context,
                         take,
                         data,
                         .has_reached_start = !input->start,
                         .step = GST_SECOND / CARVE_DEFAULT_FRAME_RATE};
    return decoder;
}

static void forget_packets(Decoder *d)
{
    g_queue_clear_full(&d->packets, (GDestroyNotify)free_packet);
}

void decoder_free(Decoder *d)
{
    forget_packets(d);
    g_clear_pointer(&d->picture_bytes, g_bytes_unref);
    av_frame_free(&d->held);
    avcodec_free_context(&d->context);
    g_free(d);
}

GBytes *decoder_picture_bytes(const Decoder *d)
{
    return d->picture_bytes;
}

/* Before the part, decoding is put off, as only the packets since the last key frame are needed.
 * A stream without times is decoded from its start, so that its frames can be counted. */
static void queue_packet(Decoder *d, AVPacket *packet)
{
    d->has_reached_start |= packet->pts == AV_NOPTS_VALUE || packet->pts > d->input->start;
    if (!d->has_reached_start && packet->flags & AV_PKT_FLAG_KEY)
        forget_packets(d);
    g_queue_push_tail(&d->packets, packet);
    if (d->input->is_picture) {
        d->picture_bytes = g_bytes_new(packet->data, packet->size);
        d->has_read_all = TRUE;
    }
}

static void read_packet(Decoder *d)
{
    AVPacket *packet = input_read(d->input);

    if (!packet)
        d->has_read_all = TRUE;
    else if (packet->stream_index != d->input->video->index)
        d->take(packet, d->data);
    else if (packet->size)
        queue_packet(d, packet);
    else
        av_packet_free(&packet);
}

/* Returns NULL at the end. */
static AVPacket *next_packet(Decoder *d)
{
    while (!d->has_read_all && d->packets.length <= (d->has_reached_start ? 0 : MAX_PUT_OFF))
        read_packet(d);
    return g_queue_pop_head(&d->packets);
}

/* A recording may begin anywhere, so what fails before the first frame is no loss. */
static void note_error(Decoder *d, gint result)
{
    if (result == AVERROR(ENOMEM))
        job_check(d->input->job, result, "decode it");
    else if (result == AVERROR_PATCHWELCOME && !d->held)
        job_fail(d->input->job, "This kind of %s is not supported.",
                 avcodec_get_name(d->context->codec_id));
    d->n_lost += result < 0 && result != AVERROR_EOF && d->has_output;
}

/* Returns NULL at the end. */
static AVFrame *decode(Decoder *d)
{
    g_autoptr(AVFrame) frame = must(av_frame_alloc());

    while (!job_has_failed(d->input->job)) {
        gint result = avcodec_receive_frame(d->context, frame);

        if (result >= 0)
            return g_steal_pointer(&frame);
        if (result == AVERROR_EOF)
            break;
        if (result == AVERROR(EAGAIN)) {
            g_autoptr(AVPacket) packet = next_packet(d);
            result = avcodec_send_packet(d->context, packet);
        }
        note_error(d, result);
    }
    return NULL;
}

/* A frame that has no time, or one out of order, follows the frame before it. */
static void set_times(Decoder *d, AVFrame *frame)
{
    AVFrame *before = d->held;

    frame->pts = frame->best_effort_timestamp;
    if (before && frame->pts <= before->pts)
        frame->pts =
            before->pts + (frame->pts == AV_NOPTS_VALUE ? FRAME_DURATION(before) : LEAST_STEP);
    else if (frame->pts == AV_NOPTS_VALUE)
        frame->pts = 0;
    if (before)
        d->step = FRAME_DURATION(before) = frame->pts - before->pts;
    if (FRAME_DURATION(frame) <= 0)
        FRAME_DURATION(frame) = d->step;
}

/* Cuts a frame to the part, and returns whether it belongs there. Each end of the part thus goes to
 * the nearest frame, and the part has at least one. */
static gboolean clip(Decoder *d, AVFrame *frame)
{
    const Input *input = d->input;
    const gint64 sliver = MIN(FRAME_DURATION(frame) / 2, SLIVER),
                 end = MIN(frame->pts + FRAME_DURATION(frame), input->end);

    if (end <= input->start ||
        (end < input->start + sliver && end < input->end && frame->pts < input->start)) {
        d->has_skipped = TRUE;
        return FALSE;
    }
    if (d->has_output && frame->pts + sliver >= input->end)
        return FALSE;
    if (!d->has_output && (d->has_skipped || frame->pts < input->start))
        frame->pts = input->start;
    FRAME_DURATION(frame) = end - frame->pts;
    return TRUE;
}

static void finish(Decoder *d)
{
    Job *job = d->input->job;

    while (!d->has_read_all) {
        read_packet(d);
        forget_packets(d);
    }
    if (!d->has_output && d->input->start)
        job_fail(job, "It has no frames after --start.");
    else if (!d->has_output)
        job_fail(job, "It is truncated or damaged, or of a kind that is not supported.");
    else if (d->n_lost)
        job_warn(job, "%u of its frames cannot be decoded.", d->n_lost);
}

AVFrame *decoder_next(Decoder *d)
{
    while (!d->held || d->held->pts < d->input->end) {
        AVFrame *next = decode(d);

        if (next)
            set_times(d, next);
        else if (d->held)
            FRAME_DURATION(d->held) +=
                input_final_pause(d->input, d->held->pts + FRAME_DURATION(d->held));
        else
            break;

        g_autoptr(AVFrame) frame = d->held;
        d->held = next;
        if (frame && clip(d, frame)) {
            d->has_output = TRUE;
            return g_steal_pointer(&frame);
        }
    }
    finish(d);
    return NULL;
}
