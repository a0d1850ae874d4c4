/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The video's branch, from its decoded pad to the muxer. */

#ifndef TOOLS_VIDEO_H
#define TOOLS_VIDEO_H

#include "tools/job.h"

/* Also sets the job's carver and sizes. */
void video_build(Job *job);

#endif
