/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A seamcarve element without a pipeline. It takes and gives FFmpeg's frames, on the caller's
 * thread. The element's errors and warnings become the job's. */

#ifndef TOOLS_CARVER_H
#define TOOLS_CARVER_H

#include "tools/source.h"

typedef struct Carver Carver;

typedef struct CarverSetup {
    GstVideoRectangle size;
    const gchar *label;                         /* of its shape, or NULL */
    const gchar *plan_to_follow, *plan_to_save; /* files; either may be NULL */
    gboolean is_planning_only;                  /* it saves the plan, and gives no frames */
    /* The user's plan has been through a first pass, and its warnings were printed then. */
    gboolean follows_own_plan;
    Carver *partner; /* which gets the same frames, and shares their analysis; may be NULL */
} CarverSetup;

Carver *carver_new(Job *job, const Source *source, const CarverSetup *setup);
void carver_free(Carver *carver);

/* Starts the element for frames like this one. Partners must all be made before one starts. */
gboolean carver_start(Carver *carver, const AVFrame *frame);

/* NULL ends the stream, and saves the plan. */
gboolean carver_send(Carver *carver, const AVFrame *frame);

/* Returns the next result, with the times and the side data of its input, or NULL if none is due.
 */
AVFrame *carver_receive(Carver *carver);

/* These two hold once it has started. The second gives words such as "steady mode on cpu". */
CarveMode carver_mode(const Carver *carver);
gchar *carver_describe(const Carver *carver);

#endif
