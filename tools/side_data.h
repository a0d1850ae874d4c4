/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What a video carries besides its pictures: HDR metadata, closed captions and the like. */

#ifndef TOOLS_SIDE_DATA_H
#define TOOLS_SIDE_DATA_H

#include "tools/source.h"

/* Gives an output's stream the source's mastering display and light levels. */
void side_data_copy_hdr(AVStream *to, const Source *source);

/* Returns the same as x265's parameters, each after a colon. */
gchar *side_data_for_x265(const Source *source);

/* Names what the video's stream has and no output keeps. */
void side_data_name_losses(Job *job, const Source *source);

/* Takes from a result whatever no longer holds, or the encoder cannot write, and names that. */
void side_data_strip(Job *job, AVFrame *frame, gboolean keeps_captions);

#endif
