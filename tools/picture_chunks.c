/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/picture_chunks.h"

#include <libavutil/intreadwrite.h>
#include <string.h>
#include <webp/mux.h>
#include <zlib.h>

enum {
    PNG_SIGNATURE_BYTES = 8,
    PNG_FRAME_BYTES = 12, /* a chunk's length, name and checksum */
    WEBP_HEADER_BYTES = 12,
    WEBP_FRAME_BYTES = 8,                   /* a chunk's name and length */
    WEBP_PLAY_COUNT = WEBP_FRAME_BYTES + 4, /* its offset in the chunk ANIM */
    WEBP_DURATION = WEBP_FRAME_BYTES + 12,  /* its offset in each chunk ANMF */
    WEBP_MAX_DURATION = 0xffffff,
};

static void append_number(GByteArray *png, guint32 number)
{
    const guint32 big_endian = GUINT32_TO_BE(number);
    g_byte_array_append(png, (const guint8 *)&big_endian, sizeof big_endian);
}

static void append_chunk(GByteArray *png, const gchar name[4], const guint8 *data, gsize size)
{
    append_number(png, size);
    g_byte_array_append(png, (const guint8 *)name, 4);
    g_byte_array_append(png, data, size);
    append_number(png, crc32(0, png->data + png->len - size - 4, size + 4));
}

static void append_profile(GByteArray *png, GBytes *profile)
{
    static const gchar head[] = "ICC profile\0"; /* a name, its end, and 0 for deflate */
    uLongf size = compressBound(g_bytes_get_size(profile));
    g_autofree guint8 *data = g_malloc(sizeof head + size);

    memcpy(data, head, sizeof head);
    if (compress(data + sizeof head, &size, g_bytes_get_data(profile, NULL),
                 g_bytes_get_size(profile)) != Z_OK)
        g_error("Out of memory.");
    append_chunk(png, "iCCP", data, sizeof head + size);
}

GBytes *picture_chunks_add_to_png(GBytes *file, GBytes *exif, GBytes *profile)
{
    static const gchar *const colour_chunks[] = {"sRGB", "gAMA", "cHRM", "cICP", NULL};
    gsize size, at = PNG_SIGNATURE_BYTES;
    const guint8 *data = g_bytes_get_data(file, &size);
    GByteArray *png = g_byte_array_append(g_byte_array_new(), data, at);

    while (size - at >= PNG_FRAME_BYTES) {
        guint32 stated;
        gchar name[5] = "";

        memcpy(&stated, data + at, 4);
        memcpy(name, data + at + 4, 4);
        const gsize length =
            PNG_FRAME_BYTES + MIN(GUINT32_FROM_BE(stated), size - at - PNG_FRAME_BYTES);
        if (!profile || !g_strv_contains(colour_chunks, name))
            g_byte_array_append(png, data + at, length);
        if (profile && g_str_equal(name, "IHDR"))
            append_profile(png, profile);
        if (exif && g_str_equal(name, "IHDR"))
            append_chunk(png, "eXIf", g_bytes_get_data(exif, NULL), g_bytes_get_size(exif));
        at += length;
    }
    return g_byte_array_free_to_bytes(png);
}

GBytes *picture_chunks_add_to_webp(GBytes *file, GBytes *profile)
{
    const WebPData in = {g_bytes_get_data(file, NULL), g_bytes_get_size(file)};
    const WebPData chunk = {g_bytes_get_data(profile, NULL), g_bytes_get_size(profile)};
    WebPMux *mux = WebPMuxCreate(&in, FALSE);
    WebPData out = {0};
    GBytes *result = NULL;

    if (mux && WebPMuxSetChunk(mux, "ICCP", &chunk, FALSE) == WEBP_MUX_OK &&
        WebPMuxAssemble(mux, &out) == WEBP_MUX_OK)
        result = g_bytes_new(out.bytes, out.size);
    WebPDataClear(&out);
    WebPMuxDelete(mux);
    return result;
}

GBytes *picture_chunks_time_webp(GBytes *file, gint64 milliseconds, gint play_count)
{
    gsize size;
    guint8 *webp = g_bytes_unref_to_data(g_bytes_ref(file), &size), *last = NULL;

    for (gsize at = WEBP_HEADER_BYTES; at + WEBP_DURATION + 3 <= size;
         at += WEBP_FRAME_BYTES + (AV_RL32(webp + at + 4) + 1) / 2 * 2) {
        if (!memcmp(webp + at, "ANIM", 4))
            AV_WL16(webp + at + WEBP_PLAY_COUNT, play_count);
        if (!memcmp(webp + at, "ANMF", 4)) {
            milliseconds -= last ? AV_RL24(last) : 0;
            last = webp + at + WEBP_DURATION;
        }
    }
    if (last)
        AV_WL24(last, CLAMP(milliseconds, 1, WEBP_MAX_DURATION));
    return g_bytes_new_take(webp, size);
}
