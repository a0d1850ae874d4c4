/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches a job from a thread of its own. It shows how far the job is, interrupts its carvers
 * after a signal, and ends the program if the job stalls. */

#ifndef TOOLS_PROGRESS_H
#define TOOLS_PROGRESS_H

#include "tools/job.h"

typedef struct Progress Progress;

Progress *progress_start(Job *job);

/* Takes the bar away, frees `progress`, and returns the seconds since its start. */
gdouble progress_end(Progress *progress);

#endif
