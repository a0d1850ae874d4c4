/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Resampling along one direction through a map, defined in integers for every back end.
 *
 * A map has CARVE_MAP_ROWS rows, spread from one edge of the frame to the other. Each holds the
 * source positions of CARVE_KNOTS + 1 points spread over the output, in 16.16 luma pixels from the
 * frame's edge. All else is interpolated. The lines between two rows of the map are a band.
 */

#ifndef CARVE_OPS_RESAMPLE_H
#define CARVE_OPS_RESAMPLE_H

#include <string.h>

#include "carve/base/format.h"

enum {

    CARVE_ONE = 1 << 16,
    CARVE_BLEND_BITS = 10, /* of a line's place within its band */

    /* A filter for each level of squeezing, up to 256 to 1. Each has CARVE_FILTER_SIZE weights: the
     * more taps it needs, the fewer phases. */
    CARVE_OCTAVE_BITS = 4,
    CARVE_N_FILTERS = (8 << CARVE_OCTAVE_BITS) + 1,
    CARVE_FILTER_BITS = 9,
    CARVE_FILTER_SIZE = 1 << CARVE_FILTER_BITS,
    CARVE_MIN_TAPS = 8,
    CARVE_WEIGHT_BITS = 14,
};

typedef int32_t CarveMesh[CARVE_MAP_ROWS][CARVE_KNOTS + 1];

/* The centre of sample i lies (i << log_step) + offset / 2 luma pixels from the frame's edge. */
typedef struct CarveSiting {
    int log_step, offset;
    int64_t scale; /* 32.32: knots, or rows of the map, for each half pixel of the output */
} CarveSiting;

/* One plane, or one field of it. A line is a row, or a column if `vertical`. */
typedef struct CarveResampleArgs {
    CarvePlane src, dst;
    int n_channels;
    CarveDepth depth;
    bool vertical, even; /* `even`: the map's rows are all the same */
    CarveSiting along, across;
    const int32_t *knots;   /* CarveMesh */
    const int16_t *filters; /* CARVE_N_FILTERS of them */
} CarveResampleArgs;

/* What an output sample reads, throughout a band. */
typedef struct CarveFootprint {
    int32_t first, slope; /* its centre in 16.16 source samples: first + slope * blend */
    int32_t filter, n_taps;
} CarveFootprint;

/* The band of a line, above CARVE_BLEND_BITS for its place there. */
CARVE_INLINE int carve_line_position(const CarveResampleArgs *warp, int line)
{
    const int64_t place =
        ((2 * line << warp->across.log_step) + warp->across.offset) * warp->across.scale;
    return carve_min((int)(place >> (32 - CARVE_BLEND_BITS)),
                     ((CARVE_MAP_ROWS - 1) << CARVE_BLEND_BITS) - 1);
}

/* Where the edge before output sample `i` comes from, in 16.16 source samples, 0 being the centre
 * of the first. It is less than two samples outside the plane. */
CARVE_INLINE int32_t carve_edge_source(const CarveResampleArgs *warp, int row, int i)
{
    const CarveSiting s = warp->along;
    const int64_t place = ((2 * i - 1) * (1 << s.log_step) + s.offset) * s.scale >> 16;
    const int knot = carve_clamp((int)(place >> 16), 0, CARVE_KNOTS - 1);
    const int32_t *knots = warp->knots + row * (CARVE_KNOTS + 1) + knot;
    const int64_t luma = knots[0] + ((knots[1] - knots[0]) * (place - knot * CARVE_ONE) >> 16);
    const int64_t at = (luma - s.offset * (CARVE_ONE / 2)) >> s.log_step;
    const int64_t end =
        (int64_t)((warp->vertical ? warp->src.height : warp->src.width) + 1) * CARVE_ONE;
    return (int32_t)(at < -2 * CARVE_ONE ? -2 * CARVE_ONE : at > end ? end : at);
}

/* A level is the exponent and first bits of a float, rounded. `width` is in 16.16 source samples.
 */
