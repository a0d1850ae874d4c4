/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that compilers vectorise well. Each instruction set's file includes this, to have
 * them compiled for itself. */

#ifndef CARVE_DSP_IMAGE_TMPL_H
#define CARVE_DSP_IMAGE_TMPL_H

#include <string.h>

#include "carve/dsp/dsp.h"
#include "carve/ops/general_dp.h"

/* Put this before a loop whose iterations do not depend on each other. */
#ifdef __clang__
#define INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define INDEPENDENT _Pragma("GCC ivdep")
#endif

/* Runs `statement` with a `depth` whose `bytes` is a constant, so that it vectorises. */
#define WITH_DEPTH(any_depth, statement)                                                           \
    do {                                                                                           \
        if ((any_depth).bytes == 1) {                                                              \
            const CarveDepth depth = {1, 0, 8, 255};                                               \
            statement;                                                                             \
        } else {                                                                                   \
            const CarveDepth depth = {2, (any_depth).shift, (any_depth).bits, (any_depth).max};    \
            statement;                                                                             \
        }                                                                                          \
    } while (0)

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

static int footprints_loop(const CarveFootprints *footprints, const int32_t *before,
                           const int32_t *after, int n)
{
    const CarveFootprints r = *footprints;
    int max_taps = 0;

    INDEPENDENT
    for (int i = 0; i < n; i++) {
        const CarveFootprint footprint =
            carve_footprint(before[i], before[i + 1], after[i], after[i + 1]);
        r.first[i] = footprint.first;
        r.slope[i] = footprint.slope;
        r.filter[i] = footprint.filter;
        r.n_taps[i] = footprint.n_taps;
        max_taps = carve_max(max_taps, footprint.n_taps);
    }
    return max_taps;
}

static void set_taps_loop(const CarveTaps *taps, const CarveFootprints *footprints, int blend,
                          int n)
{
    const CarveFootprints r = *footprints;
    int32_t *restrict first_tap = taps->first_tap, *restrict first_weight = taps->first_weight;

    INDEPENDENT
    for (int i = 0; i < n; i++) {
        const int32_t centre = r.first[i] + r.slope[i] * blend;
        first_tap[i] = carve_first_tap(centre, r.n_taps[i]);
        first_weight[i] = carve_first_weight(centre, r.filter[i], r.n_taps[i]);
    }
}

CARVE_INLINE void unpack(int16_t *restrict first, int16_t *restrict second, const uint8_t *row,
                         int n, CarveDepth depth)
{
    for (int i = 0; i < n && !second; i++)
        first[i] = (int16_t)carve_load_sample(row, i, depth);
    for (int i = 0; i < n && second; i++) {
        first[i] = (int16_t)carve_load_sample(row, 2 * i, depth);
        second[i] = (int16_t)carve_load_sample(row, 2 * i + 1, depth);
    }
}

static void unpack_loop(int16_t *const lines[2], const uint8_t *row, int n, CarveDepth any_depth)
{
    WITH_DEPTH(any_depth, unpack(lines[0], lines[1], row, n, depth));
}

CARVE_INLINE int clip(int16_t value, CarveDepth depth)
{
    const int16_t positive = (int16_t)(value < 0 ? 0 : value), max = (int16_t)depth.max;
    return positive < max ? positive : max;
}

CARVE_INLINE void pack(uint8_t *restrict row, const int16_t *first, const int16_t *second, int n,
                       CarveDepth depth)
{
    for (int i = 0; i < n && !second; i++)
        carve_store_sample(row, i, depth, clip(first[i], depth));
    for (int i = 0; i < n && second; i++) {
        carve_store_sample(row, 2 * i, depth, clip(first[i], depth));
        carve_store_sample(row, 2 * i + 1, depth, clip(second[i], depth));
    }
}

static void pack_loop(uint8_t *row, int16_t *const lines[2], int n, CarveDepth any_depth)
{
    WITH_DEPTH(any_depth, pack(row, lines[0], lines[1], n, depth));
}

CARVE_INLINE void blend_rows(uint8_t *restrict out, const uint8_t *const *rows,
                             const int16_t *weights, int n_taps, int n, CarveDepth depth)
{
    enum {
        RUN = 512 /* samples that are summed at a time, in a buffer that stays in the cache */
    };
    int32_t sums[RUN];

    for (int x = 0; x < n; x += RUN) {
        const int length = carve_min(RUN, n - x);
        memset(sums, 0, length * sizeof *sums);
        for (int tap = 0; tap < n_taps; tap += 2) {
            const uint8_t *upper = rows[tap] + x * depth.bytes,
                          *lower = rows[tap + 1] + x * depth.bytes;
            const int16_t a = weights[tap], b = weights[tap + 1];
            for (int i = 0; i < length && (a || b); i++)
                sums[i] += a * (int16_t)carve_load_sample(upper, i, depth) +
                           b * (int16_t)carve_load_sample(lower, i, depth);
        }
        for (int i = 0; i < length; i++)
            carve_store_sample(out, x + i, depth, carve_round_sample(sums[i], depth.max));
    }
}

static void blend_rows_loop(uint8_t *out, const uint8_t *const *rows, const int16_t *weights,
                            int n_taps, int n, CarveDepth any_depth)
{
    WITH_DEPTH(any_depth, blend_rows(out, rows, weights, n_taps, n, depth));
}

static void init_loops(CarveDsp *dsp)
{
#define OP_ENTRY(name, edge) dsp->image.ops[CARVE_OP_##name] = name##_loop;
    CARVE_OPS(OP_ENTRY)
    dsp->seam.accumulate_row = accumulate_row_loop;
    dsp->image.downscale = downscale_loop;
    dsp->resample.footprints = footprints_loop;
    dsp->resample.set_taps = set_taps_loop;
    dsp->resample.unpack = unpack_loop;
    dsp->resample.pack = pack_loop;
    dsp->resample.blend_rows = blend_rows_loop;
}

#endif
