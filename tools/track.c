/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/track.h"

/* Sound that is copied starts this long before the part, so that its decoder has settled. */
#define RUN_UP (100 * (gint64)GST_MSECOND)

void track_init(Track *track, const Input *input, const AVStream *stream)
{
    *track = (Track){input, stream, 1, .next_pts = AV_NOPTS_VALUE};
}

void track_clear(Track *track)
{
    avcodec_parameters_free(&track->parameters);
    av_packet_free(&track->held_cue);
    g_clear_pointer(&track->sound, sound_free);
    g_clear_pointer(&track->subtitles, subtitles_free);
}

/* Containers round times, Matroska to milliseconds. A packet that follows the one before it within
 * that rounding follows it exactly. Returns FALSE for one that goes back, or has no time. */
static gboolean set_sound_times(Track *track, AVPacket *packet)
{
    const gint n_samples = av_get_audio_frame_duration2(track->parameters, packet->size);
    const gint64 tick = av_rescale_q(1, track->stream->time_base, NANOSECONDS);
    const gboolean follows = track->next_pts != AV_NOPTS_VALUE;

    if (n_samples > 0) {
        const gint64 exact = av_rescale(n_samples, GST_SECOND, track->parameters->sample_rate);
        packet->duration =
            !packet->duration || ABS(packet->duration - exact) <= tick ? exact : packet->duration;
    }
    if (packet->pts == AV_NOPTS_VALUE ||
        (follows && ABS(packet->pts - track->next_pts) <= MIN(tick, (gint64)GST_MSECOND)))
        packet->pts = track->next_pts;
    if (packet->pts == AV_NOPTS_VALUE ||
        (follows && packet->pts + packet->duration / 2 < track->next_pts))
        return FALSE;
    track->next_pts = packet->pts + packet->duration;
    return TRUE;
}

/* An MP4's edit list hides packets by a flag. Those before its start are the run-up. */
static void copy_sound(Track *track, AVPacket *packet, GQueue *results)
{
    const Input *input = track->input;

    if ((packet->flags & AV_PKT_FLAG_DISCARD && packet->pts >= 0) ||
        !set_sound_times(track, packet) || packet->pts >= input->end ||
        packet->pts + packet->duration + RUN_UP <= input->start)
        return;
    packet->duration = MIN(packet->duration, input->end - MAX(packet->pts, 0));
    packet->dts = packet->pts -= input->start;
    packet->flags &= ~AV_PKT_FLAG_DISCARD;
    g_queue_push_tail(results, must(av_packet_clone(packet)));
}

/* MP4 shows one cue at a time, so each ends when the next begins. NULL ends the track. */
static void take_in_turn(Track *track, const AVPacket *cue, GQueue *results)
{
    g_autoptr(AVPacket) before = track->held_cue;

    track->held_cue = cue ? must(av_packet_clone(cue)) : NULL;
    if (before && cue && cue->pts + (gint64)GST_MSECOND < before->pts + before->duration) {
        job_warn(track->input->job,
                 "subtitles that overlap are cut short: the format shows one at a time.");
        before->duration = cue->pts - before->pts;
    }
    if (before && before->duration > 0)
        g_queue_push_tail(results, must(av_packet_clone(before)));
}

/* A cue is cut to the part. One without a duration lasts until the next. */
static void take_cue(Track *track, AVPacket *cue, GQueue *results)
{
    if (!cue || cue->pts == AV_NOPTS_VALUE)
        return;

    const gint64 start = MAX(cue->pts, track->input->start),
                 end = MIN(cue->pts + cue->duration, track->input->end);
    if (cue->duration ? end <= start : end < start)
        return;
    cue->pts = cue->dts = start - track->input->start;
    cue->duration = end - start;
    if (track->parameters->codec_id == AV_CODEC_ID_MOV_TEXT)
        take_in_turn(track, cue, results);
    else
        g_queue_push_tail(results, must(av_packet_clone(cue)));
}

void track_convert(Track *track, AVPacket *packet, GQueue *results)
{
    /* A decoder would take an empty packet for the end. */
    if (!track->parameters || (packet && !packet->size))
        return;

    if (track->sound) {
        sound_convert(track->sound, packet, results);
    } else if (!packet) {
        take_in_turn(track, NULL, results);
    } else if (track->subtitles) {
        g_autoptr(AVPacket) cue = subtitles_convert(track->subtitles, track->input->job, packet);
        take_cue(track, cue, results);
    } else if (track->parameters->codec_type == AVMEDIA_TYPE_SUBTITLE) {
        take_cue(track, packet, results);
    } else if (track->parameters->codec_type == AVMEDIA_TYPE_AUDIO) {
        copy_sound(track, packet, results);
    }
}
