/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that compilers vectorise well. Each instruction set's file includes this, to have
 * them compiled for itself. */

#ifndef CARVE_DSP_IMAGE_TMPL_H
#define CARVE_DSP_IMAGE_TMPL_H

#include <string.h>

#include "carve/dsp/dsp.h"
#include "carve/dsp/loops.h"

enum {
    OP_BLOCK = 32, /* pixels */
};

#define OP_LOOP(name, edge)                                                                        \
    static void name##_loop(const CarveOpArgs *args, CarveSpan rows)                               \
    {                                                                                              \
        const CarveOpArgs a = *args;                                                               \
        const int begin = carve_min(edge, a.dst.width),                                            \
                  end = carve_max(a.dst.width - (edge), begin);                                    \
        for (int y = rows.begin; y < rows.end; y++) {                                              \
            INDEPENDENT                                                                            \
            for (int x = begin; x < end; x++)                                                      \
                carve_op_##name(&a, x, y, false);                                                  \
            for (int i = 0; (edge) && i < begin + a.dst.width - end; i++)                          \
                carve_op_##name(&a, i < begin ? i : i - begin + end, y, true);                     \
        }                                                                                          \
    }
CARVE_OPS(OP_LOOP)

/* For an op that has many taps, and may be repeated on a pixel. The last block of a row overlaps
 * the one before it, so that no pixel is left to scalar code. */
#define OP_BLOCKS(name)                                                                            \
    static void name##_blocks(const CarveOpArgs *args, CarveSpan rows)                             \
    {                                                                                              \
        const CarveOpArgs a = *args;                                                               \
        for (int y = rows.begin; y < rows.end && a.dst.width >= OP_BLOCK; y++)                     \
            for (int at = 0; at < a.dst.width; at += OP_BLOCK) {                                   \
                const int left = carve_min(at, a.dst.width - OP_BLOCK);                            \
                INDEPENDENT                                                                        \
                for (int x = 0; x < OP_BLOCK; x++)                                                 \
                    carve_op_##name(&a, left + x, y, false);                                       \
            }                                                                                      \
        if (a.dst.width < OP_BLOCK)                                                                \
            name##_loop(args, rows);                                                               \
    }
OP_BLOCKS(line_along)
OP_BLOCKS(line_across)

CARVE_INLINE uint16_t sum_of_rows(const uint8_t *const *rows, int x, CarveDepth depth)
{
    int sum = 0;

    for (int i = 0; i < CARVE_DOWNSCALE_ROWS; i++)
        sum += carve_load_8_bits(rows[i], x, depth);
    return (uint16_t)sum;
}

/* The rows are short and far apart, so the CPU does not foresee the next ones by itself. */
CARVE_INLINE void add_rows(uint16_t *restrict sums, const CarveDownscaleArgs *s, int y,
                           CarveDepth depth)
{
    const uint8_t *rows[CARVE_DOWNSCALE_ROWS], *next[CARVE_DOWNSCALE_ROWS];
    const int n = s->src.width * s->n_channels, run = CARVE_CACHE_LINE / depth.bytes;

    for (int i = 0; i < CARVE_DOWNSCALE_ROWS; i++) {
        rows[i] = carve_row(s->src, carve_downscale_row(s, y, i));
        next[i] = carve_row(s->src, carve_downscale_row(s, carve_min(y + 1, s->dst.height - 1), i));
    }
    for (ptrdiff_t at = 0; at + run <= n; at += run) {
        for (int i = 0; i < CARVE_DOWNSCALE_ROWS; i++)
            __builtin_prefetch(next[i] + at * depth.bytes, 0, 2);
        for (ptrdiff_t x = at; x < at + run; x++)
            sums[x] = sum_of_rows(rows, (int)x, depth);
    }
    for (int x = n / run * run; x < n; x++)
        sums[x] = sum_of_rows(rows, x, depth);
}

/* Adds each `n_columns` neighbouring pixels of `size` sums into one. With constants for both, this
 * vectorises. */
CARVE_INLINE void merge_columns(uint16_t *restrict merged, const uint16_t *sums, int n, int size,
                                int n_columns)
{
    for (ptrdiff_t x = 0; x < n; x++)
        for (int c = 0; c < size; c++)
            merged[x * size + c] =
                (uint16_t)(sums[x * n_columns * size + c] + sums[(x * n_columns + 1) * size + c] +
                           (n_columns > 2 ? sums[(x * n_columns + 2) * size + c] : 0));
}

