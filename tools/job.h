/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * One conversion, and what its parts share. The source is started alone, and each of its tracks is
 * held at its first buffer. Then the branches are built, knowing all about them:
 *
 *     source.c -+- video.c:  deinterlace, turn, carve, encode -+- muxer - temporary file
 *               +- tracks.c: copy or encode ------------------+
 */

#ifndef TOOLS_JOB_H
#define TOOLS_JOB_H

#include "tools/options.h"

typedef enum TrackKind {
    TRACK_VIDEO,
    TRACK_AUDIO,
    TRACK_OTHER,
} TrackKind;

typedef struct Track {
    struct Job *job;
    TrackKind kind;
    GstPad *pad;
    GstPad *peer; /* to link on release: until its branch runs, an event would stop the track for
                     good */
    gulong hold;
    /* Under the job's lock. */
    gboolean is_held;
    GstClockTime reached, longest_step; /* in running time */
} Track;

typedef struct Job {
    const Options *options;
    const gchar *input, *output; /* the latter is NULL for a preview alone */
    const Container *container;  /* as is this */
    GstElement *pipeline, *muxer, *sink, *carver;
    gchar *partial_plan; /* where the carver saves its plan, or NULL: see saved_plan.h */

    GMutex lock; /* for what follows, while the pipeline runs */
    gchar *failure;
    GPtrArray *tracks;
    Track *video;
    GPtrArray *video_ids;          /* of the input's video streams, as they turn up */
    gboolean is_picture;           /* by its first bytes */
    gboolean can_seek, has_length; /* the input can, and declares one */
    gboolean is_untagged;          /* its video names no colour matrix */
    guint64 n_frames;              /* that have been carved */

    GstVideoColorimetry encoded; /* as the encoder was told */
    gboolean stays_untagged, untags_h264, is_vp9;
    GstVideoRectangle shown, size; /* of the input and the output */
} Job;

#define JOB_WOKEN "woken" /* an application message: something in the job has changed */

void job_wake(Job *job);

/* Keeps the first cause, and returns FALSE. Any thread may call these. */
gboolean job_fail(Job *job, const gchar *format, ...) G_GNUC_PRINTF(2, 3);
void job_warn(const Job *job, const gchar *format, ...) G_GNUC_PRINTF(2, 3);
gboolean job_has_failed(Job *job);

/* Makes an element in the pipeline. `settings` are as a GstStructure's fields, or NULL. */
GstElement *job_make(Job *job, const gchar *factory, const gchar *settings);

/* Lets `edit` change each set of caps that passes a pad. */
typedef void CapsEditor(GstCaps *caps, Job *job);
void job_edit_caps(Job *job, GstPad *pad, CapsEditor *edit);

#endif
