/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveexif.h"

#include <string.h>

enum {
    HEADER_BYTES = 8, /* the byte order, 42, and the offset of the first directory */
    ENTRY_BYTES = 12, /* a tag, a type, a count and a value, of 2, 2, 4 and 4 bytes */
    TAG_ORIENTATION = 0x0112,
    TYPE_LONG = 4, /* The standard asks for a short, but some programs write this. */
};

static guint32 number_at(const guint8 *tiff, gsize offset, gint n_bytes)
{
    const gboolean is_big_endian = tiff[0] == 'M';
    guint32 number = 0;

    for (gint i = 0; i < n_bytes; i++)
        number = number << 8 | tiff[offset + (is_big_endian ? i : n_bytes - 1 - i)];
    return number;
}

gint gst_seam_carve_exif_orientation(const guint8 *data, gsize size)
{
    static const gchar prefix[] = "Exif\0";

    if (size >= sizeof prefix && !memcmp(data, prefix, sizeof prefix)) {
        data += sizeof prefix;
        size -= sizeof prefix;
    }
    if (size < HEADER_BYTES || (memcmp(data, "II*\0", 4) != 0 && memcmp(data, "MM\0*", 4) != 0))
        return 0;

    const gsize directory = number_at(data, 4, 4);
    if (directory > size - 2)
        return 0;

    const gsize n_entries =
        MIN(number_at(data, directory, 2), (size - 2 - directory) / ENTRY_BYTES);
    for (gsize i = 0; i < n_entries; i++) {
        const gsize entry = directory + 2 + i * ENTRY_BYTES;

        if (number_at(data, entry, 2) == TAG_ORIENTATION) {
            const gint n_bytes = number_at(data, entry + 2, 2) == TYPE_LONG ? 4 : 2;
            const guint32 value = number_at(data, entry + 8, n_bytes);
            return value <= 8 ? value : 0;
        }
    }
    return 0;
}
