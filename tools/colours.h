/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps colours as they are, from the decoder to the file. */

#ifndef TOOLS_COLOURS_H
#define TOOLS_COLOURS_H

#include "tools/job.h"

/* Call it before the decoder has caps. */
void colours_watch_decoder(Job *job, GstElement *decoder);

/* A CapsEditor for decoded video, after which its caps name every part of its colorimetry. */
void colours_spell_out(GstCaps *caps, Job *job);

gboolean colours_are_hdr(const GstVideoInfo *info);

/* The format and colorimetry to encode. */
GstCaps *colours_for_encoder(const Job *job, const GstVideoInfo *decoded);

/* Call it with the encoded video's pad. */
void colours_watch_output(Job *job, GstPad *pad);

#endif