CARVE_INLINE int carve_filter_level(int32_t width)
{
    const int mantissa_bits = 23, exponent_of_one = 127 + 16;
    const float squeeze = (float)carve_clamp(width, CARVE_ONE, 256 * CARVE_ONE);
    int32_t bits;

    memcpy(&bits, &squeeze, sizeof bits);
    return (((bits >> (mantissa_bits - CARVE_OCTAVE_BITS - 1)) + 1) >> 1) -
           (exponent_of_one << CARVE_OCTAVE_BITS);
}

/* Twice the squeeze, rounded up to a power of two. */
CARVE_INLINE int carve_filter_taps(int level)
{
    return carve_max(2 << ((level + (1 << CARVE_OCTAVE_BITS) - 1) >> CARVE_OCTAVE_BITS),
                     CARVE_MIN_TAPS);
}

/* From the sources of a sample's two edges, in the rows of the map before and after its band. */
CARVE_INLINE CarveFootprint carve_footprint(int32_t left, int32_t right, int32_t next_left,
                                            int32_t next_right)
{
    const int32_t centre = left + ((right - left) >> 1),
                  next = next_left + ((next_right - next_left) >> 1);
    const int level = carve_filter_level(((right - left) >> 1) + ((next_right - next_left) >> 1));
    const int n_taps = carve_filter_taps(level);
    const int half_phase = n_taps << (15 - CARVE_FILTER_BITS);
    const CarveFootprint reach = {centre + half_phase, (next - centre) >> CARVE_BLEND_BITS,
                                  level * CARVE_FILTER_SIZE, n_taps};
    return reach;
}

/* The source sample under the first tap. Beyond a line's ends, its last sample repeats. */
CARVE_INLINE int carve_first_tap(int32_t centre, int n_taps)
{
    return (centre >> 16) - (n_taps >> 1) + 1;
}

/* Where in warp->filters the taps' weights are. */
CARVE_INLINE int carve_first_weight(int32_t centre, int filter, int n_taps)
{
    return filter + ((centre & (CARVE_ONE - 1)) >> (16 - CARVE_FILTER_BITS) & -n_taps);
}

CARVE_INLINE int carve_round_sample(int32_t sum, int max)
{
    return carve_clamp((sum + (1 << (CARVE_WEIGHT_BITS - 1))) >> CARVE_WEIGHT_BITS, 0, max);
}

CARVE_INLINE int carve_load_sample(const uint8_t *row, int i, CarveDepth depth)
{
    return depth.bytes == 1 ? row[i] : ((const uint16_t *)row)[i] >> depth.shift & depth.max;
}

CARVE_INLINE void carve_store_sample(uint8_t *row, int i, CarveDepth depth, int value)
{
    if (depth.bytes == 1)
        row[i] = (uint8_t)value;
    else
        ((uint16_t *)row)[i] = (uint16_t)(value << depth.shift);
}

/* One output pixel, all by itself. The CPU shares most of this work between pixels. */
CARVE_INLINE void carve_resample_pixel(const CarveResampleArgs *warp, int x, int y)
{
    const int i = warp->vertical ? y : x, place = carve_line_position(warp, warp->vertical ? x : y);
    const int band = place >> CARVE_BLEND_BITS,
              last = (warp->vertical ? warp->src.height : warp->src.width) - 1;
    const CarveFootprint reach = carve_footprint(
        carve_edge_source(warp, band, i), carve_edge_source(warp, band, i + 1),
        carve_edge_source(warp, band + 1, i), carve_edge_source(warp, band + 1, i + 1));
    const int32_t centre = reach.first + reach.slope * (place & ((1 << CARVE_BLEND_BITS) - 1));
    const int16_t *weights = warp->filters + carve_first_weight(centre, reach.filter, reach.n_taps);

    for (int channel = 0; channel < warp->n_channels; channel++) {
        int32_t sum = 0;
        for (int tap = 0; tap < reach.n_taps; tap++) {
            const int at = carve_clamp(carve_first_tap(centre, reach.n_taps) + tap, 0, last);
            sum += weights[tap] *
                   carve_load_sample(carve_row(warp->src, warp->vertical ? at : y),
                                     (warp->vertical ? x : at) * warp->n_channels + channel,
                                     warp->depth);
        }
        carve_store_sample(carve_row(warp->dst, y), x * warp->n_channels + channel, warp->depth,
                           carve_round_sample(sum, warp->depth.max));
    }
}

#endif
