/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean is_same_file(const gchar *a, const gchar *b)
{
    struct stat one, other;
    return !stat(a, &one) && !stat(b, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

gchar *make_partial_file(const gchar *target, gint mode)
{
    g_autofree gchar *folder = g_path_get_dirname(target);
    g_autofree gchar *partial = g_build_filename(folder, ".seamcarve-XXXXXX", NULL);
    const gint file = g_mkstemp_full(partial, O_WRONLY, mode);

    if (file < 0)
        return NULL;
    close(file);
    return g_steal_pointer(&partial);
}

static gboolean fail_to_write(Job *job)
{
    return job_fail(job, "Cannot write %s: %s.", job->output, g_strerror(errno));
}

static gboolean may_write(Job *job)
{
    struct stat status;

    if (is_same_file(job->input, job->output))
        return job_fail(job, "The output is the input itself.");
    if (lstat(job->output, &status))
        return errno == ENOENT || fail_to_write(job);
    if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode))
        return job_fail(job, "%s is there already, and is not a file.", job->output);
    return job->options->force || job_fail(job, "%s exists: --force replaces it.", job->output);
}

gboolean output_open(Output *output, Job *job)
{
    if (!may_write(job))
        return FALSE;

    g_autofree gchar *partial = make_partial_file(job->output, 0666);
    if (!partial)
        return fail_to_write(job);
    *output = (Output){g_strdup(partial), g_strconcat(partial, "-media", NULL)};

    job->sink = job_make(job, "filesink", "async=false");
    job->muxer = job->container->muxer ? job_make(job, job->container->muxer, NULL) : NULL;
    if (job_has_failed(job))
        return FALSE;
    g_object_set(job->sink, "location", output->partial, NULL);
    if (job->muxer && g_object_class_find_property(G_OBJECT_GET_CLASS(job->muxer), "faststart"))
        g_object_set(job->muxer, "faststart", TRUE, "faststart-file", output->media, NULL);
    return !job->muxer || gst_element_link(job->muxer, job->sink);
}

/* GStreamer's messages do not say, so this tries for itself. */
const gchar *output_trouble(const Output *output)
{
    static const guint8 block[1 << 16];
    const gchar *const paths[] = {output->partial, output->media};
    gint trouble = 0;

    for (gsize i = 0; i < G_N_ELEMENTS(paths) && paths[i] && !trouble; i++) {
        const gint file = open(paths[i], O_WRONLY | O_APPEND);
        for (gint round = 0; file >= 0 && round < 2 && !trouble; round++)
            trouble = write(file, block, sizeof block) < 0 ? errno : 0;
        if (file >= 0)
            close(file);
    }
    return trouble ? g_strerror(trouble) : NULL;
}

static void keep(const Output *output, Job *job)
{
    const gint file = open(output->partial, O_WRONLY);

    if (file < 0 || fsync(file))
        fail_to_write(job);
    if (file >= 0)
        close(file);
    /* Something may have taken the name in the meantime. */
    if (!job_has_failed(job) && may_write(job) && rename(output->partial, job->output))
        fail_to_write(job);
}

void output_close(Output *output, Job *job)
{
    if (!output->partial)
        return;
    if (!job_has_failed(job))
        keep(output, job);
    unlink(output->partial);
    unlink(output->media);
    g_free(output->partial);
    g_free(output->media);
}
