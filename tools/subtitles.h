/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts a track of text subtitles to the kind that a container takes. */

#ifndef TOOLS_SUBTITLES_H
#define TOOLS_SUBTITLES_H

#include "tools/input.h"

typedef struct Subtitles Subtitles;

/* `encoder` is FFmpeg's name. Returns NULL if the track is not text that FFmpeg can convert. */
Subtitles *subtitles_new(const AVStream *stream, const gchar *encoder);
void subtitles_free(Subtitles *subtitles);

const AVCodecContext *subtitles_context(const Subtitles *subtitles);

/* Returns the cue that a packet holds, or NULL if it holds none or the cue is lost. */
AVPacket *subtitles_convert(Subtitles *subtitles, Job *job, AVPacket *packet);

#endif
