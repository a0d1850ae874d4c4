/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns a file's timestamps into nanoseconds since its beginning, and bridges jumps of its clock.
 */

#ifndef TOOLS_TIMELINE_H
#define TOOLS_TIMELINE_H

#include "tools/ffmpeg.h"

typedef struct Timeline Timeline;

/* Streams that are discarded do not count. */
Timeline *timeline_new(const AVFormatContext *demuxer, const AVStream *video);
void timeline_free(Timeline *timeline);

/* Changes the times of the packet that was read last. Those that it lacks stay AV_NOPTS_VALUE. */
void timeline_place(Timeline *timeline, const AVStream *stream, AVPacket *packet);

/* These two convert either way, for a file whose clock does not jump. */
gint64 timeline_time(const Timeline *timeline, AVRational time_base, gint64 timestamp);
gint64 timeline_timestamp(const Timeline *timeline, AVRational time_base, gint64 time);

/* The length that the file declares or FFmpeg estimates, or else 0. */
gint64 timeline_length(const Timeline *timeline);

/* The latest time at which a packet has ended so far. */
gint64 timeline_reached(const Timeline *timeline);

/* The longest time between two frames so far. */
gint64 timeline_longest_step(const Timeline *timeline);

#endif
