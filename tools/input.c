/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/input.h"

#include <errno.h>
#include <libavutil/avstring.h>
#include <sys/stat.h>

#include "tools/ffmpeg_log.h"
#include "tools/timeline.h"
#include "tools/truncation.h"

/* Reading begins this long before the part, to find the cues that are still shown at its start. */
#define LONGEST_CUE (60 * (gint64)GST_SECOND)
/* It goes on for this long after the part, as a track may be stored behind the others. */
#define LONGEST_LAG (5 * (gint64)GST_SECOND)

gboolean is_video_track(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
           !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC);
}

gboolean input_is_format(const Input *input, const gchar *name)
{
    return av_match_name(name, input->demuxer->iformat->name);
}

/* A name always gets a protocol, so that FFmpeg cannot take a part of it for one. */
static gboolean open_file(Input *input)
{
    Job *job = input->job;
    const gchar *path = is_pipe(job->input) ? "/dev/stdin" : job->input;
    struct stat status;

    input->can_reopen = !stat(path, &status) && S_ISREG(status.st_mode);
    if (input->can_reopen && !status.st_size)
        return job_fail(job, "It is empty.");
    if (!input->can_reopen && !is_pipe(job->input))
        return job_fail(job, "%s.", stat(path, &status) ? g_strerror(errno) : "It is not a file");

    g_autofree gchar *url =
        input->can_reopen ? g_strconcat("file:", path, NULL) : g_strdup("pipe:0");
    const gint result =
        avio_open2(&input->file, url, AVIO_FLAG_READ, &(AVIOInterruptCB){job_is_interrupted}, NULL);
    return result >= 0 || job_fail(job, "%s.", av_err2str(result));
}

static gboolean open_demuxer(Input *input)
{
    Job *job = input->job;
    const Head *head = &input->head;

    if (avio_read(input->file, input->head.bytes, HEAD_SIZE) <= 0)
        return job_fail(job, "It is empty.");
    if (head_unsupported_kind(head))
        return job_fail(job, "%s is not supported as an input.", head_unsupported_kind(head));
    avio_seek(input->file, 0, SEEK_SET);

    /* With no protocol allowed, a file cannot make FFmpeg open anything else. */
    g_autoptr(AVDictionary) options = NULL;
    av_dict_set(&options, "protocol_whitelist", "none", 0);
    av_dict_set(&options, "scan_all_pmts", "1", 0);
    av_dict_set(&options, "merge_pmt_versions", "1", 0);
    av_dict_set(&options, "export_xmp", "1", 0);
    input->demuxer = must(avformat_alloc_context());
    input->demuxer->pb = input->file;

    gint result = avformat_open_input(&input->demuxer, job->input, NULL, &options);
    if (result >= 0) {
        ffmpeg_log_watch(input->demuxer, &input->complaint);
        result = avformat_find_stream_info(input->demuxer, NULL);
    }
    /* FFmpeg can show any text file as a terminal would. */
    if (result >= 0 && !g_str_equal(input->demuxer->iformat->name, "tty"))
        return !has_tiles(input->demuxer) ||
               job_fail(job, "A picture in tiles is not supported as an input.");
    if (result == AVERROR(ENOMEM) || input->file->error)
        return job_check(job, input->file->error ? input->file->error : result, "read it");
    return job_fail(job, result < 0 && head_is_known(head) ? "It is truncated or damaged."
                                                           : "It is not a video or a picture.");
}

static gboolean choose_video(Input *input)
{
    const gint wanted = input->job->options->video_track;
    gint n = 0;

    for (guint i = 0; i < input->demuxer->nb_streams; i++)
        if (is_video_track(input->demuxer->streams[i]) && ++n == wanted)
            input->video = input->demuxer->streams[i];
    if (!n)
        return job_fail(input->job, "It has no video.");
    return input->video || job_fail(input->job, "It has %d video track%s, so there is no track %d.",
                                    n, n > 1 ? "s" : "", wanted);
}

/* A broadcast may hold several programmes, each with a clock of its own. */
static void discard_other_programmes(const Input *input)
{
    const AVProgram *programme =
        av_find_program_from_stream(input->demuxer, NULL, input->video->index);

    if (!programme || input->demuxer->nb_programs < 2)
        return;
    for (guint i = 0; i < input->demuxer->nb_streams; i++)
        input->demuxer->streams[i]->discard = AVDISCARD_ALL;
    for (guint i = 0; i < programme->nb_stream_indexes; i++)
        input->demuxer->streams[programme->stream_index[i]]->discard = AVDISCARD_DEFAULT;
}

/* Reads two packets ahead, to see whether a second picture follows that is not part of the first,
 * as the Multi-Picture Format would say. */
static gboolean has_more_pictures(Input *input)
{
    for (gint i = 0; i < 2; i++) {
        g_autoptr(AVPacket) packet = must(av_packet_alloc());

        if (av_read_frame(input->demuxer, packet) < 0)
            return FALSE;
        g_queue_push_tail(&input->read_ahead, g_steal_pointer(&packet));
    }

    const AVPacket *first = input->read_ahead.head->data, *second = input->read_ahead.tail->data;
    return MIN(first->size, second->size) >= 2 && !memcmp(first->data, second->data, 2) &&
           !memmem(first->data, first->size, "MPF", sizeof "MPF");
}

