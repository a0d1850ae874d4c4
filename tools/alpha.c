/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/alpha.h"

enum {
    ALPHA = 3, /* the byte of a pixel that follows its colours */
    PIXEL_SIZE = 4,
    OPAQUE = 255,
};

#define FOR_EACH_PIXEL(pixel, frame)                                                               \
    for (gssize y = 0; y < (frame)->height; y++)                                                   \
        for (guint8 * (pixel) = (frame)->data[0] + y * (frame)->linesize[0],                       \
                      *end = (pixel) + PIXEL_SIZE * (frame)->width;                                \
             (pixel) < end; (pixel) += PIXEL_SIZE)

gboolean alpha_is_possible(const AVFrame *frame)
{
    if (frame->format != AV_PIX_FMT_PAL8)
        return !!(av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA);
    for (gint i = 0; i < AVPALETTE_COUNT; i++)
        if (((const guint32 *)frame->data[1])[i] >> 24 != OPAQUE)
            return TRUE;
    return FALSE;
}

gboolean alpha_is_opaque(const AVFrame *frame)
{
    guint8 all = OPAQUE;

    FOR_EACH_PIXEL (pixel, frame)
        all &= pixel[ALPHA];
    return all == OPAQUE;
}

static guint8 blend(gint colour, gint ground, gint alpha)
{
    return (colour * alpha + ground * (OPAQUE - alpha) + OPAQUE / 2) / OPAQUE;
}

void alpha_multiply(AVFrame *frame)
{
    FOR_EACH_PIXEL (pixel, frame)
        for (gint i = 0; i < ALPHA; i++)
            pixel[i] = blend(pixel[i], 0, pixel[ALPHA]);
}

/* Resampling overshoots at edges, so a colour may have come to exceed its alpha. */
void alpha_divide(AVFrame *frame)
{
    FOR_EACH_PIXEL (pixel, frame) {
        const gint alpha = pixel[ALPHA];

        for (gint i = 0; alpha < OPAQUE && i < ALPHA; i++)
            pixel[i] = alpha ? (MIN(pixel[i], alpha) * OPAQUE + alpha / 2) / alpha : 0;
    }
}

void alpha_flatten(AVFrame *frame, gint ground)
{
    FOR_EACH_PIXEL (pixel, frame) {
        for (gint i = 0; i < ALPHA; i++)
            pixel[i] = blend(pixel[i], ground, pixel[ALPHA]);
        pixel[ALPHA] = OPAQUE;
    }
}
