/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Makes decoded frames look as a player shows them: progressive, upright and with square pixels.
 * It also applies --crop, and converts the pixels for the carvers. */

#ifndef TOOLS_PRESENTATION_H
#define TOOLS_PRESENTATION_H

#include "tools/filter.h"
#include "tools/pixels.h"

/* Returns EXIF's number, from 1 to 8, for the orientation that a stream or its frame states. */
gint presentation_orientation(const AVStream *stream, const AVFrame *frame);

/* Returns the part of the shown picture that is carved. If the job fails, its width is 0. */
GstVideoRectangle presentation_area(Job *job, const AVFrame *frame, gint orientation);

/* Makes the filters for frames like this one, whose pixels are `from`. NULL if the job fails. */
Filter *presentation_filter(Job *job, const AVFrame *frame, gint orientation, gboolean deinterlaces,
                            const Pixels *from, const Pixels *to);

#endif
