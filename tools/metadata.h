/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Carries tags, flags and chapters from the input to an output. */

#ifndef TOOLS_METADATA_H
#define TOOLS_METADATA_H

#include "tools/containers.h"
#include "tools/input.h"

/* Copies the file's tags, and the chapters of the part. */
void metadata_copy_file(AVFormatContext *to, const Input *input);

/* Copies a track's tags and flags. */
void metadata_copy_track(AVStream *to, const AVStream *from, const Input *input);

/* MP4 and MOV have places for the usual tags, and a free form for any tag. Fewer players read that,
 * and FFmpeg writes no cover with it. This returns whether an output, whose streams have all been
 * added, needs that form, and names the tags that are dropped if it cannot have it. */
gboolean metadata_needs_free_tags(Job *job, const AVFormatContext *output,
                                  const Container *container);

#endif
