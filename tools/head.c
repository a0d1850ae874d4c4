/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/head.h"

#include <libavutil/intreadwrite.h>

#define HAS(head, offset, text) (!memcmp((head)->bytes + (offset), text, sizeof(text) - 1))
#define EBML_ID "\x1a\x45\xdf\xa3"
#define SEGMENT_ID "\x18\x53\x80\x67"
#define GIF_LOOP "NETSCAPE2.0\x03\x01" /* the number of repeats follows */

enum {
    WEBP_FLAGS = 20, /* their offset */
    WEBP_IS_ANIMATED = 2,
    EBML_ID_SIZE = 4,
};

const gchar *head_unsupported_kind(const Head *head)
{
    if (HAS(head, 8, "WEBPVP8X") && head->bytes[WEBP_FLAGS] & WEBP_IS_ANIMATED)
        return "Animated WebP";
    if (HAS(head, 4, "ftyphei") || HAS(head, 4, "ftypmif1"))
        return "HEIC";
    if (!READS_AVIF && HAS(head, 4, "ftypavif"))
        return "Before FFmpeg 5.1, AVIF";
    if (HAS(head, 0, "II+\0") || HAS(head, 0, "MM\0+"))
        return "BigTIFF";
    if (HAS(head, 0, "#EXTM3U") || HAS(head, 0, "ffconcat"))
        return "A playlist";
    return NULL;
}

gboolean head_is_known(const Head *head)
{
    AVProbeData probe = {"", (guint8 *)head->bytes, HEAD_SIZE};
    return av_probe_input_format(&probe, TRUE) != NULL;
}

/* Returns the offset at which the EBML element at `offset` ends, or 0 if its size is unknown. The
 * leading zeros of a size say how many more bytes it has, and all ones mean unknown. */
static gint64 element_end(const Head *head, gint64 offset)
{
    const guint8 *field = head->bytes + offset + EBML_ID_SIZE;
    const gint length = 8 - av_log2(*field);
    const guint64 unknown = (G_GUINT64_CONSTANT(1) << 7 * length) - 1,
                  size = AV_RB64(field) >> (64 - 8 * length) & unknown;

    return size == unknown ? 0 : offset + EBML_ID_SIZE + length + (gint64)size;
}

gint64 head_declared_size(const Head *head)
{
    const gint64 segment = HAS(head, 0, EBML_ID) ? element_end(head, 0) : 0;

    return segment && segment < HEAD_SIZE && HAS(head, segment, SEGMENT_ID)
               ? element_end(head, segment)
               : 0;
}

gint head_play_count(const Head *head)
{
    if (!HAS(head, 0, "GIF8"))
        return 0;

    const guint8 *loop = memmem(head->bytes, HEAD_SIZE, GIF_LOOP, strlen(GIF_LOOP));
    if (!loop)
        return 1;

    const gint n_repeats = AV_RL16(loop + strlen(GIF_LOOP));
    return n_repeats ? MIN(n_repeats + 1, G_MAXUINT16) : 0;
}
