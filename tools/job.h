/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * What the parts of one conversion share: its options, its first failure and its progress.
 *
 *                      +- decoder - source -+- carver - encoder -+- muxer - output
 *     input (packets) -+                    +- carver - encoder -|-+- muxer - output
 *                      +- tracks: copy, sound, subtitles --------+-+
 *
 * One thread does all this, with a carver for each shape. progress.c watches it from another.
 */

#ifndef TOOLS_JOB_H
#define TOOLS_JOB_H

#include <signal.h>
#include <stdio.h>

#include "tools/options.h"

/* The signal that has asked the program to end, or 0. */
extern volatile sig_atomic_t caught_signal;

/* Returns that, as FFmpeg's callback for giving up a wait. */
gint job_is_interrupted(gpointer unused);

typedef struct Job {
    const Options *options;
    const gchar *input;
    FILE *report; /* for the summary and the panes: stdout, unless an output goes there */

    GMutex lock; /* for all that follows */
    gchar *failure;
    GHashTable *warnings;     /* that have been printed */
    GPtrArray *partial_files; /* names of temporary files, which go when the job ends */
    GPtrArray *inlets;        /* the GstPads that feed the carvers, for interrupting them */
    gboolean is_planning;     /* this pass is the first of two, or the only one of a plan alone */
    guint64 n_frames;         /* that this pass has read */
    gdouble share;            /* of the input that this pass has read, or 0 if that is unknown */
} Job;

void job_init(Job *job, const Options *options, const gchar *input);

/* Prints the failure, if there is one, and removes the temporary files. */
void job_end(Job *job);
void job_clear(Job *job);

/* Keeps the first cause, and returns FALSE. Any thread may call this, and all that follows. */
gboolean job_fail(Job *job, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Returns whether an FFmpeg call has succeeded. If not, the job fails with "Cannot <action>". */
gboolean job_check(Job *job, gint result, const gchar *action);

/* A signal counts as a failure. */
gboolean job_has_failed(Job *job);

/* Prints a warning, unless the job has printed the same one before. */
void job_warn(Job *job, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes an empty, hidden file that lasts as long as the job. Returns its name, which the job owns,
 * or NULL with errno set. */
const gchar *job_make_partial_file(Job *job, const gchar *folder, gint mode);

#endif
