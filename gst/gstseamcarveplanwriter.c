/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveplanwriter.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "gstseamcarveplanformat.h"

/* A share is written as a whole number of these parts, which are a sixth of a pixel at most. */
#define SHARE_PARTS 100000

struct GstSeamCarvePlanWriter {
    gchar *target;
    gchar *partial; /* the temporary file's name; NULL unless it exists */
    gint file;      /* -1 unless it is open */
    GString *text;  /* not yet written */
    guint64 n_bytes, n_values, n_shots;
};

/* Appends `count` / `parts` without trailing zeros. `parts` is a power of ten. */
static void append_decimal(GString *text, gint64 count, gint64 parts)
{
    g_string_append_printf(text, "%" G_GINT64_FORMAT "%s", count / parts, count % parts ? "." : "");
    for (gint64 rest = count % parts; rest; rest %= parts) {
        parts /= 10;
        g_string_append_c(text, (gchar)('0' + rest / parts));
    }
}

static gint64 ticks_in(gint64 time)
{
    return MAX(time, 0) / GST_SEAM_CARVE_PLAN_TICK;
}

static void append_time(GString *text, const gchar *lead, gint64 time)
{
    g_string_append(text, lead);
    append_decimal(text, ticks_in(time), ticks_in(GST_SECOND));
}

static gint64 parts_in(gdouble share)
{
    return llround(share * SHARE_PARTS);
}

/* Appends an area that is given in parts, after moving it back inside if rounding took it out. */
static void append_parts(GString *text, gint64 x, gint64 y, gint64 width, gint64 height)
{
    width = CLAMP(width, 1, SHARE_PARTS);
    height = CLAMP(height, 1, SHARE_PARTS);
    const gint64 numbers[] = {CLAMP(x, 0, SHARE_PARTS - width), CLAMP(y, 0, SHARE_PARTS - height),
                              width, height};

    for (gsize i = 0; i < G_N_ELEMENTS(numbers); i++) {
        g_string_append(text, i ? ", " : "[");
        append_decimal(text, numbers[i], SHARE_PARTS);
    }
    g_string_append_c(text, ']');
}

/* This rounds the size, so that a view keeps it as it moves. */
static void append_from(GString *text, CarveArea from)
{
    g_string_append(text, "\"from\": ");
    append_parts(text, parts_in(from.x), parts_in(from.y), parts_in(from.width),
                 parts_in(from.height));
}

/* This rounds the edges, so that panes that touch do not come to overlap. */
static void append_to(GString *text, CarveArea to)
{
    const gint64 x = parts_in(to.x), y = parts_in(to.y);

    g_string_append(text, "\"to\": ");
    append_parts(text, x, y, parts_in(to.x + to.width) - x, parts_in(to.y + to.height) - y);
}

static void append_pane(GString *text, const CarveShotPane *pane)
{
    g_string_append(text, "\n    {");
    append_to(text, pane->to);
    g_string_append(text, ", \"keys\": [");
    for (gint i = 0; i < pane->n_keys; i++) {
        const CarveKey *key = &pane->keys[i];

        if (i && ticks_in(key->time) == ticks_in(key[-1].time))
            continue;
        append_time(text, i ? ",\n      {\"time\": " : "\n      {\"time\": ", key->time);
        g_string_append(text, ", ");
        append_from(text, key->from);
        g_string_append_c(text, '}');
    }
    g_string_append(text, "]}");
}

static void append_shot(GString *text, const CarveShot *shot)
{
    const gchar *layout = gst_seam_carve_layout_name(shot->layout);

    append_time(text, "\n  {\"start\": ", shot->start);
    if (shot->end != GST_SEAM_CARVE_PLAN_FOR_EVER)
        append_time(text, ", \"end\": ", shot->end);
    if (layout)
        g_string_append_printf(text, ", \"layout\": \"%s\"", layout);
    for (gint i = 0; i < shot->n_panes; i++) {
        g_string_append(text, i ? "," : ", \"panes\": [");
        append_pane(text, &shot->panes[i]);
    }
    g_string_append(text, shot->n_panes ? "]}" : "}");
}

/* Checks the limits that apply to a single shot. */
static gboolean check_shot(const CarveShot *shot, GError **error)
{
    gint64 latest = shot->end == GST_SEAM_CARVE_PLAN_FOR_EVER ? shot->start : shot->end;

    for (const CarveShotPane *pane = shot->panes; pane && pane < shot->panes + shot->n_panes;
         pane++) {
        if (pane->n_keys > CARVE_MAX_KEYS)
            return gst_seam_carve_plan_fail(error, "A pane has more than the limit of %d keys.",
                                            CARVE_MAX_KEYS);
        latest = MAX(latest, pane->keys[pane->n_keys - 1].time);
    }
    return latest <= GST_SEAM_CARVE_PLAN_MAX_SECONDS * GST_SECOND ||
           gst_seam_carve_plan_fail(error, "The stream's times pass the limit of %d seconds.",
                                    GST_SEAM_CARVE_PLAN_MAX_SECONDS);
}

