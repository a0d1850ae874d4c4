/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes one output file from a carver's results. */

#ifndef TOOLS_WRITER_H
#define TOOLS_WRITER_H

#include "tools/recipe.h"
#include "tools/tracks.h"

typedef struct Writer Writer;

/* `tracks` is NULL if the container holds one picture. Returns NULL if the job fails. */
Writer *writer_new(Job *job, const Source *source, const Recipe *recipe, GstVideoRectangle size,
                   Tracks *tracks, const Output *output);
void writer_free(Writer *writer);

/* Takes the contents of a frame, whose time counts from the part's start. */
gboolean writer_add(Writer *writer, AVFrame *frame);

gboolean writer_finish(Writer *writer);

#endif
