/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps colours as they are, from the decoder to the file. */

#ifndef TOOLS_COLORIMETRY_H
#define TOOLS_COLORIMETRY_H

#include "tools/job.h"

/* Call it before the decoder has caps. */
void colorimetry_watch_decoder(Job *job, GstElement *decoder);

/* A CapsEditor for decoded video, after which its caps name every part of its colorimetry. */
void colorimetry_make_explicit(GstCaps *caps, Job *job);

gboolean colorimetry_is_hdr(const GstVideoInfo *info);

/* The format and colorimetry to encode. */
GstCaps *colorimetry_for_encoder(const Job *job, const GstVideoInfo *decoded);

/* Call it with the encoded video's pad. */
void colorimetry_watch_output(Job *job, GstPad *pad);

#endif
