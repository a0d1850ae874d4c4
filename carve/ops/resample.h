/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Resamples a plane along one axis, through a mesh, with polyphase filters. It is defined in
 * integers for every back end.
 *
 * A line is a row of the plane, or a column if the resampling is vertical. A mesh has
 * CARVE_MAP_ROWS rows, which stand for lines spaced evenly from one edge of the output to the
 * other. The lines between two rows of the mesh are an interval, and are interpolated from those
 * two.
 */

#ifndef CARVE_OPS_RESAMPLE_H
#define CARVE_OPS_RESAMPLE_H

#include "carve/base/sample.h"

enum {
    CARVE_BLEND_BITS = 10, /* of a line's position within its interval */

    /* There is a filter for each of 16 scale factors in an octave, up to a reduction of 256 to 1.
     * Each has CARVE_FILTER_SIZE weights: the more taps it needs, the fewer phases it has. */
    CARVE_OCTAVE_BITS = 4,
    CARVE_N_FILTERS = (8 << CARVE_OCTAVE_BITS) + 1,
    CARVE_FILTER_BITS = 9,
    CARVE_FILTER_SIZE = 1 << CARVE_FILTER_BITS,
    CARVE_MIN_TAPS = 8,
    CARVE_WEIGHT_BITS = 14,
};

typedef enum CarveFilterKind {
    CARVE_FILTER_LANCZOS,
    /* This is soft, but it has a zero at each frequency that would alias to a constant. So it lets
     * through next to nothing that a blur could not remove afterwards. */
    CARVE_FILTER_TRIANGLE,
    CARVE_N_FILTER_KINDS,
} CarveFilterKind;

/* The centre of sample i lies (i << log_step) + offset / 2 luma pixels from the frame's edge. */
typedef struct CarveSiting {
    int log_step, offset;
    int64_t scale; /* 32.32: knots, or rows of the mesh, for each half pixel of the output */
} CarveSiting;

typedef struct CarveResampleParams {
    int n_channels;
    CarveDepth depth;
    CarveFlag vertical;
    CarveFlag is_uniform; /* all rows of the mesh are the same */
    CarveSiting along, across;
    /* 32.32: how far the mesh's first row lies from the plane's edge, in rows of the mesh. Lines
     * outside the mesh follow its nearest row. */
    int64_t rows_before_mesh;
    CarveFilterKind filter;
} CarveResampleParams;

/* These describe the resampling of one plane, or of one field of an interlaced plane. */
typedef struct CarveResampleArgs {
    CarvePlane src, dst;
    CARVE_GLOBAL const int32_t *mesh;    /* a CarveMesh */
    CARVE_GLOBAL const int16_t *filters; /* CARVE_N_FILTERS of the kind params.filter */
    CarveResampleParams params;
} CarveResampleArgs;

/* The source samples that one output sample reads, on every line of an interval. */
typedef struct CarveFootprint {
    int32_t first, slope; /* its centre, in 16.16 source samples, is first + slope * blend */
    int32_t filter, n_taps;
} CarveFootprint;

/* Returns the interval of a line, and its position in there as CARVE_BLEND_BITS bits of
 * fraction. */
CARVE_INLINE int carve_line_position(const CarveResampleArgs *args, int line)
{
    const CarveSiting s = args->params.across;
    const int64_t position =
        ((2 * line << s.log_step) + s.offset) * s.scale - args->params.rows_before_mesh;
    return carve_clamp((int)(position >> (32 - CARVE_BLEND_BITS)), 0,
                       ((CARVE_MAP_ROWS - 1) << CARVE_BLEND_BITS) - 1);
}

CARVE_INLINE int carve_source_length(const CarveResampleArgs *args)
{
    return args->params.vertical ? args->src.height : args->src.width;
}

/* Returns where the edge before output sample `i` lies along the mesh, in 16.16 knots. */
CARVE_INLINE int32_t carve_edge_position(const CarveResampleArgs *args, int i)
{
    const CarveSiting s = args->params.along;
    return (int32_t)(((2 * i - 1) * (1 << s.log_step) + s.offset) * s.scale >> 16);
}

/* Returns where a position in a row of the mesh comes from, in 16.16 source samples, 0 being the
 * centre of the first. It is less than two samples outside the plane. */
CARVE_INLINE int32_t carve_source_at(const CarveResampleArgs *args, int row, int32_t position)
{
    const CarveSiting s = args->params.along;
    const int knot = carve_clamp(position >> 16, 0, CARVE_KNOTS - 1);
    CARVE_GLOBAL const int32_t *knots = args->mesh + row * (CARVE_KNOTS + 1);
    const int64_t luma =
        knots[knot] +
        ((int64_t)(knots[knot + 1] - knots[knot]) * (position - knot * CARVE_ONE) >> 16);
    const int64_t at = (luma - s.offset * (CARVE_ONE / 2)) >> s.log_step;
    const int64_t end = (int64_t)(carve_source_length(args) + 1) * CARVE_ONE;
    return (int32_t)(at < -2 * CARVE_ONE ? -2 * CARVE_ONE : at > end ? end : at);
}

