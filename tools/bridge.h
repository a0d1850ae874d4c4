/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Passes frames between FFmpeg and GStreamer, without copying their pixels. */

#ifndef TOOLS_BRIDGE_H
#define TOOLS_BRIDGE_H

#include <gst/video/video.h>

#include "tools/ffmpeg.h"

/* Describes frames like this one, which is in a format that a Recipe carves. */
GstCaps *bridge_caps(const AVFrame *frame, AVRational frame_rate);

/* Returns a read-only buffer that shares the frame's pixels, or NULL if memory is short. */
GstBuffer *bridge_to_buffer(const AVFrame *frame);

/* Gives a frame that has no pixels those of a buffer, read-only, with their size and format. */
void bridge_to_frame(AVFrame *frame, GstBuffer *buffer, const GstVideoInfo *info);

/* Answers an allocation query with a pool whose buffers FFmpeg's vector code may read. */
gboolean bridge_offer_pool(GstQuery *query);

#endif
