/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes the chunks that the libraries get wrong. Exiv2 0.27 writes profiles that PNG and WebP
 * decoders refuse, and puts a PNG file's EXIF into a text chunk that few programs read. */

#ifndef TOOLS_PICTURE_CHUNKS_H
#define TOOLS_PICTURE_CHUNKS_H

#include <glib.h>

G_BEGIN_DECLS

/* Returns a copy of a whole PNG file with `exif` and `profile` added. Either may be NULL. A profile
 * replaces the other chunks that state a colour space. */
GBytes *picture_chunks_add_to_png(GBytes *file, GBytes *exif, GBytes *profile);

/* Returns a copy of a WebP file with `profile` added, or NULL if the file is not valid. */
GBytes *picture_chunks_add_to_webp(GBytes *file, GBytes *profile);

/* Returns a copy of a WebP file that, if it is animated, lasts this long and is played this often.
 * FFmpeg's encoder guesses the last frame's duration. A count of 0 means for ever. */
GBytes *picture_chunks_time_webp(GBytes *file, gint64 milliseconds, gint play_count);

G_END_DECLS

#endif
