/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Takes every track but the chosen video to the outputs: as it is, converted, or with a warning not
 * at all. */

#ifndef TOOLS_TRACKS_H
#define TOOLS_TRACKS_H

#include "tools/input.h"
#include "tools/muxer.h"

typedef struct Tracks Tracks;

/* Decides what becomes of each track. Returns NULL if the job fails. */
Tracks *tracks_new(const Input *input, const Container *container);
void tracks_free(Tracks *tracks);

/* Adds the tracks to a muxer that has only the video so far. It then gets their packets. */
void tracks_add_muxer(Tracks *tracks, Muxer *muxer);

/* Call these when every muxer has started, and after the last packet. */
gboolean tracks_start(Tracks *tracks);
gboolean tracks_finish(Tracks *tracks);

/* A PacketTaker. */
void tracks_take(AVPacket *packet, gpointer tracks);

#endif
