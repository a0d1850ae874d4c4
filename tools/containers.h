/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The formats of output files, and what each can hold. */

#ifndef TOOLS_CONTAINERS_H
#define TOOLS_CONTAINERS_H

#include "tools/codecs.h"

typedef enum Holding {
    HOLDS_MOTION = 1 << 0, /* more than one frame */
    HOLDS_TRACKS = 1 << 1, /* video in the full sense, with sound, subtitles, chapters and tags */
    HOLDS_ALPHA = 1 << 2,  /* if the codec does */
    HOLDS_PROFILE = 1 << 3,
    HOLDS_COVER = 1 << 4,
    HOLDS_ATTACHMENTS = 1 << 5,
    HOLDS_RUN_UP = 1 << 6, /* sound that starts before time 0, and is not played until then */
} Holding;

typedef struct Container {
    const gchar *name, *other_name; /* its extensions; the second may be NULL */
    const gchar *muxer;             /* FFmpeg's name; NULL if the encoder makes the whole file */
    Holding holds;
    const Codec *codec, *hdr_codec;
    const gchar *copied; /* FFmpeg's names of all the codecs that it takes as they are */
    const gchar *sound_encoder, *subtitle_encoder;
    const gchar *options, *pipe_options; /* the muxer's, for a file and for a pipe */
    const gchar *usual_tags; /* the only ones with a place of their own; NULL if any has */
} Container;

#define CONTAINER_NAMES "mp4, mov, mkv, webm, gif, webp, png, jpg or tiff"

/* NULL if there is none. Case does not matter. */
const Container *container_named(const gchar *extension);
const Container *container_for(const gchar *path);

/* The format for a pipe, if none is asked for. `picture` is the input's codec, if it is a still. */
const Container *container_for_pipe(enum AVCodecID picture);

gboolean container_takes(const Container *container, enum AVCodecID codec);

#endif
