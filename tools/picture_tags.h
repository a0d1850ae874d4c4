/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The EXIF, XMP, IPTC and ICC data of still pictures, as far as FFmpeg does not carry them. */

#ifndef TOOLS_PICTURE_TAGS_H
#define TOOLS_PICTURE_TAGS_H

#include <glib.h>

G_BEGIN_DECLS

typedef struct PictureTags PictureTags;

/* Reads the tags of a picture file. A file whose tags cannot be read counts as having none. */
PictureTags *picture_tags_read(GBytes *file);
void picture_tags_free(PictureTags *tags);

/* Returns EXIF's number for the picture's orientation, from 1 to 8. It is 1 if there is none. */
gint picture_tags_orientation(const PictureTags *tags);

/* Adds a PNG file's title, author, description or copyright as EXIF, unless that has it already.
 * Any other keyword is ignored. */
void picture_tags_add_text(PictureTags *tags, const gchar *keyword, const gchar *text);

/* FFmpeg decodes the first kind of TIFF file as black, and only the first page of the second. */
gboolean picture_tags_is_jpeg_in_tiff(const PictureTags *tags);
gboolean picture_tags_has_pages(const PictureTags *tags);

/* Returns the ICC profile, which stays owned by `tags`, or NULL. */
GBytes *picture_tags_profile(const PictureTags *tags);

/* Names the kinds of tag, other than the profile, that say something worth keeping, as in "EXIF
 * and XMP". Returns NULL if there are none. */
gchar *picture_tags_describe(const PictureTags *tags);

/* Returns a copy of a PNG, JPEG, WebP or TIFF file of `width` x `height` pixels with `tags` and
 * `profile` added. Either may be NULL, and the file has no profile yet. What describes the old
 * pixels, such as their orientation, their size and a thumbnail, is corrected or left out.
 * Returns NULL if the format cannot hold them, as JPEG cannot hold 64 KiB of XMP. */
GBytes *picture_tags_attach(GBytes *file, gint width, gint height, const PictureTags *tags,
                            GBytes *profile, GError **error);

G_END_DECLS

#endif
