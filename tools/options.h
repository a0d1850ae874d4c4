/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The command line. */

#ifndef TOOLS_OPTIONS_H
#define TOOLS_OPTIONS_H

#include "gst/gstseamcarvesize.h"
#include "tools/containers.h"

typedef struct Options {
    gchar **files;
    gchar *output_dir;
    const Container *format; /* for output_dir; may be NULL */

    GstSeamCarveSize size;
    GstStructure *properties;     /* the element's, as given */
    GstClockTime start, duration; /* the latter may be none */
    gint video_track;             /* from 1 */
    gint quality, bitrate;        /* the latter in kbit/s, or 0 */
    gboolean force, preview, faces, quiet, version;

    gint jobs;
    gint only; /* in a batch's own processes: which of the files, from 1 */
} Options;

/* Must be cleared even if it fails. It ends the program after --help. */
gboolean options_parse(Options *options, gchar **argv, GError **error);
void options_clear(Options *options);

/* Returns the value that was given for a string property, or NULL if none was or it is empty. */
const gchar *options_text(const Options *options, const gchar *property);

/* Sets the properties that were given on a seamcarve element. The size is not among them. */
void options_apply(const Options *options, GstElement *carver);

#endif
