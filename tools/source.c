/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/source.h"

#include "tools/alpha.h"
#include "tools/presentation.h"

enum {
    FASTEST_FRAME_RATE = 240, /* a higher one is only the unit of a variable rate's times */
};

static void take_packet(AVPacket *packet, gpointer source)
{
    Source *s = source;
    const gboolean is_past = packet->pts != AV_NOPTS_VALUE &&
                             packet->pts + packet->duration + LONGEST_RUN_UP < s->input->start;

    if (is_past || (s->is_handing && !s->take))
        av_packet_free(&packet);
    else if (s->take)
        s->take(packet, s->data);
    else
        g_queue_push_tail(&s->early_packets, packet);
}

void source_hand_packets_to(Source *s, PacketTaker *take, gpointer data)
{
    s->take = take;
    s->data = data;
    s->is_handing = TRUE;
    while (s->early_packets.length)
        take_packet(g_queue_pop_head(&s->early_packets), s);
}

static AVFrame *decode(const Source *s)
{
    AVFrame *frame = decoder_next(s->decoder);

    /* Viewers ignore the densities that a picture states. */
    if (frame)
        frame->sample_aspect_ratio =
            s->input->is_picture
                ? (AVRational){1, 1}
                : av_guess_sample_aspect_ratio(s->input->demuxer, s->input->video, frame);
    return frame;
}

/* A decoder may be given only a part of the file, such as an AVIF's pixels. */
static PictureTags *read_tags(const Source *s)
{
    const gchar *name = s->input->job->input;
    g_autoptr(GMappedFile) file = is_pipe(name) ? NULL : g_mapped_file_new(name, FALSE, NULL);
    g_autoptr(GBytes) bytes = file ? g_mapped_file_get_bytes(file) : NULL;

    return picture_tags_read(bytes ? bytes : decoder_picture_bytes(s->decoder));
}

static AVRational guess_frame_rate(const Input *input)
{
    const AVRational rates[] = {av_guess_frame_rate(input->demuxer, input->video, NULL),
                                input->video->avg_frame_rate};

    for (gsize i = 0; i < G_N_ELEMENTS(rates); i++)
        if (rates[i].num > 0 && rates[i].den > 0 && av_q2d(rates[i]) <= FASTEST_FRAME_RATE)
            return rates[i];
    return (AVRational){0, 1};
}

static gboolean start(Source *s, Job *job)
{
    s->input = input_open(job);
    s->decoder = s->input ? decoder_new(s->input, take_packet, s) : NULL;
    s->first = s->decoder ? decode(s) : NULL;
    if (!s->first)
        return FALSE;

    s->pixels = pixels_of(s->first);
    s->next = must(av_frame_clone(s->first));
    s->frame_rate = guess_frame_rate(s->input);
    s->tags = s->input->is_picture ? read_tags(s) : NULL;
    if (s->tags && picture_tags_is_jpeg_in_tiff(s->tags))
        return job_fail(job, "TIFF with JPEG compression is not supported as an input.");
    for (const AVDictionaryEntry *text = NULL;
         s->tags && (text = av_dict_get(s->first->metadata, "", text, AV_DICT_IGNORE_SUFFIX));)
        picture_tags_add_text(s->tags, text->key, text->value);
    s->orientation = s->tags ? picture_tags_orientation(s->tags) : 1;
    if (s->orientation == 1)
        s->orientation = presentation_orientation(s->input->video, s->first);
    s->shown = presentation_area(job, s->first, s->orientation);
    return !job_has_failed(job);
}

Source *source_open(Job *job)
{
    Source *s = g_new0(Source, 1);

    if (!start(s, job))
        g_clear_pointer(&s, source_free);
    return s;
}

void source_free(Source *s)
{
    g_queue_clear_full(&s->early_packets, (GDestroyNotify)free_packet);
    g_clear_pointer(&s->filter, filter_free);
    g_clear_pointer(&s->tags, picture_tags_free);
    g_clear_pointer(&s->decoder, decoder_free);
    g_clear_pointer(&s->input, input_free);
    av_frame_free(&s->first);
    av_frame_free(&s->next);
    g_free(s);
}

/* Gives the filters the next decoded frame. If that needs other filters, or there is none, it
 * drains them instead. Returns FALSE at the end. */
static gboolean feed_filter(Source *s)
{
    if (!s->next && !s->is_draining)
        s->next = decode(s);
    if (s->is_draining)
        g_clear_pointer(&s->filter, filter_free);
    s->is_draining = !s->next;
    if (!s->next)
        return s->filter && filter_send(s->filter, NULL);

    const Pixels pixels = pixels_of(s->next);
    if (!s->filter) {
        s->filtered = pixels;
        s->deinterlaces |= !!IS_INTERLACED(s->next);
        s->filter = presentation_filter(s->input->job, s->next, s->orientation, s->deinterlaces,
                                        &pixels, &s->carved);
    } else if (!filter_takes(s->filter, s->next) || pixels.range != s->filtered.range ||
               pixels.matrix != s->filtered.matrix ||
               (IS_INTERLACED(s->next) && !s->deinterlaces)) {
        s->is_draining = TRUE;
        return filter_send(s->filter, NULL);
    }

    g_autoptr(AVFrame) frame = g_steal_pointer(&s->next);
    return s->filter && filter_send(s->filter, frame);
}

static gboolean treat_alpha(const Source *s, AVFrame *frame)
{
    Job *job = s->input->job;

    if (!alpha_is_carved(frame->format) || alpha_is_opaque(frame))
        return TRUE;
    if (!job_check(job, av_frame_make_writable(frame), "copy a frame"))
        return FALSE;
    if (s->ground == KEEP_ALPHA) {
        alpha_multiply(frame);
    } else {
        job_warn(job, "alpha is dropped, and the picture is laid on %s.",
                 s->ground ? "white" : "black");
        alpha_flatten(frame, s->ground);
    }
    return TRUE;
}

static void count_frame(const Input *input, const AVFrame *frame)
{
    const gint64 length = MIN(input->length, input->end) - input->start;
    Job *job = input->job;

    g_mutex_lock(&job->lock);
    job->n_frames++;
    job->share = length > 0 ? MIN((gdouble)(frame->pts - input->start) / (gdouble)length, 1) : 0;
    g_mutex_unlock(&job->lock);
}

AVFrame *source_next(Source *s)
{
    g_autoptr(AVFrame) frame = NULL;

    while (!s->filter || !(frame = filter_receive(s->filter)))
        if (job_has_failed(s->input->job) || !feed_filter(s))
            return NULL;
    pixels_label(&s->carved, frame);
    count_frame(s->input, frame);
    return treat_alpha(s, frame) ? g_steal_pointer(&frame) : NULL;
}
