/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The small types and arithmetic that every part of the engine uses, on the host and on GPUs. */

#ifndef CARVE_BASE_COMMON_H
#define CARVE_BASE_COMMON_H

#include "carve/base/language.h"
#include "carve/carve.h"

#define CARVE_SECOND 1e9f /* nanoseconds */

enum {
    CARVE_ONE = 1 << 16,   /* in 16.16 fixed point */
    CARVE_CACHE_LINE = 64, /* bytes */
};

typedef enum CarveAxis {
    CARVE_AXIS_X,
    CARVE_AXIS_Y,
    CARVE_N_AXES,
} CarveAxis;

/* Where points of the output come from in the source, along one axis: the inverse of CarvePlaces.
 * For the horizontal axis, its knots are the source x, in 16.16 pixels, of 257 evenly spaced output
 * columns, on each of 15 evenly spaced rows. The first and last of each are the output's edges. */
typedef int32_t CarveMesh[CARVE_MAP_ROWS][CARVE_KNOTS + 1];

/* A bool in the arguments of a kernel, where OpenCL allows none. */
typedef uint8_t CarveFlag;

/* A pixel of four bytes, one of which is alpha or padding. It may lie at any address. */
typedef uint32_t CarvePixel __attribute__((aligned(1), may_alias));

typedef struct CarvePlane {
    CARVE_GLOBAL uint8_t *data;
    ptrdiff_t stride; /* bytes */
    int width, height;
    int pixel_size; /* bytes */
    CarveMemory memory;
} CarvePlane;

/* The columns or rows from `begin` up to, but not including, `end`. */
typedef struct CarveSpan {
    int begin, end;
} CarveSpan;

CARVE_INLINE int carve_min(int a, int b)
{
    return a < b ? a : b;
}

CARVE_INLINE int carve_max(int a, int b)
{
    return a > b ? a : b;
}

CARVE_INLINE int carve_clamp(int value, int low, int high)
{
    return carve_min(carve_max(value, low), high);
}

CARVE_INLINE int carve_div_up(int a, int b)
{
    return (a + b - 1) / b;
}

CARVE_INLINE int carve_round_up(int a, int b)
{
    return carve_div_up(a, b) * b;
}

/* Returns part number `index` of a length that is cut into `n_parts` nearly equal parts. */
CARVE_INLINE CarveSpan carve_part(int length, int index, int n_parts)
{
    const CarveSpan part = {length * index / n_parts, length * (index + 1) / n_parts};
    return part;
}

/* Returns the shortest span that holds both. */
CARVE_INLINE CarveSpan carve_join(CarveSpan a, CarveSpan b)
{
    const CarveSpan both = {carve_min(a.begin, b.begin), carve_max(a.end, b.end)};
    return both;
}

/* Returns the length that two spans share. If they are apart, this is minus the gap. */
CARVE_INLINE int carve_span_overlap(CarveSpan a, CarveSpan b)
{
    return carve_min(a.end, b.end) - carve_max(a.begin, b.begin);
}

/* Returns the columns or the rows of a box. */
CARVE_INLINE CarveSpan carve_box_span(CarveBox box, CarveAxis axis)
{
    const CarveSpan columns = {box.x, box.x + box.width}, rows = {box.y, box.y + box.height};
    return axis == CARVE_AXIS_X ? columns : rows;
}

/* Returns the index of the least value, or of the first among equals. */
CARVE_INLINE int carve_argmin(const float *values, int count)
{
    int best = 0;

    for (int i = 1; i < count; i++)
        best = values[i] < values[best] ? i : best;
    return best;
}

CARVE_INLINE float carve_minf(float a, float b)
{
    return a < b ? a : b;
}

CARVE_INLINE float carve_maxf(float a, float b)
{
    return a > b ? a : b;
}

CARVE_INLINE float carve_clampf(float value, float low, float high)
{
    return carve_minf(carve_maxf(value, low), high);
}

CARVE_INLINE float carve_square(float value)
{
    return value * value;
}

/* From 0 at the first end to 1 at the second, and level beyond them. */
CARVE_INLINE float carve_ramp(float value, const float ends[2])
{
    return carve_clampf((value - ends[0]) / (ends[1] - ends[0]), 0, 1);
}

/* Rises from 0 to 1 as `t` does, and is level at both ends. */
CARVE_INLINE float carve_smoothstep(float t)
{
    return t * t * (3 - 2 * t);
}

/* Returns the middle of item `i` of `n`, on a scale from -1 to 1. */
CARVE_INLINE float carve_centred(int i, int n)
{
    return (float)(2 * i + 1 - n) / (float)n;
}

/* Returns the mean of two pixels, byte by byte, rounded up. */
CARVE_INLINE uint32_t carve_mean_pixel(uint32_t a, uint32_t b)
{
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
}

/* Returns the row of a frame that a row of a map or a mesh stands for. */
CARVE_INLINE int carve_map_line(int row, int height)
{
    return row * (height - 1) / (CARVE_MAP_ROWS - 1);
}

/* Returns place `i` in a row of CarvePlaces, for uniform scaling to `length` pixels. */
CARVE_INLINE int carve_uniform_place(int i, int length)
{
    return i * length * CARVE_PLACE_UNIT / CARVE_KNOTS;
}

CARVE_INLINE bool carve_same_size(CarveSize a, CarveSize b)
{
    return a.width == b.width && a.height == b.height;
}

CARVE_INLINE int carve_length(CarveSize size, CarveAxis axis)
{
    return axis == CARVE_AXIS_X ? size.width : size.height;
}

CARVE_INLINE CarveAxis carve_other_axis(CarveAxis axis)
{
    return axis == CARVE_AXIS_X ? CARVE_AXIS_Y : CARVE_AXIS_X;
}

CARVE_INLINE int carve_area(CarveSize size)
{
    return size.width * size.height;
}

CARVE_INLINE CarveSize carve_transposed(CarveSize size)
{
    const CarveSize transposed = {size.height, size.width};
    return transposed;
}

CARVE_INLINE CarveSize carve_plane_size(CarvePlane plane)
{
    const CarveSize size = {plane.width, plane.height};
    return size;
}

CARVE_INLINE CARVE_GLOBAL uint8_t *carve_row(CarvePlane plane, int y)
{
    return plane.data + y * plane.stride;
}

#endif
