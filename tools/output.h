/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The output file, which has a temporary name until it is whole. */

#ifndef TOOLS_OUTPUT_H
#define TOOLS_OUTPUT_H

#include "tools/job.h"

typedef struct Output {
    gchar *partial;
    gchar *media; /* where the muxer keeps all but the index, which is to come first */
} Output;

/* Makes the job's muxer and sink. */
gboolean output_open(Output *output, Job *job);

/* Why writing has failed, if the system knows; else NULL. */
const gchar *output_trouble(const Output *output);

/* Once the pipeline has stopped: gives the file its name, or removes it if the job has failed. */
void output_close(Output *output, Job *job);

gboolean is_same_file(const gchar *a, const gchar *b);

/* Makes an empty, hidden file beside `target`. Returns its name, or NULL with errno set. */
gchar *make_partial_file(const gchar *target, gint mode);

#endif
