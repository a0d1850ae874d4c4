/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Encodes the results of one carver. */

#ifndef TOOLS_ENCODER_H
#define TOOLS_ENCODER_H

#include "tools/recipe.h"

typedef struct Encoder Encoder;

/* Returns NULL if the job fails. */
Encoder *encoder_new(Job *job, const Source *source, const Recipe *recipe, GstVideoRectangle size);
void encoder_free(Encoder *encoder);

const AVCodecContext *encoder_context(const Encoder *encoder);

/* Takes the frame's contents. NULL ends the stream. */
gboolean encoder_send(Encoder *encoder, AVFrame *frame);

/* Returns the next packet, with times in nanoseconds, or NULL if none is ready or the job fails. */
AVPacket *encoder_receive(Encoder *encoder);

#endif
