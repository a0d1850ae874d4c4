/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decodes the frames of the part that is converted, and gives each its time and its duration. */

#ifndef TOOLS_DECODER_H
#define TOOLS_DECODER_H

#include "tools/input.h"

typedef struct Decoder Decoder;

/* Takes a packet that is not the video's, and frees it. */
typedef void PacketTaker(AVPacket *packet, gpointer data);

/* Returns NULL if the job fails. The input must outlive the decoder. */
Decoder *decoder_new(Input *input, PacketTaker *take, gpointer data);
void decoder_free(Decoder *decoder);

/* Returns the next frame. It returns NULL if the job fails, or when every packet of the part has
 * been read. The frames' times rise, and each frame lasts until the next. */
AVFrame *decoder_next(Decoder *decoder);

/* Returns the bytes that the frame was decoded from, if the input is a picture. */
GBytes *decoder_picture_bytes(const Decoder *decoder);

#endif
