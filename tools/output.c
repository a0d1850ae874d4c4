/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/output.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

gboolean is_same_file(const gchar *a, const gchar *b)
{
    struct stat one, other;
    return !stat(a, &one) && !stat(b, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

gboolean is_same_place(const gchar *a, const gchar *b)
{
    g_autofree gchar *a_folder = g_path_get_dirname(a), *a_name = g_path_get_basename(a);
    g_autofree gchar *b_folder = g_path_get_dirname(b), *b_name = g_path_get_basename(b);

    return g_str_equal(a_name, b_name) && is_same_file(a_folder, b_folder);
}

gboolean output_fail(const Output *output, Job *job, const gchar *cause)
{
    if (output->is_plan)
        return job_fail(job, "Cannot save the plan \"%s\": %s.", output->name, cause);
    return job_fail(job, "Cannot write %s: %s.",
                    is_pipe(output->name) ? "to the pipe" : output->name, cause);
}

static gboolean fail_by_errno(const Output *output, Job *job)
{
    return output_fail(output, job, g_strerror(errno));
}

static gboolean may_write(const Output *output, Job *job)
{
    struct stat status;

    if (is_same_file(is_pipe(job->input) ? "/dev/stdin" : job->input, output->name))
        return output_fail(output, job, "It would replace the input itself");
    if (lstat(output->name, &status))
        return errno == ENOENT || fail_by_errno(output, job);
    if (!S_ISREG(status.st_mode) && !S_ISLNK(status.st_mode))
        return output_fail(output, job, "It is there already, and is not a plain file");
    return output->may_replace || job_fail(job, "%s exists: --force replaces it.", output->name);
}

gboolean output_open(Output *output, Job *job)
{
    if (!output->name)
        return TRUE;
    if (is_pipe(output->name))
        return output->is_plan || !isatty(STDOUT_FILENO) ||
               output_fail(output, job, "The standard output is a terminal");
    if (!may_write(output, job))
        return FALSE;

    /* What replaces a file stays private until it gets that file's permissions. */
    g_autofree gchar *folder = g_path_get_dirname(output->name);
    output->partial = job_make_partial_file(
        job, folder, g_file_test(output->name, G_FILE_TEST_IS_REGULAR) ? 0600 : 0666);
    return output->partial || fail_by_errno(output, job);
}

gboolean output_write(const Output *output, Job *job, GBytes *contents)
{
    FILE *file = output->partial ? fopen(output->partial, "wb") : stdout;
    gsize size;
    const guint8 *data = g_bytes_get_data(contents, &size);

    if (!file || fwrite(data, 1, size, file) != size || fflush(file))
        fail_by_errno(output, job);
    if (file && file != stdout && fclose(file))
        fail_by_errno(output, job);
    return !job_has_failed(job);
}

/* Some file systems have no permissions, and only root may give a file away, so either step may
 * fail. If the group cannot be kept, its rights do not pass to another one. */
static void inherit_permissions(gint file, const gchar *replaced)
{
    struct stat old;

    if (stat(replaced, &old))
        return;
    const gboolean keeps_group =
        !fchown(file, old.st_uid, old.st_gid) || !fchown(file, -1, old.st_gid);
    fchmod(file, old.st_mode & (keeps_group ? 0777 : 0707));
}

gboolean output_sync(const Output *output, Job *job)
{
    if (!output->partial)
        return TRUE;

    const gint file = open(output->partial, O_WRONLY);
    if (file < 0)
        return fail_by_errno(output, job);
    inherit_permissions(file, output->name);
    const gboolean is_synced = !fsync(file) || fail_by_errno(output, job);
    close(file);
    /* Something may have taken the name in the meantime. */
    return is_synced && may_write(output, job);
}

/* A file system that cannot refuse to replace a file says EINVAL. */
static gboolean take_name(const Output *output)
{
    const guint flags = output->may_replace ? 0 : RENAME_NOREPLACE;

    return !renameat2(AT_FDCWD, output->partial, AT_FDCWD, output->name, flags) ||
           (errno == EINVAL && !rename(output->partial, output->name));
}

gboolean output_keep(const Output *output, Job *job)
{
    if (!output->partial)
        return TRUE;
    if (!take_name(output))
        return fail_by_errno(output, job);

    /* The name is on the disk only once its folder is. Not every folder can be synced. */
    g_autofree gchar *path = g_path_get_dirname(output->name);
    const gint folder = open(path, O_RDONLY | O_DIRECTORY);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return TRUE;
}