CARVE_INLINE int32_t carve_edge_source(const CarveResampleArgs *args, int row, int i)
{
    return carve_source_at(args, row, carve_edge_position(args, i));
}

/* Returns the index of the filter for an output sample that covers `width` source samples, in
 * 16.16. The exponent and first mantissa bits of a float serve as a logarithm. */
CARVE_INLINE int carve_filter_level(int32_t width)
{
    const int mantissa_bits = 23, exponent_of_one = 127 + 16;
    const int32_t bits = carve_float_bits((float)carve_clamp(width, CARVE_ONE, 256 * CARVE_ONE));

    return (((bits >> (mantissa_bits - CARVE_OCTAVE_BITS - 1)) + 1) >> 1) -
           (exponent_of_one << CARVE_OCTAVE_BITS);
}

/* Returns a filter's number of taps: twice its scale factor, rounded up to a power of two. */
CARVE_INLINE int carve_filter_taps(int level)
{
    return carve_max(2 << ((level + (1 << CARVE_OCTAVE_BITS) - 1) >> CARVE_OCTAVE_BITS),
                     CARVE_MIN_TAPS);
}

/* Takes the sources of a sample's two edges, in the mesh's rows before and after its interval. */
CARVE_INLINE CarveFootprint carve_footprint(int32_t left, int32_t right, int32_t next_left,
                                            int32_t next_right)
{
    const int32_t centre = left + ((right - left) >> 1),
                  next = next_left + ((next_right - next_left) >> 1);
    const int level = carve_filter_level(((right - left) >> 1) + ((next_right - next_left) >> 1));
    const int n_taps = carve_filter_taps(level);
    const int half_phase = n_taps << (15 - CARVE_FILTER_BITS);
    const CarveFootprint footprint = {centre + half_phase, (next - centre) >> CARVE_BLEND_BITS,
                                      level * CARVE_FILTER_SIZE, n_taps};
    return footprint;
}

/* Returns the source sample under the first tap. Beyond a line's ends, its last sample repeats. */
CARVE_INLINE int carve_first_tap(int32_t centre, int n_taps)
{
    return (centre >> 16) - (n_taps >> 1) + 1;
}

/* Returns the index in args->filters of the first tap's weight. */
CARVE_INLINE int carve_first_weight(int32_t centre, int filter, int n_taps)
{
    return filter + ((centre & (CARVE_ONE - 1)) >> (16 - CARVE_FILTER_BITS) & -n_taps);
}

CARVE_INLINE int carve_round_sample(int32_t sum, int max)
{
    return carve_clamp((sum + (1 << (CARVE_WEIGHT_BITS - 1))) >> CARVE_WEIGHT_BITS, 0, max);
}

/* Makes one output pixel on its own, as a GPU does. The CPU shares most of this between pixels. */
CARVE_INLINE void carve_resample_pixel(const CarveResampleArgs *args, int x, int y)
{
    const bool vertical = args->params.vertical;
    const int n_channels = args->params.n_channels, last = carve_source_length(args) - 1;
    const int i = vertical ? y : x, position = carve_line_position(args, vertical ? x : y);
    const int row = position >> CARVE_BLEND_BITS;
    const CarveDepth depth = args->params.depth;
    const CarveFootprint f = carve_footprint(
        carve_edge_source(args, row, i), carve_edge_source(args, row, i + 1),
        carve_edge_source(args, row + 1, i), carve_edge_source(args, row + 1, i + 1));
    const int32_t centre = f.first + f.slope * (position & ((1 << CARVE_BLEND_BITS) - 1));
    CARVE_GLOBAL const int16_t *weights =
        args->filters + carve_first_weight(centre, f.filter, f.n_taps);

    for (int channel = 0; channel < n_channels; channel++) {
        int32_t sum = 0;
        for (int tap = 0; tap < f.n_taps; tap++) {
            const int at = carve_clamp(carve_first_tap(centre, f.n_taps) + tap, 0, last);
            sum +=
                weights[tap] * carve_load_sample(carve_row(args->src, vertical ? at : y),
                                                 (vertical ? x : at) * n_channels + channel, depth);
        }
        carve_store_sample(carve_row(args->dst, y), x * n_channels + channel, depth,
                           carve_round_sample(sum, depth.max));
    }
}

#endif
