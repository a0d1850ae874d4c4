/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/progress.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#define TICK (G_USEC_PER_SEC / 10)
/* One large frame may take minutes, so a job has stalled only if it is idle too. */
#define STALL_TICKS 150
#define BUSY_SECONDS 0.5

struct Progress {
    Job *job;
    GThread *thread;
    GCond ended;
    gboolean has_ended; /* under the job's lock */
    gboolean has_bar, is_planning;
    gint64 started, pass_started; /* monotonic microseconds */

    /* What had been done when something last happened, and the ticks since then. */
    gdouble cpu_time;
    guint64 n_frames;
    gint n_idle_ticks;
};

static gdouble seconds_since(gint64 time)
{
    return (gdouble)(g_get_monotonic_time() - time) / G_USEC_PER_SEC;
}

static void draw(Progress *p)
{
    static const gchar bar[] = "##############################";
    const Job *job = p->job;

    if (!job->n_frames || job->is_planning != p->is_planning) {
        p->is_planning = job->is_planning;
        p->pass_started = g_get_monotonic_time();
        return;
    }

    const gchar *pass = job->is_planning ? "planning " : "";
    const gdouble share = job->share, seconds = seconds_since(p->pass_started),
                  rate = (gdouble)job->n_frames / seconds;
    const gint width = sizeof bar - 1,
               left = share > 0 ? (gint)MIN(seconds * (1 - share) / share, 1e7) : 0;

    if (share > 0)
        fprintf(stderr, "\r%s[%-*.*s] %3.0f%%  %.0f fps  %d:%02d left\033[K", pass, width,
                (gint)(share * width), bar, 100 * share, rate, left / 60, left % 60);
    else
        fprintf(stderr, "\r%s%" G_GUINT64_FORMAT " frames  %.0f fps\033[K", pass, job->n_frames,
                rate);
}

/* A pipe may rightly keep the job waiting for any time. */
static gboolean has_stalled(Progress *p)
{
    const Job *job = p->job;
    const gdouble cpu_time = (gdouble)clock() / CLOCKS_PER_SEC;

    if (job->n_frames != p->n_frames || cpu_time - p->cpu_time > BUSY_SECONDS) {
        p->n_idle_ticks = 0;
        p->cpu_time = cpu_time;
        p->n_frames = job->n_frames;
    }
    return !is_pipe(job->input) && !options_write_to_pipe(job->options) &&
           ++p->n_idle_ticks > STALL_TICKS;
}

static gpointer watch(gpointer progress)
{
    Progress *p = progress;
    Job *job = p->job;

    g_mutex_lock(&job->lock);
    while (!p->has_ended && !has_stalled(p)) {
        if (p->has_bar)
            draw(p);
        for (guint i = 0; caught_signal && i < job->inlets->len; i++)
            gst_pad_push_event(job->inlets->pdata[i], gst_event_new_flush_start());
        g_cond_wait_until(&p->ended, &job->lock, g_get_monotonic_time() + TICK);
    }
    const gboolean has_ended = p->has_ended;
    g_mutex_unlock(&job->lock);
    if (has_ended)
        return NULL;

    job_fail(job, "The conversion has stalled, after %" G_GUINT64_FORMAT " frames.", p->n_frames);
    job_end(job);
    _exit(EXIT_FAILURE);
}

Progress *progress_start(Job *job)
{
    Progress *p = g_new0(Progress, 1);

    p->job = job;
    p->started = p->pass_started = g_get_monotonic_time();
    p->has_bar = isatty(STDERR_FILENO) && !job->options->quiet && !job->options->only;
    g_cond_init(&p->ended);
    p->thread = g_thread_new("progress", watch, p);
    return p;
}

gdouble progress_end(Progress *p)
{
    const gdouble seconds = seconds_since(p->started);

    g_mutex_lock(&p->job->lock);
    p->has_ended = TRUE;
    g_cond_signal(&p->ended);
    g_mutex_unlock(&p->job->lock);
    g_thread_join(p->thread);
    if (p->has_bar)
        fputs("\r\033[K", stderr);
    g_cond_clear(&p->ended);
    g_free(p);
    return seconds;
}
