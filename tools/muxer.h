/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes packets into an output, in a container's format. */

#ifndef TOOLS_MUXER_H
#define TOOLS_MUXER_H

#include "tools/containers.h"
#include "tools/output.h"

typedef struct Muxer {
    Job *job;
    const Container *container;
    const Output *output;
    AVFormatContext *context; /* takes tags and chapters until the muxer starts */

    /* The rest is private. */
    gchar *xmp;       /* that is still to be written, or NULL */
    GArray *last_dts; /* of each stream, in its time base */
} Muxer;

/* Returns NULL if the job fails. */
Muxer *muxer_new(Job *job, const Container *container, const Output *output);
void muxer_free(Muxer *muxer);

/* Streams are numbered in the order in which they are added. */
AVStream *muxer_add_stream(Muxer *muxer, const AVCodecParameters *parameters, AVRational time_base);

gboolean muxer_start(Muxer *muxer);

/* Writes a packet to the stream of this number. Its times are in nanoseconds, and the caller keeps
 * it. */
gboolean muxer_write(Muxer *muxer, gint index, const AVPacket *given);

gboolean muxer_finish(Muxer *muxer);

#endif
