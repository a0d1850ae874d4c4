/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/timeline.h"

#define SECOND G_GINT64_CONSTANT(1000000000)
/* Sound that starts at most this long before the video is only its codec's run-up. */
#define LONGEST_PRIMING (SECOND / 10)
/* A broadcast's clock has jumped if a track goes back, or forward, by more than these. */
#define JUMP_BACK (SECOND / 10)
#define JUMP_FORWARD (10 * SECOND)
/* Times are kept within 70 years of zero, so that sums of a few cannot overflow. */
#define TIME_LIMIT (G_MAXINT64 / 4)

/* The number of frames in an AVI file that was written to a pipe. */
#define AVI_UNKNOWN_COUNT (1 << 30)

/* The clock as one track has last seen it. Tracks reach a jump one after another. */
typedef struct TrackClock {
    gboolean has_started;
    gint64 offset; /* that is added to its times */
    gint64 dts;    /* of its last packet, with the offset */
} TrackClock;

struct Timeline {
    const AVFormatContext *demuxer;
    const AVStream *video;
    gint64 origin; /* the file's time at its beginning */
    gint64 offset; /* since the latest jump */
    gint64 reached;
    gint64 last_frame, longest_step; /* by the times at which frames are decoded */
    GArray *clocks;                  /* by the stream's index */
};

static gint64 to_nanoseconds(gint64 timestamp, AVRational time_base)
{
    const gint64 time = av_rescale_q(timestamp, time_base, NANOSECONDS);
    return CLAMP(time, -TIME_LIMIT, TIME_LIMIT);
}

static gboolean is_continuous(const AVStream *stream)
{
    return stream->codecpar->codec_type == AVMEDIA_TYPE_VIDEO ||
           stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
}

/* A file that has begun by time 0 keeps its times. Any other begins with its first track. */
static gint64 find_origin(const AVFormatContext *demuxer, const AVStream *video)
{
    const gint64 first_frame = video->start_time == AV_NOPTS_VALUE
                                   ? 0
                                   : to_nanoseconds(video->start_time, video->time_base);
    gint64 earliest = first_frame;

    for (guint i = 0; i < demuxer->nb_streams; i++) {
        const AVStream *stream = demuxer->streams[i];

        if (stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
            stream->discard != AVDISCARD_ALL && stream->start_time != AV_NOPTS_VALUE)
            earliest = MIN(earliest, to_nanoseconds(stream->start_time, stream->time_base));
    }
    if (earliest <= 0)
        return MIN(first_frame, 0);
    return first_frame - earliest <= LONGEST_PRIMING ? first_frame : earliest;
}

Timeline *timeline_new(const AVFormatContext *demuxer, const AVStream *video)
{
    Timeline *timeline = g_new(Timeline, 1);

    *timeline =
        (Timeline){demuxer, video, find_origin(demuxer, video), .last_frame = AV_NOPTS_VALUE,
                   .clocks = g_array_new(FALSE, TRUE, sizeof(TrackClock))};
    return timeline;
}

void timeline_free(Timeline *timeline)
{
    g_array_unref(timeline->clocks);
    g_free(timeline);
}

gint64 timeline_time(const Timeline *timeline, AVRational time_base, gint64 timestamp)
{
    return to_nanoseconds(timestamp, time_base) - timeline->origin;
}

gint64 timeline_timestamp(const Timeline *timeline, AVRational time_base, gint64 time)
{
    return av_rescale_q(time + timeline->origin, NANOSECONDS, time_base);
}

static gboolean is_jump(const TrackClock *clock, gint64 dts)
{
    return dts < clock->dts - JUMP_BACK || dts > clock->dts + JUMP_FORWARD;
}

/* The first track to reach a jump goes on from where the file has got to. The others then take the
 * same offset, so that they stay in step. */
static gint64 offset_for(Timeline *timeline, const AVStream *stream, gint64 dts)
{
    g_array_set_size(timeline->clocks, timeline->demuxer->nb_streams);
    TrackClock *clock = &g_array_index(timeline->clocks, TrackClock, stream->index);

    if (!clock->has_started) {
        clock->offset = timeline->offset;
    } else if (is_jump(clock, dts + clock->offset)) {
        if (is_jump(clock, dts + timeline->offset))
            timeline->offset = timeline->reached - dts;
        clock->offset = timeline->offset;
    }
    clock->has_started = TRUE;
    clock->dts = dts + clock->offset;
    return clock->offset;
}

void timeline_place(Timeline *timeline, const AVStream *stream, AVPacket *packet)
{
    const gboolean may_jump = timeline->demuxer->iformat->flags & AVFMT_TS_DISCONT &&
                              is_continuous(stream) && packet->dts != AV_NOPTS_VALUE;
    const gint64 offset =
        may_jump
            ? offset_for(timeline, stream, timeline_time(timeline, stream->time_base, packet->dts))
            : timeline->offset;
    int64_t *const times[] = {&packet->pts, &packet->dts};

    packet->duration = to_nanoseconds(MAX(packet->duration, 0), stream->time_base);
    for (gsize i = 0; i < G_N_ELEMENTS(times); i++) {
        if (*times[i] == AV_NOPTS_VALUE)
            continue;
        *times[i] = timeline_time(timeline, stream->time_base, *times[i]) + offset;
        if (may_jump || !(timeline->demuxer->iformat->flags & AVFMT_TS_DISCONT))
            timeline->reached = MAX(timeline->reached, *times[i] + packet->duration);
    }
    if (stream == timeline->video && packet->dts != AV_NOPTS_VALUE) {
        if (timeline->last_frame != AV_NOPTS_VALUE)
            timeline->longest_step =
                MAX(timeline->longest_step, packet->dts - timeline->last_frame);
        timeline->last_frame = packet->dts;
    }
}

gint64 timeline_longest_step(const Timeline *timeline)
{
    return timeline->longest_step;
}

gint64 timeline_length(const Timeline *timeline)
{
    const AVFormatContext *demuxer = timeline->demuxer;
    const gint64 duration =
        demuxer->duration > 0 ? to_nanoseconds(demuxer->duration, AV_TIME_BASE_Q) : 0;

    /* FFmpeg shortens the duration of an AVI file that is truncated. */
    const gboolean is_avi = g_str_equal(demuxer->iformat->name, "avi");
    if (is_avi && timeline->video->nb_frames >= AVI_UNKNOWN_COUNT)
        return 0;
    if (is_avi)
        return MAX(duration,
                   to_nanoseconds(timeline->video->nb_frames, timeline->video->time_base));
    /* Some files state the time at which they end, and others how long they last. */
    const gboolean is_end = demuxer->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
                            duration > timeline->origin;
    return is_end ? duration - MAX(timeline->origin, 0) : duration;
}

gint64 timeline_reached(const Timeline *timeline)
{
    return timeline->reached;
}
