/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Adds the chunks that Exiv2 0.27 gets wrong. It writes profiles that PNG and WebP decoders refuse,
 * and puts a PNG file's EXIF into a text chunk that few programs read. */

#ifndef TOOLS_PICTURE_CHUNKS_H
#define TOOLS_PICTURE_CHUNKS_H

#include <glib.h>

G_BEGIN_DECLS

/* Returns a copy of a whole PNG file with `exif` and `profile` added. Either may be NULL. A profile
 * replaces the other chunks that state a colour space. */
GBytes *picture_chunks_add_to_png(GBytes *file, GBytes *exif, GBytes *profile);

/* Returns a copy of a WebP file with `profile` added, or NULL if the file is not valid. */
GBytes *picture_chunks_add_to_webp(GBytes *file, GBytes *profile);

G_END_DECLS

#endif
