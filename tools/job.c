/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/job.h"

#include <fcntl.h>
#include <unistd.h>

#include "tools/ffmpeg.h"

volatile sig_atomic_t caught_signal;

gint job_is_interrupted(gpointer unused)
{
    return caught_signal;
}

void job_init(Job *job, const Options *options, const gchar *input)
{
    *job = (Job){options,
                 input,
                 options_write_to_pipe(options) ? stderr : stdout,
                 .warnings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                 .partial_files = g_ptr_array_new_with_free_func(g_free),
                 .inlets = g_ptr_array_new()};
    g_mutex_init(&job->lock);
}

/* A line takes the place of the progress bar. */
static const gchar *line_start(void)
{
    return isatty(STDERR_FILENO) ? "\r\033[K" : "";
}

void job_end(Job *job)
{
    g_mutex_lock(&job->lock);
    for (guint i = 0; i < job->partial_files->len; i++)
        unlink(job->partial_files->pdata[i]);
    if (job->failure)
        fprintf(stderr, "%s%s: %s\n", line_start(), job->input,
                g_strdelimit(job->failure, "\n", ' '));
    g_mutex_unlock(&job->lock);
}

void job_clear(Job *job)
{
    g_free(job->failure);
    g_hash_table_unref(job->warnings);
    g_ptr_array_unref(job->partial_files);
    g_ptr_array_unref(job->inlets);
    g_mutex_clear(&job->lock);
}

gboolean job_fail(Job *job, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_mutex_lock(&job->lock);
    if (!job->failure)
        job->failure =
            caught_signal ? g_strdup("Interrupted.") : g_strdup_vprintf(format, arguments);
    g_mutex_unlock(&job->lock);
    va_end(arguments);
    return FALSE;
}

gboolean job_check(Job *job, gint result, const gchar *action)
{
    if (result == AVERROR(ENOMEM))
        return job_fail(job, "Out of memory: cannot %s.", action);
    return result >= 0 || job_fail(job, "Cannot %s: %s.", action, av_err2str(result));
}

gboolean job_has_failed(Job *job)
{
    if (caught_signal)
        job_fail(job, "Interrupted.");
    g_mutex_lock(&job->lock);
    const gboolean has_failed = job->failure != NULL;
    g_mutex_unlock(&job->lock);
    return has_failed;
}

void job_warn(Job *job, const gchar *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    g_mutex_lock(&job->lock);
    if (g_hash_table_add(job->warnings, text) && !job->failure)
        fprintf(stderr, "%s%s: warning: %s\n", line_start(), job->input, text);
    g_mutex_unlock(&job->lock);
}

const gchar *job_make_partial_file(Job *job, const gchar *folder, gint mode)
{
    g_autofree gchar *name = g_build_filename(folder, ".seamcarve-XXXXXX", NULL);
    const gint file = g_mkstemp_full(name, O_WRONLY, mode);

    if (file < 0)
        return NULL;
    close(file);
    g_mutex_lock(&job->lock);
    g_ptr_array_add(job->partial_files, name);
    g_mutex_unlock(&job->lock);
    return g_steal_pointer(&name);
}
