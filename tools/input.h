/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Opens the input, and reads its packets. */

#ifndef TOOLS_INPUT_H
#define TOOLS_INPUT_H

#include "tools/head.h"
#include "tools/job.h"

/* A packet that ends this long before the part is of no use to any track. */
#define LONGEST_RUN_UP ((gint64)GST_SECOND)

/* Times are nanoseconds since the input's own beginning, whatever its timestamps start at. */
typedef struct Input {
    Job *job;
    Head head;
    AVFormatContext *demuxer;
    AVStream *video;
    gint64 start, end;     /* of the part to convert; the end may be G_MAXINT64 */
    gint64 length;         /* of the whole input, or 0 if that is not known */
    gboolean is_picture;   /* it has a single frame */
    gboolean can_reopen;   /* it is not a pipe */
    gboolean is_broadcast; /* its clock may jump, and its tracks may change their formats */

    /* The rest is for reading and checking it. */
    AVIOContext *file;
    GQueue read_ahead; /* packets */
    gchar *complaint;  /* the demuxer's first, or NULL */
    struct Timeline *timeline;
    gint64 last_packet_end; /* in bytes */
    gboolean is_cut_short;  /* the last packet was */
} Input;

/* Returns NULL if the job fails. */
Input *input_open(Job *job);
void input_free(Input *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Input, input_free)

/* Returns the next packet of any stream that is not discarded. Packets begin some way before the
 * part, and end some way after it. Returns NULL at the end, and if the job fails, as it does if the
 * file proves to be truncated. */
AVPacket *input_read(Input *input);

/* At the end: how much longer than its packet says the last frame is shown. Matroska states only
 * the length of the whole file. */
gint64 input_final_pause(const Input *input, gint64 last_frame_end);

/* Whether one of FFmpeg's names for the input's format is `name`. "mp4" includes MOV. */
gboolean input_is_format(const Input *input, const gchar *name);

/* Opens a decoder for a stream. If it returns NULL, there is none. `options` are FFmpeg's. */
AVCodecContext *input_open_decoder(const AVStream *stream, const gchar *options);

/* Cover art is not. */
gboolean is_video_track(const AVStream *stream);

#endif
