/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that compilers vectorise well. Each instruction set's file includes this, to have
 * them compiled for itself. */

#ifndef CARVE_DSP_IMAGE_TMPL_H
#define CARVE_DSP_IMAGE_TMPL_H

#include <string.h>

#include "carve/dsp/dsp.h"
#include "carve/dsp/loops.h"
#include "carve/ops/general_dp.h"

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

static void accumulate_row_loop(int32_t *restrict costs, const int32_t *above,
                                const uint32_t *pixel_costs, int n, int reward)
{
    for (int x = 0; x < n; x++)
        costs[x] = carve_general_step(&(uint8_t){0}, above + x, pixel_costs[x], reward);
}

CARVE_INLINE void add_rows(uint16_t *restrict sums, const CarveDownscaleArgs *s, int y,
                           CarveDepth depth)
{
    const uint8_t *rows[CARVE_DOWNSCALE_ROWS];
    const int n = s->src.width * s->n_channels;

    for (int i = 0; i < CARVE_DOWNSCALE_ROWS; i++)
        rows[i] = carve_row(s->src, carve_downscale_row(s, y, i));
    for (int x = 0; x < n; x++) {
        int sum = 0;
        for (int i = 0; i < CARVE_DOWNSCALE_ROWS; i++)
            sum += carve_load_8_bits(rows[i], x, depth);
        sums[x] = (uint16_t)sum;
    }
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
    uint16_t *boxes = scratch, *sums = scratch + n;
    uint8_t *restrict out = carve_row(s->dst, y);

    WITH_DEPTH(s->depth, add_rows(sums, s, y, depth));
    sums[s->src.width * s->n_channels] = 0;
    if (s->n_channels == 1)
        add_any_columns(boxes, sums, s, 1, 1);
    else if (s->n_channels == 2)
        add_any_columns(boxes, sums, s, 2, 2);
    else
        add_any_columns(boxes, sums, s, s->n_channels, 4);
    for (int i = 0; i < n; i++)
        out[i] = carve_downscale_mean(boxes[i], gain);
}

static void init_loops(CarveDsp *dsp)
{
#define OP_ENTRY(name, edge) dsp->image.ops[CARVE_OP_##name] = name##_loop;
    CARVE_OPS(OP_ENTRY)
    dsp->seam.accumulate_row = accumulate_row_loop;
    dsp->image.downscale = downscale_loop;
}

#endif
