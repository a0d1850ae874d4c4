/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line. */

#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include "carve/carve.h"
#include "tools/containers.h"
#include "tools/shapes.h"

typedef struct Options {
    gchar **files;
    gchar *output_dir;
    const Container *format; /* for output_dir or a pipe; may be NULL */
    gchar *extension;        /* that named it */
    const Codec *codec;      /* NULL for the format's own */
    gboolean wants_nvenc;

    GArray *shapes; /* at least one Shape */
    Box crop;
    gboolean only_crops;          /* --crop without a box */
    GstStructure *properties;     /* the element's, as given */
    GstClockTime start, duration; /* the latter may be none */
    gint video_track;             /* from 1 */
    gint quality, bitrate;        /* the latter in kbit/s, or 0 */
    gboolean force, preview, one_pass, faces, quiet, version;

    gint jobs;
    gint only; /* in a batch's own processes: which of the files, from 1 */
} Options;

/* Whether a file's name stands for the standard input or output. */
static inline gboolean is_pipe(const gchar *name)
{
    return !g_strcmp0(name, "-");
}

/* Must be cleared even if it fails. It ends the program after --help. */
gboolean options_parse(Options *options, gchar **argv, GError **error);
void options_clear(Options *options);

/* Whether a property was given. */
gboolean options_have(const Options *options, const gchar *property);

/* Returns the value that was given for a string property, or NULL if none was or it is empty. */
const gchar *options_text(const Options *options, const gchar *property);

/* Whether the output or the plan goes to the standard output. */
gboolean options_write_to_pipe(const Options *options);

/* The mode that was given, or that other options imply, or else automatic. */
CarveMode options_mode(const Options *options);

/* Sets the properties that were given on a seamcarve element. The size is not among them. */
void options_apply(const Options *options, GstElement *carver);

#endif
