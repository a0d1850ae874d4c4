/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/encoder.h"

#include <errno.h>
#include <libavutil/opt.h>
#include <math.h>

#include "tools/side_data.h"
#include "tools/threads.h"

/* Browsers show a shorter frame of a GIF for a tenth of a second. */
#define SHORTEST_GIF_FRAME (20 * (gint64)GST_MSECOND)

/* A palette for each frame needs no second pass, and an ordered dither does not crawl. */
#define GIF_FILTERS                                                                                \
    ",format=bgra,split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither="   \
    "bayer:bayer_scale=4"

#define REGULAR_TOLERANCE 0.01 /* between the mean frame rate and the usual one */

enum {
    COARSEST_TICKS = 10000, /* in a second, so that a part can start between two frames */
};

typedef struct FrameSpan {
    gint64 pts, duration; /* in the encoder's time base, and in nanoseconds */
} FrameSpan;

struct Encoder {
    Job *job;
    const Recipe *recipe;
    Pixels pixels;
    AVCodecContext *context;
    gboolean keeps_captions;
    Filter *filter;
    gboolean has_ended;
    gint64 next_gif_time;
    gint64 last_pts;
    GArray *spans; /* of the frames inside the encoder, which does not keep their durations */
};

static AVRational choose_time_base(const Source *source)
{
    AVRational base = source->input->video->time_base;

    while (av_q2d(base) * COARSEST_TICKS > 1 && base.den < G_MAXINT / 2)
        base.den *= 2;
    return base;
}

/* Players differ in what they assume for video that names no matrix. Left so, the output looks like
 * its source in each of them, unless its height changes what they assume. */
static Pixels choose_labels(const Recipe *recipe, gint height)
{
    Pixels labels = recipe->encoded;

    if (labels.is_guessed && pixels_usual_matrix(height) == labels.matrix)
        labels.matrix = AVCOL_SPC_UNSPECIFIED;
    return labels;
}

/* Whether every frame is known to last as long as the others. An MP4 file's index shows that, and
 * MPEG streams are taken to be so. Other inputs may hold a frame for any time. */
static gboolean has_regular_rate(const Source *source)
{
    const Input *input = source->input;
    const AVStream *video = input->video;

    return input->is_broadcast ||
           (input->can_reopen && input_is_format(input, "mp4") && video->nb_frames &&
            fabs(av_q2d(video->avg_frame_rate) / av_q2d(video->r_frame_rate) - 1) <
                REGULAR_TOLERANCE);
}

static AVDictionary *settings_for(const EncoderChoice *choice, const Options *options,
                                  const Source *source, const Recipe *recipe)
{
    const gint64 bitrate =
        recipe->container->holds & HOLDS_TRACKS ? 1000 * (gint64)options->bitrate : 0;
    const gint n_threads = threads_for_quota();
    AVDictionary *settings = NULL;

    av_dict_set_int(&settings, "threads", n_threads, 0);
    av_dict_parse_string(&settings, choice->settings, "=", ",", 0);
    av_dict_set_int(&settings, "b", bitrate, 0);
    if (bitrate && choice->is_capped) {
        av_dict_set_int(&settings, "maxrate", bitrate, 0);
        av_dict_set_int(&settings, "bufsize", 2 * bitrate, 0);
    } else if (!bitrate && choice->set_quality) {
        choice->set_quality(&settings, options->quality);
    }
    /* With B-frames, players misjudge the length of a video whose frames differ in duration. */
    const gboolean reorders = has_regular_rate(source);
    if (!reorders)
        av_dict_set_int(&settings, "bf", 0, 0);
    if (av_dict_get(settings, "x265-params", NULL, 0)) {
        g_autofree gchar *hdr = side_data_for_x265(source);
        av_dict_set(&settings, "x265-params", hdr, AV_DICT_APPEND);
        av_dict_set(&settings, "x265-params", reorders ? "" : ":bframes=0", AV_DICT_APPEND);
        /* To x265, "threads" are frames in flight, which it chooses to suit its pool. */
        g_autofree gchar *pool = g_strdup_printf(":pools=%d", n_threads);
        av_dict_set(&settings, "x265-params", n_threads ? pool : "", AV_DICT_APPEND);
        av_dict_set_int(&settings, "threads", 0, 0);
    }
    return settings;
}

static gint try_to_open(Encoder *e, const EncoderChoice *choice, const Source *source,
                        GstVideoRectangle size)
{
    const AVCodec *codec = avcodec_find_encoder_by_name(choice->name);

    if (!codec)
        return AVERROR_ENCODER_NOT_FOUND;

    g_autoptr(AVDictionary) settings = settings_for(choice, e->job->options, source, e->recipe);
    g_autoptr(AVCodecContext) context = must(avcodec_alloc_context3(codec));
    const Pixels *pixels = &e->pixels;
    const gboolean is_deep_nvenc = choice == &e->recipe->codec->nvenc && pixels_are_hdr(pixels);

    context->width = size.w;
    context->height = size.h;
    context->sample_aspect_ratio = (AVRational){1, 1};
    context->time_base = choose_time_base(source);
    context->framerate =
        source->frame_rate.num ? source->frame_rate : (AVRational){CARVE_DEFAULT_FRAME_RATE, 1};
    context->pix_fmt = is_deep_nvenc ? AV_PIX_FMT_P010 : pixels->format;
    context->colorspace = pixels->matrix;
    context->color_range = pixels->range;
    context->color_primaries = pixels->primaries;
    context->color_trc = pixels->transfer;
    context->chroma_sample_location = pixels->chroma_location;
    if (e->recipe->container->holds & HOLDS_TRACKS)
        context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    e->keeps_captions = av_opt_set_int(context, "a53cc", TRUE, AV_OPT_SEARCH_CHILDREN) >= 0;

    /* x264 gives the same result for every failure. */
    errno = 0;
    const gint result = avcodec_open2(context, codec, &settings);
    if (result >= 0)
        e->context = g_steal_pointer(&context);
    return result < 0 && errno == ENOMEM ? AVERROR(ENOMEM) : result;
}

