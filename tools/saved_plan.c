/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/saved_plan.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/output.h"

static const gchar *location_of(const Job *job)
{
    return options_text(job->options, "save-plan-location");
}

static gboolean fail_to_save(Job *job, const gchar *cause)
{
    return job_fail(job, "Cannot save the plan \"%s\": %s.", location_of(job), cause);
}

/* Unlike is_same_file(), this serves files that do not exist yet. */
static gboolean is_same_place(const gchar *a, const gchar *b)
{
    g_autofree gchar *a_folder = g_path_get_dirname(a), *a_name = g_path_get_basename(a);
    g_autofree gchar *b_folder = g_path_get_dirname(b), *b_name = g_path_get_basename(b);

    return g_str_equal(a_name, b_name) && is_same_file(a_folder, b_folder);
}

/* A file that is there may hold edits. Those of the plan that is followed are saved again. */
static gboolean may_replace(Job *job)
{
    const gchar *followed = options_text(job->options, "plan-location");
    struct stat status;

    return lstat(location_of(job), &status) || job->options->force ||
           (followed && is_same_file(followed, location_of(job))) ||
           job_fail(job, "%s exists: --force replaces it.", location_of(job));
}

gboolean saved_plan_open(Job *job)
{
    const gchar *location = location_of(job);
    struct stat old;

    if (!location)
        return TRUE;
    if (is_same_file(location, job->input) || (job->output && is_same_place(location, job->output)))
        return fail_to_save(job, "It would replace the input or the output");

    const gboolean exists = !lstat(location, &old);
    if (exists && !S_ISREG(old.st_mode))
        return fail_to_save(job, "It is there already, and is not a plain file");
    if (exists ? access(location, W_OK) : errno != ENOENT)
        return fail_to_save(job, g_strerror(errno));
    if (!may_replace(job))
        return FALSE;

    job->partial_plan = make_partial_file(location, exists ? (gint)old.st_mode & 0666 : 0666);
    return job->partial_plan || fail_to_save(job, g_strerror(errno));
}

void saved_plan_fail(Job *job, const gchar *message)
{
    g_autoptr(GString) text = g_string_new(message);

    g_string_replace(text, job->partial_plan, location_of(job), 1);
    job_fail(job, "%s", text->str);
}

static void keep(Job *job)
{
    struct stat status;

    if (stat(job->partial_plan, &status) || !status.st_size)
        fail_to_save(job, "The video did not reach its end");
    else if (may_replace(job) && rename(job->partial_plan, location_of(job)))
        fail_to_save(job, g_strerror(errno));
}

void saved_plan_close(Job *job)
{
    if (!job->partial_plan)
        return;
    if (!job_has_failed(job))
        keep(job);
    unlink(job->partial_plan);
    g_clear_pointer(&job->partial_plan, g_free);
}
