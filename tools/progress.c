/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

/* One large frame may take minutes, so a job has stalled only if it is idle too. */
#define STALL_TIME (15 * G_USEC_PER_SEC)
#define BUSY_SECONDS 0.5
#define REDRAW_TIME (G_USEC_PER_SEC / 5)

Progress progress_start(const Options *options)
{
    const gint64 now = g_get_monotonic_time();
    return (Progress){.started = now,
                      .lively = now,
                      .has_bar = isatty(STDERR_FILENO) && !options->quiet && !options->only};
}

static void draw(gdouble share, guint64 n_frames, gdouble seconds)
{
    static const gchar bar[] = "##############################";
    const gint width = sizeof bar - 1,
               left = share > 0 ? (gint)MIN(seconds * (1 - share) / share, 1e7) : 0;

    if (share > 0)
        fprintf(stderr, "\r[%-*.*s] %3.0f%%  %.0f fps  %d:%02d left\033[K", width,
                (gint)(share * width), bar, 100 * share, (gdouble)n_frames / seconds, left / 60,
                left % 60);
    else
        fprintf(stderr, "\r%" G_GUINT64_FORMAT " frames  %.0f fps\033[K", n_frames,
                (gdouble)n_frames / seconds);
}

gboolean progress_update(Progress *p, Job *job, GstClockTime length)
{
    const gint64 now = g_get_monotonic_time();
    const gdouble cpu_time = (gdouble)clock() / CLOCKS_PER_SEC;

    g_mutex_lock(&job->lock);
    const guint64 n_frames = job->n_frames;
    const GstClockTime reached = job->video ? job->video->reached : 0;
    g_mutex_unlock(&job->lock);

    if (p->has_bar && n_frames && now - p->drawn > REDRAW_TIME) {
        draw(GST_CLOCK_TIME_IS_VALID(length) ? MIN((gdouble)reached / (gdouble)length, 1) : 0,
             n_frames, (gdouble)(now - p->started) / G_USEC_PER_SEC);
        p->drawn = now;
    }
    /* Calls come several times a second, unless the whole process was stopped. */
    if (n_frames != p->n_frames || cpu_time - p->cpu_time > BUSY_SECONDS ||
        now - p->updated > G_USEC_PER_SEC) {
        p->lively = now;
        p->cpu_time = cpu_time;
        p->n_frames = n_frames;
    }
    p->updated = now;
    return now - p->lively < STALL_TIME;
}

gdouble progress_end(const Progress *p)
{
    if (p->drawn)
        fputs("\r\033[K", stderr);
    return (gdouble)(g_get_monotonic_time() - p->started) / G_USEC_PER_SEC;
}
