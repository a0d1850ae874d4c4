/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* One pass over the input. It gives frames that are ready for the carvers, and hands on the packets
 * of the other tracks. */

#ifndef TOOLS_SOURCE_H
#define TOOLS_SOURCE_H

#include "tools/decoder.h"
#include "tools/filter.h"
#include "tools/picture_tags.h"
#include "tools/pixels.h"

enum {
    KEEP_ALPHA = -1,
};

typedef struct Source {
    Input *input;
    PictureTags *tags; /* NULL unless the input is a picture */
    AVFrame *first;    /* as it was decoded */
    Pixels pixels;     /* of that frame */
    GstVideoRectangle shown;
    AVRational frame_rate; /* 0/1 if it is not known */

    /* Set these before the first source_next(). */
    Pixels carved;
    gint ground; /* the grey that RGBA is laid on, or KEEP_ALPHA to have it premultiplied */

    /* The rest is private. */
    Decoder *decoder;
    gint orientation;
    AVFrame *next; /* decoded, and not yet filtered */
    Filter *filter;
    Pixels filtered;
    gboolean deinterlaces, is_draining;
    GQueue early_packets;
    gboolean is_handing;
    PacketTaker *take;
    gpointer data;
} Source;

/* Opens the input, and decodes its first frame. Returns NULL if the job fails. */
Source *source_open(Job *job);
void source_free(Source *source);

/* Gives `take` the other tracks' packets, those that have been read already too. Until this call
 * they are kept, and with NULL they are dropped. */
void source_hand_packets_to(Source *source, PacketTaker *take, gpointer data);

/* Returns the next frame, or NULL at the end or if the job fails. */
AVFrame *source_next(Source *source);

#endif
