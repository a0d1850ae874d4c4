/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* GStreamer's GIF demuxer loses the frames' times and never ends, so this splits the file instead.
 */

#ifndef TOOLS_GIF_H
#define TOOLS_GIF_H

#include "tools/job.h"

typedef struct GifFrame {
    gsize end; /* it starts where the last one ended, and the first with the file */
    GstClockTime duration;
} GifFrame;

/* NULL if the file is damaged or cut short. */
GArray *gif_split(const guint8 *data, gsize size);

/* Adds elements to the job's pipeline. The one returned gives the decoded frames from --start for
 * --duration. */
GstElement *gif_source(Job *job);

#endif
