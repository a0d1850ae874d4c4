/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/truncation.h"

#include "tools/timeline.h"

/* A file is whole if it falls short of its length by no more than this time, this share and a
 * frame. */
#define SLACK ((gint64)GST_SECOND / 5)
#define SLACK_SHARE 0.02

enum {
    GIF_TRAILER = 0x3b,
};

static gboolean fail_at(const Input *input, gint64 time)
{
    if (input->length <= time)
        return job_fail(input->job, "It is truncated.");
    return job_fail(input->job, "It is truncated: its frames end at %.1f s of %.1f s.",
                    (gdouble)MAX(time, 0) / GST_SECOND, (gdouble)input->length / GST_SECOND);
}

gboolean check_index(const Input *input)
{
    if (!input->can_reopen || !input_is_format(input, "mp4"))
        return TRUE;

    const gint64 size = avio_size(input->file);
    for (guint i = 0; i < input->demuxer->nb_streams; i++) {
        AVStream *stream = input->demuxer->streams[i];
        const AVIndexEntry *entry;

        for (gint n = 0; (entry = index_entry(stream, n)); n++) {
            const gint64 time = timeline_time(input->timeline, stream->time_base, entry->timestamp);

            if (entry->pos + entry->size > size && time < input->end)
                return fail_at(input, time);
        }
    }
    return TRUE;
}

static gint byte_at(const Input *input, gint64 position)
{
    return avio_seek(input->file, position, SEEK_SET) < 0 ? -1 : avio_r8(input->file);
}

/* A GIF declares no length, but ends with a trailer. Some have other bytes after that, and some
 * stop after the empty block that ends a frame. */
static gboolean gif_is_whole(const Input *input)
{
    const gint64 size = avio_size(input->file), end = input->last_packet_end;
    const gint last = byte_at(input, size - 1);

    return last == GIF_TRAILER || (end == size && !last) || byte_at(input, end) == GIF_TRAILER ||
           byte_at(input, end - 1) == GIF_TRAILER;
}

/* MPEG's streams and bare ones declare no length, and FFmpeg only estimates one. */
static gboolean falls_short(const Input *input, gint64 reached)
{
    const gint64 length = MIN(input->length, input->end);

    return input->demuxer->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
           reached + MAX(SLACK, timeline_longest_step(input->timeline)) <
               (gint64)((1 - SLACK_SHARE) * (gdouble)length);
}

/* A file may end in a pause, so one that has all the bytes that it declares is whole. */
static gboolean is_truncated(const Input *input, gint64 reached)
{
    const gint64 size = input->can_reopen ? avio_size(input->file) : avio_tell(input->file),
                 declared = head_declared_size(&input->head);

    if (input->is_cut_short)
        return TRUE;
    /* Matroska's index and tags may follow its last frame, and are not missed. */
    if (declared)
        return size < declared && reached + SLACK < MIN(input->length, input->end);
    return !(input_is_format(input, "mp4") && input->can_reopen) && falls_short(input, reached);
}

gboolean check_end(const Input *input, gint result)
{
    const gint64 reached = timeline_reached(input->timeline);

    if (input->file->error || result == AVERROR(ENOMEM))
        return job_check(input->job, input->file->error ? input->file->error : result, "read it");
    if (input->is_broadcast || input->is_picture || reached > input->end)
        return TRUE;
    if (input_is_format(input, "mp4") && !input->can_reopen && !reached)
        return job_fail(input->job,
                        "Its index comes after its frames, so it cannot be read from a pipe.");
    if (input_is_format(input, "gif"))
        return !input->can_reopen || gif_is_whole(input) || fail_at(input, input->length);
    if (is_truncated(input, reached))
        return fail_at(input, reached);
    if (result != AVERROR_EOF)
        return job_fail(input->job, "It is truncated or damaged after %.1f s.",
                        (gdouble)reached / GST_SECOND);
    if (input->complaint)
        job_warn(input->job, "some of it may be missing, as FFmpeg reports: %s", input->complaint);
    return TRUE;
}
