/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Encodes a track of sound anew, where it cannot be copied. */

#ifndef TOOLS_SOUND_H
#define TOOLS_SOUND_H

#include "tools/input.h"

/* The fullest format that a track has. */
typedef struct SoundFormat {
    gint rate, n_channels;   /* 0 if the track has no sound */
    guint64 mask;            /* 0 if the channels' places are not known */
    gboolean needs_encoding; /* it changes or has flaws, or may do so unseen */
} SoundFormat;

/* Returns a format for each of the input's streams. A broadcast's sound may change at any time, so
 * that is listened to first. */
SoundFormat *sound_find_formats(const Input *input);

typedef struct Sound Sound;

/* `encoder` is FFmpeg's name. Returns NULL if the job fails. */
Sound *sound_new(const Input *input, const AVStream *stream, const SoundFormat *format,
                 const gchar *encoder);
void sound_free(Sound *sound);

const AVCodecContext *sound_context(const Sound *sound);

/* Adds the packets that this one leads to, with times since the part's start. NULL ends the track.
 */
gboolean sound_convert(Sound *sound, const AVPacket *packet, GQueue *results);

#endif
