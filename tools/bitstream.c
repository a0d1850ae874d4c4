/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/bitstream.h"

#include <gst/base/base.h>

enum {
    H264_SEQUENCE_PARAMETERS = 7, /* the type of a unit */
    H264_DESCRIPTION_BITS = 30,
    VP9_KEY_FRAME = 0x20, /* the first six bits */
    VP9_SYNC_CODE = 0x498342,
};

/* It is found by its known bits. No zero bytes come or go, so the escaping stays right. */
gboolean bitstream_untag_h264_parameters(guint8 *data, guint size, GstVideoColorimetry colorimetry)
{
    /* Present, of unspecified format, its range, and described. */
    const guint32 flags = 0x35 | (colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255) << 1;
    const guint32 known = flags << 24 |
                          gst_video_color_primaries_to_iso(colorimetry.primaries) << 16 |
                          gst_video_transfer_function_to_iso(colorimetry.transfer) << 8 |
                          gst_video_color_matrix_to_iso(colorimetry.matrix);
    const guint32 change = (known ^ 0x020202) & 0xffffff;
    GstBitReader reader = GST_BIT_READER_INIT(data, size);

    for (guint32 bits; gst_bit_reader_peek_bits_uint32(&reader, &bits, H264_DESCRIPTION_BITS);
         gst_bit_reader_skip(&reader, 1)) {
        if (bits != known)
            continue;
        for (guint i = H264_DESCRIPTION_BITS, at = gst_bit_reader_get_pos(&reader); i-- > 0; at++)
            data[at / 8] ^= (change >> i & 1) << (7 - at % 8);
        return TRUE;
    }
    return FALSE;
}

void bitstream_untag_h264_frame(guint8 *data, guint size, GstVideoColorimetry colorimetry)
{
    GstByteReader units = GST_BYTE_READER_INIT(data, size);
    const guint8 *unit;
    guint32 length;

    while (gst_byte_reader_get_uint32_be(&units, &length) && length &&
           gst_byte_reader_get_data(&units, length, &unit))
        if ((unit[0] & 0x1f) == H264_SEQUENCE_PARAMETERS)
            bitstream_untag_h264_parameters((guint8 *)unit, length, colorimetry);
}

/* It is the three bits after the sync code. */
void bitstream_tag_vp9_frame(guint8 *data, guint size, GstVideoColorMatrix matrix)
{
    const guint8 space = matrix == GST_VIDEO_COLOR_MATRIX_BT601    ? 1
                         : matrix == GST_VIDEO_COLOR_MATRIX_BT709  ? 2
                         : matrix == GST_VIDEO_COLOR_MATRIX_BT2020 ? 5
                                                                   : 0;

    if (size > 4 && data[0] >> 2 == VP9_KEY_FRAME && GST_READ_UINT24_BE(data + 1) == VP9_SYNC_CODE)
        data[4] = (data[4] & 0x1f) | space << 5;
}
