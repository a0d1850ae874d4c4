/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The files' formats are in cgroups(7) and proc(5). */

#include "carve/base/cpu_quota.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "carve/base/common.h"

enum {
    MAX_LINE = 4096, /* bytes; a longer line, such as an overlay mount's, is read in pieces */
};

static FILE *open_in(const char *folder, const char *name)
{
    char path[MAX_LINE];
    return snprintf(path, sizeof path, "%s/%s", folder, name) < MAX_LINE ? fopen(path, "re") : NULL;
}

static bool read_line(FILE *file, char line[MAX_LINE])
{
    if (!file || !fgets(line, MAX_LINE, file))
        return false;
    line[strcspn(line, "\n")] = 0;
    return true;
}

static void close_file(FILE *file)
{
    if (file)
        fclose(file);
}

/* Returns number `index` in a file's first line, or 0 if it lacks one. "max" is no number. */
static long long read_number(const char *folder, const char *name, int index)
{
    FILE *file = open_in(folder, name);
    char line[MAX_LINE], *rest = line;
    long long number = 0;

    if (read_line(file, line))
        for (int i = 0; i <= index; i++)
            number = strtoll(rest, &rest, 10);
    close_file(file);
    return number;
}

static int quota_in(const char *folder, int version)
{
    const long long time = read_number(folder, version == 1 ? "cpu.cfs_quota_us" : "cpu.max", 0);
    const long long period = version == 1 ? read_number(folder, "cpu.cfs_period_us", 0)
                                          : read_number(folder, "cpu.max", 1);

    return time > 0 && period > 0 && time / period < INT_MAX ? (int)((time - 1) / period + 1)
                                                             : INT_MAX;
}

/* Returns whether a list with commas names the controller of CPU time. */
static bool names_cpu(char *list)
{
    while (list)
        if (!strcmp(strsep(&list, ","), "cpu"))
            return true;
    return false;
}

/* Returns the path of this process's cgroup, within `line`, or NULL. */
static const char *find_cgroup(char line[MAX_LINE], const char *root, int version)
{
    FILE *file = open_in(root, "proc/self/cgroup");
    const char *path = NULL;

    while (!path && read_line(file, line)) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        if (rest && (version == 1 ? names_cpu(controllers) : !*controllers))
            path = rest;
    }
    close_file(file);
    return path;
}

/* Takes the next field from a line of mountinfo, and undoes its octal escapes. */
static char *take_field(char **line)
{
    char *field = strsep(line, " "), *to = field;

    for (const char *from = field; from && (*to = *from); to++, from++)
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to = (char)((from[1] - '0') << 6 | (from[2] - '0') << 3 | (from[3] - '0'));
            from += 3;
        }
    return field;
}

/* A mount at `point` shows the cgroups from `top` down. In a container, that is often its own. */
static int quota_under(const char *root, const char *point, const char *top, int version)
{
    char line[MAX_LINE], folder[MAX_LINE];
    const char *path = find_cgroup(line, root, version);
    const size_t n_hidden = strcmp(top, "/") ? strlen(top) : 0;

    if (!path || strncmp(path, top, n_hidden) != 0 || (path[n_hidden] && path[n_hidden] != '/') ||
        strstr(path + n_hidden, "/..") ||
        snprintf(folder, sizeof folder, "%s%s%s", root, point, path + n_hidden) >= MAX_LINE)
        return INT_MAX;

    int least = quota_in(folder, version);
    for (char *slash; (slash = strrchr(folder + strlen(root) + strlen(point), '/'));) {
        *slash = 0;
        least = carve_min(least, quota_in(folder, version));
    }
    return least;
}

/* A line of mountinfo is: id, parent, device, top, point, ..., "-", type, source, options. */
static int quota_of_mount(const char *root, char *line)
{
    char *tail = strstr(line, " - ");

    if (!tail)
        return INT_MAX;
    *tail = 0;
    tail += strlen(" - ");
    for (int i = 0; i < 3; i++)
        take_field(&line);

    const char *top = take_field(&line), *point = take_field(&line), *type = take_field(&tail);
    take_field(&tail);
    if (point && !strcmp(type, "cgroup2"))
        return quota_under(root, point, top, 2);
    if (point && !strcmp(type, "cgroup") && names_cpu(tail))
        return quota_under(root, point, top, 1);
    return INT_MAX;
}

int carve_cpu_quota(const char *root)
{
    FILE *file = open_in(root, "proc/self/mountinfo");
    char line[MAX_LINE];
    int least = INT_MAX;

    while (read_line(file, line))
        least = carve_min(least, quota_of_mount(root, line));
    close_file(file);
    return least;
}