/* A photograph may have more pictures inside it, such as a preview. Unless its name says what it
 * is, the file may also be a video that is stored as one picture after another. */
static gboolean is_picture(Input *input)
{
    const gchar *format = input->demuxer->iformat->name;
    const AVDictionaryEntry *brand = av_dict_get(input->demuxer->metadata, "major_brand", NULL, 0);

    if (av_match_name(format, "image2,mjpeg") || g_str_has_suffix(format, "_pipe"))
        return av_match_ext(input->job->input, "jpg,jpeg,png") || !has_more_pictures(input);
    if (g_str_equal(format, "gif"))
        return input->video->nb_frames == 1;
    return brand && g_str_equal(brand->value, "avif");
}

/* This only saves time, so it may fail. A broadcast has no index, and is read from its start. */
static void seek(const Input *input)
{
    const gint64 time =
        timeline_timestamp(input->timeline, input->video->time_base, input->start - LONGEST_CUE);

    if (input->start > LONGEST_CUE && input->can_reopen && !input->is_broadcast)
        avformat_seek_file(input->demuxer, input->video->index, G_MININT64, time, time, 0);
}

static gboolean start(Input *input)
{
    const Options *options = input->job->options;

    if (!open_file(input) || !open_demuxer(input) || !choose_video(input))
        return FALSE;
    discard_other_programmes(input);
    input->is_picture = is_picture(input);
    input->is_broadcast = input->demuxer->iformat->flags & AVFMT_TS_DISCONT;
    input->timeline = timeline_new(input->demuxer, input->video);
    input->length = timeline_length(input->timeline);
    input->start = (gint64)options->start;
    input->end = GST_CLOCK_TIME_IS_VALID(options->duration)
                     ? (gint64)(options->start + options->duration)
                     : G_MAXINT64;
    if (!check_index(input))
        return FALSE;
    seek(input);
    return TRUE;
}

Input *input_open(Job *job)
{
    Input *input = g_new0(Input, 1);

    input->job = job;
    if (!start(input))
        g_clear_pointer(&input, input_free);
    return input;
}

void input_free(Input *input)
{
    g_clear_pointer(&input->timeline, timeline_free);
    avformat_close_input(&input->demuxer);
    avio_closep(&input->file);
    g_queue_clear_full(&input->read_ahead, (GDestroyNotify)free_packet);
    g_free(input->complaint);
    g_free(input);
}

static gint read_packet(Input *input, AVPacket *packet)
{
    g_autoptr(AVPacket) early = g_queue_pop_head(&input->read_ahead);

    if (!early)
        return av_read_frame(input->demuxer, packet);
    av_packet_move_ref(packet, early);
    return 0;
}

AVPacket *input_read(Input *input)
{
    g_autoptr(AVPacket) packet = must(av_packet_alloc());

    while (!job_has_failed(input->job)) {
        const gint result = read_packet(input, packet);

        if (result < 0) {
            check_end(input, result);
            break;
        }

        const AVStream *stream = input->demuxer->streams[packet->stream_index];
        input->is_cut_short = packet->flags & AV_PKT_FLAG_CORRUPT;
        input->last_packet_end = packet->pos + packet->size;
        if (stream->discard != AVDISCARD_ALL) {
            timeline_place(input->timeline, stream, packet);
            return packet->dts != AV_NOPTS_VALUE && stream == input->video &&
                           packet->dts - LONGEST_LAG > input->end
                       ? NULL
                       : g_steal_pointer(&packet);
        }
        av_packet_unref(packet);
    }
    return NULL;
}

gint64 input_final_pause(const Input *input, gint64 last_frame_end)
{
    const gboolean ends_with_video = timeline_reached(input->timeline) <= last_frame_end;

    return head_declared_size(&input->head) && ends_with_video
               ? MAX(input->length - last_frame_end, 0)
               : 0;
}

/* Only libvpx decodes the alpha of VP8 and VP9. */
static const AVCodec *find_decoder(const AVStream *stream)
{
    const enum AVCodecID id = stream->codecpar->codec_id;
    const AVCodec *with_alpha = NULL;

    if ((id == AV_CODEC_ID_VP8 || id == AV_CODEC_ID_VP9) &&
        av_dict_get(stream->metadata, "alpha_mode", NULL, 0))
        with_alpha = avcodec_find_decoder_by_name(id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9");
    return with_alpha ? with_alpha : avcodec_find_decoder(id);
}

AVCodecContext *input_open_decoder(const AVStream *stream, const gchar *options)
{
    const AVCodec *codec = find_decoder(stream);
    g_autoptr(AVCodecContext) context = must(avcodec_alloc_context3(codec));
    g_autoptr(AVDictionary) settings = NULL;

    av_dict_parse_string(&settings, options, "=", ",", 0);
    context->pkt_timebase = NANOSECONDS;
    if (!codec || avcodec_parameters_to_context(context, stream->codecpar) < 0 ||
        avcodec_open2(context, codec, &settings) < 0)
        return NULL;
    return g_steal_pointer(&context);
}