static gboolean write_text(GstSeamCarvePlanWriter *self, GError **error)
{
    const GString *text = self->text;

    self->n_bytes += text->len;
    for (const gchar *c = text->str; *c; c++)
        self->n_values += *c == '{' || *c == '[' || *c == ',';
    if (!gst_seam_carve_plan_check_size(self->n_bytes, self->n_values, self->n_shots, error))
        return FALSE;

    for (gsize done = 0; done < text->len;) {
        const gssize n = write(self->file, text->str + done, text->len - done);

        if (n < 0 && errno != EINTR)
            return gst_seam_carve_plan_fail_with_errno(error);
        done += MAX(n, 0);
    }
    g_string_truncate(self->text, 0);
    return TRUE;
}

/* Returns the absolute path of the file that `location` names, or NULL with errno set. So a
 * symbolic link stays one, and the process may change its folder. */
static gchar *resolve(const gchar *location)
{
    gchar path[PATH_MAX];

    if (realpath(location, path))
        return g_strdup(path);
    if (errno != ENOENT)
        return NULL;

    g_autofree gchar *folder = g_path_get_dirname(location), *name = g_path_get_basename(location);
    return realpath(folder, path) ? g_build_filename(path, name, NULL) : NULL;
}

static gboolean open_partial(GstSeamCarvePlanWriter *self, const gchar *location, GError **error)
{
    struct stat old;
    const gboolean exists = !stat(location, &old);

    if (exists && !S_ISREG(old.st_mode))
        return gst_seam_carve_plan_fail(error, "It is there already, and is not a file.");
    self->target = resolve(location);
    if (!self->target || (exists && access(location, W_OK)))
        return gst_seam_carve_plan_fail_with_errno(error);

    g_autofree gchar *folder = g_path_get_dirname(self->target);
    g_autofree gchar *partial = g_build_filename(folder, ".seamcarve-XXXXXX", NULL);
    self->file = g_mkstemp_full(partial, O_WRONLY | O_CLOEXEC, exists ? old.st_mode & 0666 : 0666);
    if (self->file < 0)
        return gst_seam_carve_plan_fail_with_errno(error);
    self->partial = g_steal_pointer(&partial);
    return TRUE;
}

GstSeamCarvePlanWriter *gst_seam_carve_plan_writer_new(const gchar *location, GError **error)
{
    GstSeamCarvePlanWriter *self = g_new(GstSeamCarvePlanWriter, 1);

    *self = (GstSeamCarvePlanWriter){.file = -1, .text = g_string_new(NULL)};
    g_string_printf(self->text, "{\"version\": %d, \"shots\": [", GST_SEAM_CARVE_PLAN_VERSION);
    if (open_partial(self, location, error) && write_text(self, error))
        return self;
    gst_seam_carve_plan_writer_free(self);
    return NULL;
}

gboolean gst_seam_carve_plan_writer_add(GstSeamCarvePlanWriter *self, const CarveShot *shot,
                                        GError **error)
{
    if (ticks_in(shot->start) == ticks_in(shot->end))
        return TRUE;
    if (!check_shot(shot, error))
        return FALSE;
    if (self->n_shots++)
        g_string_append_c(self->text, ',');
    append_shot(self->text, shot);
    return write_text(self, error);
}

gboolean gst_seam_carve_plan_writer_commit(GstSeamCarvePlanWriter *self, gdouble aspect,
                                           GError **error)
{
    gchar number[G_ASCII_DTOSTR_BUF_SIZE];

    g_string_append_printf(self->text, "\n], \"aspect\": %s}\n",
                           g_ascii_formatd(number, sizeof number, "%.5g", aspect));
    if (!write_text(self, error))
        return FALSE;
    if (fsync(self->file) || rename(self->partial, self->target))
        return gst_seam_carve_plan_fail_with_errno(error);
    g_clear_pointer(&self->partial, g_free);
    return TRUE;
}

void gst_seam_carve_plan_writer_free(GstSeamCarvePlanWriter *self)
{
    if (self->file >= 0)
        close(self->file);
    if (self->partial)
        unlink(self->partial);
    g_free(self->partial);
    g_free(self->target);
    g_string_free(self->text, TRUE);
    g_free(self);
}
