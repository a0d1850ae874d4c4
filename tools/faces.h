/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds faces a few times a second, on a small copy, and marks them on the frames themselves. */

#ifndef TOOLS_FACES_H
#define TOOLS_FACES_H

#include "tools/job.h"

/* For the frames that pass a source pad. job->shown must be set. */
void faces_watch(Job *job, GstPad *pad);

#endif
