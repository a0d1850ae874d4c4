/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows results in a window. */

#ifndef TOOLS_PREVIEW_H
#define TOOLS_PREVIEW_H

#include "tools/ffmpeg.h"
#include "tools/job.h"

typedef struct Preview Preview;

/* With `is_paced`, frames are shown at their times, and else as they come. Returns NULL if the job
 * fails. */
Preview *preview_new(Job *job, gboolean is_paced);
void preview_free(Preview *preview);

/* Waits until the window has room for the frame. With NULL, it waits until all have been shown. */
gboolean preview_show(Preview *preview, const AVFrame *frame);

#endif
