/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A file that a job writes. It has a temporary name until the whole job has succeeded. */

#ifndef TOOLS_OUTPUT_H
#define TOOLS_OUTPUT_H

#include "tools/job.h"

typedef struct Output {
    gchar *name;          /* "-" for the standard output; NULL if there is nothing to write */
    gboolean is_plan;     /* for messages */
    gboolean may_replace; /* a file that has this name */
    const gchar *partial; /* the temporary name, once it is open; NULL for the standard output */
} Output;

/* These three do nothing for an output without a name. The first checks that it may be written,
 * and makes its temporary file. The second checks again, and makes sure that the file is on the
 * disk. The third gives it its name. */
gboolean output_open(Output *output, Job *job);
gboolean output_sync(const Output *output, Job *job);
gboolean output_keep(const Output *output, Job *job);

/* Writes the whole file. */
gboolean output_write(const Output *output, Job *job, GBytes *contents);

/* Fails the job, with a cause that has no full stop. */
gboolean output_fail(const Output *output, Job *job, const gchar *cause);

gboolean is_same_file(const gchar *a, const gchar *b);

/* Unlike is_same_file(), this serves files that do not exist yet. */
gboolean is_same_place(const gchar *a, const gchar *b);

#endif
