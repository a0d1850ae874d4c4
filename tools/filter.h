/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A chain of FFmpeg's filters, for frames of video or of sound. */

#ifndef TOOLS_FILTER_H
#define TOOLS_FILTER_H

#include "tools/ffmpeg.h"
#include "tools/job.h"

typedef struct Filter Filter;

/* Makes filters for frames like `example`, or returns NULL if the job fails. `description` is in
 * FFmpeg's syntax, so it must never hold a user's text. */
Filter *filter_new(Job *job, const AVFrame *example, const gchar *description);
void filter_free(Filter *filter);

/* Makes every frame of sound but the last have this many samples. */
void filter_set_frame_size(Filter *filter, gint n_samples);

/* Whether a frame has the format of the example. */
gboolean filter_takes(const Filter *filter, const AVFrame *frame);

/* Takes the frame's contents, and leaves it empty. NULL ends the stream. */
gboolean filter_send(Filter *filter, AVFrame *frame);

/* Returns NULL if no frame is ready, or the job fails. */
AVFrame *filter_receive(Filter *filter);

#endif
