/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel ops of the oriented line filter. For each direction, one op smooths along it, and the
 * next takes the second derivative across it at two scales. The planes have a margin for the
 * taps. */

#ifndef CARVE_OPS_LINE_FILTER_H
#define CARVE_OPS_LINE_FILTER_H

#include "carve/ops/op.h"

enum {
    CARVE_ALONG_TAPS = 19,
    /* The taps across: first those of the fine scale, and then those of the coarse one. */
    CARVE_FINE_TAPS = 7,
    CARVE_COARSE_TAPS = 13,
    /* The pixels that the two ops together read beyond each edge. */
    CARVE_LINE_MARGIN = CARVE_ALONG_TAPS / 2 + CARVE_COARSE_TAPS / 2,
    CARVE_ANGLE_BITS = 4,
    CARVE_LINE_UNIT = 8, /* the response to a line, for each luma step of its contrast */
};

/* Returns the weighted sum of `n` taps of params.line, from `first`. Weights are in 65536ths. */
CARVE_INLINE int16_t carve_weigh_taps(const CarveOpArgs *a, int x, int y, int first, int n)
{
    CARVE_GLOBAL const int16_t *centre = (CARVE_GLOBAL const int16_t *)carve_row(a->src[0], y) + x;
    int16_t sum = 0;

    CARVE_UNROLL
    for (int i = first; i < first + n; i++)
        sum = (int16_t)(sum +
                        (centre[a->params.line.taps[i].offset] * a->params.line.taps[i].weight >>
                         16));
    return sum;
}

/* Copies the luma of the colour thumbnail in src[0], in 128ths of a level, and adds a margin of
 * CARVE_LINE_MARGIN pixels. */
CARVE_OP(line_source)
{
    const CarvePlane colour = a->src[0];
    CARVE_GLOBAL const uint32_t *row =
        carve_pixels(colour, carve_nearest_row(colour, y - CARVE_LINE_MARGIN));
    carve_words(a->dst, y)[x] =
        (uint16_t)(carve_channel(
                       row[carve_nearest_column(colour, x - CARVE_LINE_MARGIN, near_edge)], 0)
                   << 7);
}

/* Smooths src[0] along one direction. Uses params.line. */
CARVE_OP(line_along)
{
    carve_words(a->dst, y)[x] = (uint16_t)carve_weigh_taps(a, x, y, 0, CARVE_ALONG_TAPS);
}

/* Keeps the strongest response so far, with the index of its angle in the low CARVE_ANGLE_BITS.
 * Angle 0 must come first. Uses params.line. */
CARVE_OP(line_across)
{
    const int16_t fine = carve_weigh_taps(a, x, y, 0, CARVE_FINE_TAPS),
                  coarse = carve_weigh_taps(a, x, y, CARVE_FINE_TAPS, CARVE_COARSE_TAPS);
    const int16_t most =
        (int16_t)carve_max(carve_max(fine, (int16_t)-fine), carve_max(coarse, (int16_t)-coarse));
    const uint16_t response = (uint16_t)(most >> 2 << CARVE_ANGLE_BITS | a->params.line.angle);
    const uint16_t best = carve_words(a->dst, y)[x] & (uint16_t) - (a->params.line.angle > 0);

    carve_words(a->dst, y)[x] = response > best ? response : best;
}

#endif
