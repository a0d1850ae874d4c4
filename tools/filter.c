/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/filter.h"

#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>

#include "tools/threads.h"

struct Filter {
    Job *job;
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    gchar *format;
    AVRational time_base;
};

static AVRational time_base_for(const AVFrame *frame)
{
    return frame->nb_samples ? (AVRational){1, frame->sample_rate} : NANOSECONDS;
}

/* Returns the options of a source of such frames. */
static gchar *describe(const AVFrame *frame)
{
    const AVRational time_base = time_base_for(frame);
    GString *text = g_string_new(NULL);

    g_string_printf(text, "time_base=%d/%d:", time_base.num, time_base.den);
    if (frame->nb_samples)
        g_string_append_printf(text, "sample_fmt=%s:sample_rate=%d:channels=%d",
                               av_get_sample_fmt_name(frame->format), frame->sample_rate,
                               CHANNEL_COUNT(frame));
    else
        g_string_append_printf(
            text, "pix_fmt=%d:video_size=%dx%d:pixel_aspect=%d/%d", frame->format, frame->width,
            frame->height, frame->sample_aspect_ratio.num, MAX(frame->sample_aspect_ratio.den, 1));
    if (CHANNEL_MASK(frame))
        g_string_append_printf(text, ":channel_layout=0x%" PRIx64, (uint64_t)CHANNEL_MASK(frame));
    return g_string_free(text, FALSE);
}

static AVFilterInOut *open_end(const gchar *name, AVFilterContext *filter)
{
    AVFilterInOut *end = must(avfilter_inout_alloc());

    end->name = must(av_strdup(name));
    end->filter_ctx = filter;
    return end;
}

static gint build(Filter *f, gboolean is_sound, const gchar *description)
{
    gint result = avfilter_graph_create_filter(
        &f->source, avfilter_get_by_name(is_sound ? "abuffer" : "buffer"), "in", f->format, NULL,
        f->graph);

    if (result >= 0)
        result = avfilter_graph_create_filter(
            &f->sink, avfilter_get_by_name(is_sound ? "abuffersink" : "buffersink"), "out", NULL,
            NULL, f->graph);
    if (result < 0)
        return result;

    AVFilterInOut *inputs = open_end("out", f->sink), *outputs = open_end("in", f->source);
    result = avfilter_graph_parse_ptr(f->graph, description, &inputs, &outputs, NULL);
    avfilter_inout_free(&inputs);
    avfilter_inout_free(&outputs);
    return result < 0 ? result : avfilter_graph_config(f->graph, NULL);
}

Filter *filter_new(Job *job, const AVFrame *example, const gchar *description)
{
    Filter *f = g_new(Filter, 1);

    *f = (Filter){job, must(avfilter_graph_alloc()), .format = describe(example),
                  .time_base = time_base_for(example)};
    f->graph->nb_threads = MIN(threads_for_quota(), MAX_FFMPEG_THREADS);
    if (!job_check(job, build(f, example->nb_samples, description),
                   example->nb_samples ? "convert its sound" : "convert its pictures"))
        g_clear_pointer(&f, filter_free);
    return f;
}

void filter_free(Filter *f)
{
    avfilter_graph_free(&f->graph);
    g_free(f->format);
    g_free(f);
}

void filter_set_frame_size(Filter *f, gint n_samples)
{
    av_buffersink_set_frame_size(f->sink, n_samples);
}

gboolean filter_takes(const Filter *f, const AVFrame *frame)
{
    g_autofree gchar *format = describe(frame);
    return g_str_equal(format, f->format);
}

gboolean filter_send(Filter *f, AVFrame *frame)
{
    if (frame && frame->pts != AV_NOPTS_VALUE)
        frame->pts = av_rescale_q(frame->pts, NANOSECONDS, f->time_base);

    /* A filter that trims refuses what comes after its end. */
    const gint result = av_buffersrc_add_frame(f->source, frame);
    return result == AVERROR_EOF || job_check(f->job, result, "convert a frame");
}

AVFrame *filter_receive(Filter *f)
{
    g_autoptr(AVFrame) frame = must(av_frame_alloc());
    const gint result = av_buffersink_get_frame(f->sink, frame);

    if (result == AVERROR(EAGAIN) || result == AVERROR_EOF ||
        !job_check(f->job, result, "convert a frame"))
        return NULL;
    if (frame->pts != AV_NOPTS_VALUE)
        frame->pts = av_rescale_q(frame->pts, av_buffersink_get_time_base(f->sink), NANOSECONDS);
    return g_steal_pointer(&frame);
}
