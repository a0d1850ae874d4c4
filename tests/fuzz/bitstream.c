/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The editors of encoded video change the colour description, wherever it lies, and nothing else.
 */

#include <string.h>

#include "tests/fuzz/fuzz.h"
#include "tools/bitstream.h"

const int fuzz_rounds = 2000;

static const GstVideoColorimetry bt709 = {GST_VIDEO_COLOR_RANGE_16_235,
                                          GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_TRANSFER_BT709,
                                          GST_VIDEO_COLOR_PRIMARIES_BT709};

static int count_changed_bits(const guint8 *a, const guint8 *b, gsize size)
{
    int n = 0;
    for (gsize i = 0; i < size; i++)
        n += __builtin_popcount(a[i] ^ b[i]);
    return n;
}

static void try_any_bytes(const guint8 *data, guint size)
{
    g_autofree guint8 *copy = g_memdup2(data, size);

    bitstream_tag_vp9_frame(copy, size, GST_VIDEO_COLOR_MATRIX_BT2020);
    CHECK(count_changed_bits(copy, data, size) <= 3);
    g_autofree guint8 *before = g_memdup2(copy, size);
    const gboolean found = bitstream_untag_h264_parameters(copy, size, bt709);
    CHECK_EQUAL(count_changed_bits(copy, before, size), found ? 6 : 0);
    bitstream_untag_h264_frame(copy, size, bt709);
}

/* A frame of one parameter set, whose three numbers are all `number`. */
static void make_frame(guint8 frame[24], int bit, guint64 number)
{
    const guint64 description = GUINT64_TO_BE((0x35000000 | number * 0x010101) << (34 - bit % 8));

    memset(frame, 0xff, 24);
    memcpy(frame, (guint8[]){0, 0, 0, 20, 0x67}, 5);
    memcpy(frame + 5 + bit / 8, &description, sizeof description);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Dice dice = {data, size};
    const int bit = roll(&dice, 0, 95);
    guint8 frame[24], expected[24];

    try_any_bytes(data, size);
    make_frame(frame, bit, 1);
    make_frame(expected, bit, 2);
    try_any_bytes(frame, roll(&dice, 0, sizeof frame));
    bitstream_untag_h264_frame(frame, sizeof frame, bt709);
    CHECK(!memcmp(frame, expected, sizeof frame));
    return 0;
}
