/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the input, and lists its tracks. */

#ifndef TOOLS_SOURCE_H
#define TOOLS_SOURCE_H

#include "tools/job.h"

gboolean source_build(Job *job);

/* Whether the video is held at a frame. The job is woken when that happens. */
gboolean source_is_ready(Job *job);

/* Goes to --start and --duration. The source then has to become ready again. */
gboolean source_seek(Job *job);

void source_release(Job *job);

/* Of the part that is converted, or none. */
GstClockTime source_length(Job *job);

/* At the end: fails the job if the tracks fell short of `length`. */
void source_check_length(Job *job, GstClockTime length);

void track_free(Track *track);

#endif
