/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel ops that take an interleaved frame apart into the planes of an image, and put it
 * together again. Every distance between samples is spelled out, so that they vectorise. */

#ifndef CARVE_OPS_INTERLEAVE_H
#define CARVE_OPS_INTERLEAVE_H

#include "carve/ops/op.h"

/* Makes one plane. src[0] starts at its first sample, and has the distance to the next as its
 * pixel size: two or four bytes, or four words. */
CARVE_OP(deinterleave)
{
    if (a->src[0].pixel_size == 2)
        carve_row(a->dst, y)[x] = carve_row(a->src[0], y)[2 * x];
    else if (a->src[0].pixel_size == 4)
        carve_row(a->dst, y)[x] = carve_row(a->src[0], y)[4 * x];
    else
        carve_words(a->dst, y)[x] = carve_words(a->src[0], y)[4 * x];
}

/* Makes a group of four bytes from planes of Y, Cb and Cr. Uses params.interleave. */
CARVE_OP(interleave_422)
{
    CARVE_GLOBAL const uint8_t *luma = carve_row(a->src[0], y);
    const uint8_t left = luma[2 * x],
                  right = luma[carve_nearest_column(a->src[0], 2 * x + 1, near_edge)],
                  cb = carve_row(a->src[1], y)[x], cr = carve_row(a->src[2], y)[x];
    const bool is_luma_first = a->params.interleave.is_luma_first;
    CARVE_GLOBAL uint8_t *group = carve_row(a->dst, y) + 4 * x;

    group[0] = is_luma_first ? left : cb;
    group[1] = is_luma_first ? cb : left;
    group[2] = is_luma_first ? right : cr;
    group[3] = is_luma_first ? cr : right;
}

/* Makes a group of four words, with one from each source. */
CARVE_OP(interleave_words)
{
    CARVE_UNROLL
    for (int i = 0; i < 4; i++)
        carve_words(a->dst, y)[4 * x + i] = carve_words(a->src[i], y)[x];
}

#endif
