/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Shows how far a job is, and notices when it has stopped. */

#ifndef TOOLS_PROGRESS_H
#define TOOLS_PROGRESS_H

#include "tools/job.h"

typedef struct Progress {
    gint64 started, updated, drawn; /* monotonic microseconds */
    gboolean has_bar;

    /* When something last happened, and what had been done by then. */
    gint64 lively;
    gdouble cpu_time;
    guint64 n_frames;
} Progress;

Progress progress_start(const Options *options);

/* `length` may be none. Returns FALSE if the job has stalled. */
gboolean progress_update(Progress *progress, Job *job, GstClockTime length);

/* Takes the bar away, and returns the seconds since the start. */
gdouble progress_end(const Progress *progress);

#endif
