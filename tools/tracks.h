/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The branches of all tracks but the video: copied, encoded again, or dropped with a warning. */

#ifndef TOOLS_TRACKS_H
#define TOOLS_TRACKS_H

#include "tools/job.h"

void tracks_build(Job *job);

#endif
