/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the first bytes of a file tell, that FFmpeg does not. */

#ifndef TOOLS_HEAD_H
#define TOOLS_HEAD_H

#include "tools/ffmpeg.h"

enum {
    HEAD_SIZE = 1024,
};

typedef struct Head {
    guint8 bytes[HEAD_SIZE + AVPROBE_PADDING_SIZE]; /* zeros follow those of a short file */
} Head;

/* Names the kind of file if FFmpeg would call it damaged, or read only a part of it. Else NULL. */
const gchar *head_unsupported_kind(const Head *head);

/* Whether it begins as some video or picture does. */
gboolean head_is_known(const Head *head);

/* The size in bytes that a Matroska file declares, or else 0. */
gint64 head_declared_size(const Head *head);

/* How often a GIF is played. It is 0, which means for ever, for any other file. */
gint head_play_count(const Head *head);

#endif
