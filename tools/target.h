/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a job makes for one shape: a file, a plan, a preview, or several of them. */

#ifndef TOOLS_TARGET_H
#define TOOLS_TARGET_H

#include "tools/carver.h"
#include "tools/preview.h"
#include "tools/writer.h"

typedef struct Target {
    const Shape *shape;
    Output output, saved_plan;
    gchar *given_plan;       /* the file that --plan names, or NULL */
    const gchar *draft_plan; /* the temporary file that a carver saves its plan in, or NULL */
    gboolean is_planned;     /* a first pass has saved that plan */
    GstVideoRectangle size;

    /* Any of these may be NULL. They last for one pass. */
    Carver *carver;
    Writer *writer;
    Preview *preview;

    guint64 n_frames; /* that it has made */
    gchar *method;    /* the carver's description */
} Target;

/* `output` is the name for a single shape, or NULL. */
Target *target_new(const Options *options, const Shape *shape, const gchar *output);
void target_free(Target *target);

/* Checks that its files may be written, and makes their temporary ones. */
gboolean target_open(Target *target, Job *job);

void target_choose_size(Target *target, Job *job, const Source *source, const Recipe *recipe);

/* Makes its carver for a pass. `partner` is as in CarverSetup. */
gboolean target_add_carver(Target *target, Job *job, const Source *source, gboolean is_planning,
                           Carver *partner);

/* Passes a frame through the carver, and on. NULL drains it. */
gboolean target_send(Target *target, Job *job, const Source *source, const Recipe *recipe,
                     const AVFrame *frame);

void target_end_pass(Target *target);

/* Once all passes are over: writes the plan, and makes sure that both files are on the disk. */
gboolean target_sync(Target *target, Job *job);

#endif
