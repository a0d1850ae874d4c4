/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFmpeg's messages. Failures are reported in the job's own words, so these are printed only if
 * GST_DEBUG is set. But a demuxer that skips damage says so only here. */

#ifndef TOOLS_FFMPEG_LOG_H
#define TOOLS_FFMPEG_LOG_H

#include "tools/ffmpeg.h"

/* Call this before any thread starts. */
void ffmpeg_log_init(void);

/* Has the first error that a demuxer logs from now on stored in `*complaint`, to be freed. */
void ffmpeg_log_watch(AVFormatContext *demuxer, gchar **complaint);

#endif
