/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/alpha.h"

enum {
    ALPHA = 3, /* the sample of a pixel that follows its colours */
    N_SAMPLES = 4,
};

typedef struct Pixel {
    guint8 *data;
    guint opaque; /* the greatest sample */
} Pixel;

static inline Pixel pixel_at(const AVFrame *frame, gssize x, gssize y)
{
    const gboolean is_deep = frame->format == AV_PIX_FMT_RGBA64;

    return (Pixel){frame->data[0] + y * frame->linesize[0] + (x * N_SAMPLES << is_deep),
                   is_deep ? G_MAXUINT16 : G_MAXUINT8};
}

static inline guint get(Pixel pixel, gint i)
{
    return pixel.opaque == G_MAXUINT8 ? pixel.data[i] : ((const guint16 *)pixel.data)[i];
}

static inline void set(Pixel pixel, gint i, guint value)
{
    if (pixel.opaque == G_MAXUINT8)
        pixel.data[i] = value;
    else
        ((guint16 *)pixel.data)[i] = value;
}

#define FOR_EACH_PIXEL(frame)                                                                      \
    for (gssize y = 0; y < (frame)->height; y++)                                                   \
        for (gssize x = 0; x < (frame)->width; x++)

gboolean alpha_is_possible(const AVFrame *frame)
{
    if (frame->format != AV_PIX_FMT_PAL8)
        return !!(av_pix_fmt_desc_get(frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA);
    for (gint i = 0; i < AVPALETTE_COUNT; i++)
        if (((const guint32 *)frame->data[1])[i] >> 24 != G_MAXUINT8)
            return TRUE;
    return FALSE;
}

gboolean alpha_is_carved(enum AVPixelFormat format)
{
    return format == AV_PIX_FMT_RGBA || format == AV_PIX_FMT_RGBA64;
}

gboolean alpha_is_opaque(const AVFrame *frame)
{
    FOR_EACH_PIXEL (frame) {
        const Pixel pixel = pixel_at(frame, x, y);

        if (get(pixel, ALPHA) != pixel.opaque)
            return FALSE;
    }
    return TRUE;
}

/* The sum is at most 65535 * 65535 + 32767, which fits 32 bits. */
static inline void blend(Pixel pixel, guint ground)
{
    const guint alpha = get(pixel, ALPHA);

    for (gint i = 0; alpha < pixel.opaque && i < ALPHA; i++)
        set(pixel, i,
            (get(pixel, i) * alpha + ground * (pixel.opaque - alpha) + pixel.opaque / 2) /
                pixel.opaque);
}

void alpha_multiply(AVFrame *frame)
{
    FOR_EACH_PIXEL (frame)
        blend(pixel_at(frame, x, y), 0);
}

/* Resampling overshoots at edges, so a colour may have come to exceed its alpha. */
void alpha_divide(AVFrame *frame)
{
    FOR_EACH_PIXEL (frame) {
        const Pixel pixel = pixel_at(frame, x, y);
        const guint alpha = get(pixel, ALPHA);

        for (gint i = 0; alpha < pixel.opaque && i < ALPHA; i++)
            set(pixel, i,
                alpha ? (MIN(get(pixel, i), alpha) * pixel.opaque + alpha / 2) / alpha : 0);
    }
}

void alpha_flatten(AVFrame *frame, gint ground)
{
    FOR_EACH_PIXEL (frame) {
        const Pixel pixel = pixel_at(frame, x, y);

        blend(pixel, ground * (pixel.opaque / G_MAXUINT8));
        set(pixel, ALPHA, pixel.opaque);
    }
}
