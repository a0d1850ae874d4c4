/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns the packets of one track of sound or subtitles into those of the part, with times since its
 * start. */

#ifndef TOOLS_TRACK_H
#define TOOLS_TRACK_H

#include "tools/sound.h"
#include "tools/subtitles.h"

typedef struct Track {
    const Input *input;
    const AVStream *stream;
    gint number;                   /* among those of its kind, from 1 */
    AVCodecParameters *parameters; /* in the outputs; NULL if it is dropped */
    gint index;                    /* of its stream there */
    Sound *sound;                  /* these two are NULL if it is copied */
    Subtitles *subtitles;

    /* The rest is private. */
    AVPacket *held_cue; /* until the next one shows whether they overlap */
    gint64 next_pts;    /* where the last packet of sound ended */
} Track;

/* It starts as dropped. */
void track_init(Track *track, const Input *input, const AVStream *stream);
void track_clear(Track *track);

/* Adds the packets that this one leads to, and may change it. NULL ends the track. */
void track_convert(Track *track, AVPacket *packet, GQueue *results);

#endif