/* Returns the sums of boxes that lie side by side, and whose width has no factors but 2 and 3. They
 * are in one of the two buffers. */
CARVE_INLINE const uint16_t *merge_boxes(uint16_t *spare, uint16_t *sums, int width, int size,
                                         int n_columns)
{
    while (n_columns > 1) {
        uint16_t *merged = spare;

        if (n_columns % 2 == 0)
            merge_columns(merged, sums, width * (n_columns /= 2), size, 2);
        else
            merge_columns(merged, sums, width * (n_columns /= 3), size, 3);
        spare = sums;
        sums = merged;
    }
    return sums;
}

/* Up to four 16-bit sums are added as one 64-bit word. None can overflow into the next. */
CARVE_INLINE void add_columns(uint16_t *restrict boxes, const uint16_t *sums,
                              const CarveDownscaleArgs *s, int n_channels, int size, int n_columns)
{
    const int step = carve_downscale_step(s);

    for (int x = 0, width = s->dst.width; x < width; x++) {
        const uint16_t *first = sums + (x * step >> 16) * n_channels;
        uint64_t total = 0;
        for (int i = 0; i < n_columns; i++) {
            uint64_t pixel = 0;
            memcpy(&pixel, first + i * n_channels, size * sizeof *first);
            total += pixel;
        }
        memcpy(boxes + x * size, &total, size * sizeof *boxes);
    }
}

CARVE_INLINE void add_any_columns(uint16_t *boxes, const uint16_t *sums,
                                  const CarveDownscaleArgs *s, int n_channels, int size)
{
    /* The box widths of 720p, 1080p and 4K get unrolled loops, and so does that of the detectors at
     * 1080p. */
    const int n_columns = carve_downscale_columns(s);
    if (n_columns == 3)
        add_columns(boxes, sums, s, n_channels, size, 3);
    else if (n_columns == 4)
        add_columns(boxes, sums, s, n_channels, size, 4);
    else if (n_columns == 6)
        add_columns(boxes, sums, s, n_channels, size, 6);
    else if (n_columns == 12)
        add_columns(boxes, sums, s, n_channels, size, 12);
    else
        add_columns(boxes, sums, s, n_channels, size, n_columns);
}

static void downscale_loop(const CarveDownscaleArgs *s, int y, uint16_t *scratch)
{
    const int n = s->dst.width * s->dst.pixel_size;
    const uint16_t gain = (uint16_t)carve_downscale_gain(s);
    const int n_columns = carve_downscale_columns(s), n_sums = s->src.width * s->n_channels;
    /* Any power of 2 or 3 up to CARVE_DOWNSCALE_COLUMNS divides this. */
    const int smooth = 64 * 27;
    const bool merges = s->src.width == s->dst.width * n_columns && smooth % n_columns == 0;
    uint16_t *sums = scratch, *spare = scratch + n_sums + 1;
    const uint16_t *boxes = spare;
    uint8_t *restrict out = carve_row(s->dst, y);

    WITH_DEPTH(s->depth, add_rows(sums, s, y, depth));
    sums[n_sums] = 0;
    if (merges && s->n_channels == 1)
        boxes = merge_boxes(spare, sums, s->dst.width, 1, n_columns);
    else if (merges && s->n_channels == 2)
        boxes = merge_boxes(spare, sums, s->dst.width, 2, n_columns);
    else if (s->n_channels == 1)
        add_any_columns(spare, sums, s, 1, 1);
    else if (s->n_channels == 2)
        add_any_columns(spare, sums, s, 2, 2);
    else
        add_any_columns(spare, sums, s, s->n_channels, 4);
    for (int i = 0; i < n; i++)
        out[i] = carve_downscale_mean(boxes[i], gain);
}

static inline void init_loops(CarveDsp *dsp)
{
#define OP_ENTRY(name, edge) dsp->image.ops[CARVE_OP_##name] = name##_loop;
    CARVE_OPS(OP_ENTRY)
    dsp->image.ops[CARVE_OP_line_along] = line_along_blocks;
    dsp->image.ops[CARVE_OP_line_across] = line_across_blocks;
    dsp->image.downscale = downscale_loop;
}

#endif