static gboolean open_any(Encoder *e, const Source *source, GstVideoRectangle size)
{
    const Codec *codec = e->recipe->codec;
    gint result = AVERROR_ENCODER_NOT_FOUND;

    if (e->job->options->wants_nvenc && try_to_open(e, &codec->nvenc, source, size) < 0)
        job_warn(e->job, "NVIDIA's encoder does not open, so %s is encoded on the CPU.",
                 codec->name);
    for (gsize i = 0; !e->context && i < G_N_ELEMENTS(codec->encoders) && codec->encoders[i].name;
         i++)
        result = try_to_open(e, &codec->encoders[i], source, size);

    if (e->context)
        return TRUE;
    if (result == AVERROR_ENCODER_NOT_FOUND)
        return job_fail(e->job, "The FFmpeg that is installed has no %s, which %s needs.",
                        codec->encoders[0].name, codec->name);
    if (result == AVERROR(ENOMEM))
        return job_check(e->job, result, "encode it");
    return job_fail(e->job, "The %s encoder does not take %dx%d.%s", codec->name, size.w, size.h,
                    MIN(size.w, size.h) < 16 ? " Its least side is 16." : "");
}

Encoder *encoder_new(Job *job, const Source *source, const Recipe *recipe, GstVideoRectangle size)
{
    Encoder *e = g_new(Encoder, 1);

    *e = (Encoder){job, recipe, choose_labels(recipe, size.h), .last_pts = -1,
                   .spans = g_array_new(FALSE, FALSE, sizeof(FrameSpan))};
    if (!open_any(e, source, size))
        g_clear_pointer(&e, encoder_free);
    return e;
}

void encoder_free(Encoder *e)
{
    g_clear_pointer(&e->filter, filter_free);
    avcodec_free_context(&e->context);
    g_array_unref(e->spans);
    g_free(e);
}

const AVCodecContext *encoder_context(const Encoder *e)
{
    return e->context;
}

static Filter *make_filter(const Encoder *e, const AVFrame *frame)
{
    g_autoptr(GString) filters = g_string_new("null");
    Pixels encoded = e->recipe->encoded;

    encoded.format = e->context->pix_fmt;
    if (encoded.format == AV_PIX_FMT_PAL8)
        g_string_append(filters, GIF_FILTERS);
    else
        pixels_append_conversion(filters, &e->recipe->carved, &encoded, 0);
    return filter_new(e->job, frame, filters->str);
}

gboolean encoder_send(Encoder *e, AVFrame *frame)
{
    e->has_ended = !frame;
    if (!frame)
        return filter_send(e->filter, NULL);
    if (e->recipe->codec == &codec_gif && frame->pts < e->next_gif_time) {
        job_warn(e->job, "some frames are dropped, as gif holds at most 50 a second.");
        return TRUE;
    }
    e->next_gif_time = frame->pts + SHORTEST_GIF_FRAME;

    side_data_strip(e->job, frame, e->keeps_captions);
    if (!e->filter)
        e->filter = make_filter(e, frame);
    return e->filter && filter_send(e->filter, frame);
}

/* Returns FALSE if the encoder needs a frame, and there is none. */
static gboolean feed(Encoder *e)
{
    g_autoptr(AVFrame) frame = e->filter ? filter_receive(e->filter) : NULL;

    if (frame) {
        frame->pts = e->last_pts =
            MAX(av_rescale_q(frame->pts, NANOSECONDS, e->context->time_base), e->last_pts + 1);
        g_array_append_vals(e->spans, &(FrameSpan){frame->pts, FRAME_DURATION(frame)}, 1);
        FRAME_DURATION(frame) =
            av_rescale_q(FRAME_DURATION(frame), NANOSECONDS, e->context->time_base);
        frame->pict_type = AV_PICTURE_TYPE_NONE;
        frame->quality = e->context->global_quality;
        pixels_label(&e->pixels, frame);
    }
    return (frame || e->has_ended) &&
           job_check(e->job, avcodec_send_frame(e->context, frame), "encode a frame");
}

static gint64 take_duration(Encoder *e, gint64 pts)
{
    for (guint i = 0; i < e->spans->len; i++) {
        const FrameSpan span = g_array_index(e->spans, FrameSpan, i);

        if (span.pts == pts) {
            g_array_remove_index(e->spans, i);
            return span.duration;
        }
    }
    return 0;
}

AVPacket *encoder_receive(Encoder *e)
{
    g_autoptr(AVPacket) packet = must(av_packet_alloc());
    gint result;

    while ((result = avcodec_receive_packet(e->context, packet)) == AVERROR(EAGAIN))
        if (!feed(e))
            return NULL;
    if (result == AVERROR_EOF || !job_check(e->job, result, "encode a frame"))
        return NULL;

    const gint64 duration = take_duration(e, packet->pts);
    av_packet_rescale_ts(packet, e->context->time_base, NANOSECONDS);
    packet->duration = duration;
    return g_steal_pointer(&packet);
}
