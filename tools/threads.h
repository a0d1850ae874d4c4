/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* FFmpeg and its encoders count the CPUs that they may run on, but know nothing of a quota. */

#ifndef TOOLS_THREADS_H
#define TOOLS_THREADS_H

#include <glib.h>
#include <libavutil/cpu.h>

#include "carve/carve.h"

enum {
    MAX_FFMPEG_THREADS = 16, /* the most that a decoder or a filter graph would choose */
};

/* Returns the number of CPUs in a quota that is below FFmpeg's count, or 0, which lets it choose.
 */
static inline gint threads_for_quota(void)
{
    const gint n_cpus = carve_count_cpus();
    return n_cpus < av_cpu_count() ? n_cpus : 0;
}

#endif
