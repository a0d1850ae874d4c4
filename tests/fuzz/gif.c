/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The GIF splitter: on any bytes, and on files that are sound, cut short or damaged. */

#include "tools/gif.h"
#include "tests/fuzz/fuzz.h"

const int fuzz_rounds = 5000;

static void append_bytes(GByteArray *file, Dice *dice, int n)
{
    while (n-- > 0)
        g_byte_array_append(file, (guint8[]){roll(dice, 0, 255)}, 1);
}

static void append_descriptor(GByteArray *file, Dice *dice, int before, int after)
{
    append_bytes(file, dice, before + 1);
    const guint8 flags = file->data[file->len - 1];
    append_bytes(file, dice, after);
    append_bytes(file, &(Dice){0}, flags & 0x80 ? 3 << ((flags & 7) + 1) : 0);
}

static void append_frame(GByteArray *file, Dice *dice, int hundredths)
{
    g_byte_array_append(
        file, (guint8[]){0x21, 0xf9, 4, 0, hundredths & 0xff, hundredths >> 8, 0, 0, 0x2c}, 9);
    append_descriptor(file, dice, 8, 0);
    append_bytes(file, dice, 1);
    for (guint8 length = 1; length;) {
        length = (guint8)roll(dice, 0, 5);
        g_byte_array_append(file, &length, 1);
        append_bytes(file, dice, length);
    }
}

/* On a copy with no byte to spare. */
static GArray *split(const guint8 *data, gsize size)
{
    g_autofree guint8 *copy = g_memdup2(data, size);
    GArray *frames = gif_split(copy, size);

    for (guint i = 0; frames && i < frames->len; i++) {
        const GifFrame *frame = &g_array_index(frames, GifFrame, i);
        CHECK(frame->end > (i ? frame[-1].end : 0) && frame->end <= size && frame->duration > 0);
    }
    return frames;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Dice dice = {data, size};
    g_autoptr(GByteArray) file = g_byte_array_new();
    const int n_frames = roll(&dice, 1, 4);
    GifFrame expected[4];

    append_descriptor(file, &dice, 10, 2);
    for (int i = 0; i < n_frames; i++) {
        const int hundredths = roll(&dice, 2, G_MAXUINT16);
        append_frame(file, &dice, hundredths);
        expected[i] = (GifFrame){file->len, hundredths * 10 * GST_MSECOND};
    }
    g_autoptr(GArray) whole = split(file->data, file->len);
    g_autoptr(GArray) cut = split(file->data, file->len - roll(&dice, 1, 10));
    CHECK(whole && (int)whole->len == n_frames && !cut);
    for (int i = 0; i < n_frames; i++) {
        CHECK_EQUAL(g_array_index(whole, GifFrame, i).end, expected[i].end);
        CHECK_EQUAL(g_array_index(whole, GifFrame, i).duration, expected[i].duration);
    }

    const int at = roll(&dice, 0, (int)file->len - 1);
    file->data[at] = (guint8)roll(&dice, 0, 255);
    GArray *others[] = {split(file->data, file->len), split(data, size)};
    for (int i = 0; i < COUNT(others); i++)
        g_clear_pointer(&others[i], g_array_unref);
    return 0;
}
