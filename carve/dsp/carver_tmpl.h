/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Faster loops for the general carver's ops in ops/remap.h, which are written for one pixel at a
 * time. Each instruction set's file includes this, to have them compiled for itself. */

#ifndef CARVE_DSP_CARVER_TMPL_H
#define CARVE_DSP_CARVER_TMPL_H

#include "carve/dsp/dsp.h"
#include "carve/dsp/loops.h"

enum {
    /* The source map of the Y axis is transposed, so this many rows share a cache line of it. */
    REMAP_TILE = CARVE_CACHE_LINE / sizeof(uint32_t),
};

/* This and remap_rows() call the op itself, with the layout of the planes as constants. A pixel of
 * the first plane has `n_luma` samples, and one of the others `n_chroma`. Pixels that share their
 * chroma are made together. */
CARVE_INLINE void colour_rows(CarveOpArgs a, CarveSpan rows, CarveDepth depth, int n_luma,
                              int n_chroma, int log_x)
{
    const int n_groups = a.dst.width >> log_x;

    a.params.samples.depth = depth;
    a.params.samples.log_x = log_x;
    a.src[0].pixel_size = n_luma * depth.bytes;
    a.src[1].pixel_size = a.src[2].pixel_size = n_chroma * depth.bytes;
    for (int y = rows.begin; y < rows.end; y++) {
        INDEPENDENT
        for (int i = 0; i < n_groups; i++) {
            carve_set_colours(&a, i << log_x, i, y);
            if (log_x)
                carve_set_colours(&a, 2 * i + 1, i, y);
        }
        carve_op_working_colours(&a, a.dst.width - 1, y, true);
    }
}

static void working_colours_loop(const CarveOpArgs *a, CarveSpan rows)
{
    const CarveDepth any_depth = a->params.samples.depth;
    const int n_luma = a->src[0].pixel_size / any_depth.bytes,
              n_chroma = a->src[1].pixel_size / any_depth.bytes, log_x = a->params.samples.log_x;

    if (n_luma == 1 && n_chroma == 1 && !log_x)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 1, 1, 0));
    else if (n_luma == 1 && n_chroma == 1 && log_x == 1)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 1, 1, 1));
    else if (n_luma == 1 && n_chroma == 2 && log_x == 1)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 1, 2, 1));
    else if (n_luma == 4 && n_chroma == 4 && !log_x)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 4, 4, 0));
    else
        for (int y = rows.begin; y < rows.end; y++)
            for (int x = 0; x < a->dst.width; x++)
                carve_op_working_colours(a, x, y, false);
}

CARVE_INLINE void remap_rows(CarveOpArgs a, CarveSpan rows, CarveDepth depth, int n_channels,
                             int log_x, int log_y)
{
    a.params.samples.depth = depth;
    a.params.samples.log_x = log_x;
    a.params.samples.log_y = log_y;
    a.src[0].pixel_size = n_channels * depth.bytes;
    if (!a.params.samples.vertical) {
        for (int y = rows.begin; y < rows.end; y++)
            for (int x = 0; x < a.dst.width; x++)
                carve_op_remap(&a, x, y, false);
        return;
    }
    for (int top = rows.begin; top < rows.end; top += REMAP_TILE)
        for (int x = 0; x < a.dst.width; x++)
            for (int y = top; y < carve_min(top + REMAP_TILE, rows.end); y++)
                carve_op_remap(&a, x, y, false);
}

static void remap_loop(const CarveOpArgs *a, CarveSpan rows)
{
    const CarveDepth any_depth = a->params.samples.depth;
    const int n_channels = a->src[0].pixel_size / any_depth.bytes, log_x = a->params.samples.log_x,
              log_y = a->params.samples.log_y;

    if (n_channels == 1 && !log_x && !log_y)
        WITH_DEPTH(any_depth, remap_rows(*a, rows, depth, 1, 0, 0));
    else if (n_channels == 1 && log_x == 1)
        WITH_DEPTH(any_depth, remap_rows(*a, rows, depth, 1, 1, log_y));
    else if (n_channels == 2 && log_x == 1)
        WITH_DEPTH(any_depth, remap_rows(*a, rows, depth, 2, 1, log_y));
    else if (n_channels == 4 && !log_x && !log_y)
        WITH_DEPTH(any_depth, remap_rows(*a, rows, depth, 4, 0, 0));
    else
        remap_rows(*a, rows, any_depth, n_channels, log_x, log_y);
}

/* Sets `n` samples of row `y` of the cues, as it is stretched to `width`, from column `x` on. */
static void stretch_cues(uint8_t *restrict samples, CarvePlane cues, int y, int x, int n, int width)
{
    for (int i = 0; i < n; i++)
        samples[i] =
            (uint8_t)carve_interpolate(cues, carve_locate(x + i, width, cues.width), y << 8);
}

/* Many rows lie between the same two rows of the cues, which are stretched once for them all. */
static void working_bias_loop(const CarveOpArgs *args, CarveSpan rows)
{
    enum {
        RUN = 512 /* columns */
    };
    const CarvePlane dst = args->dst, cues = args->src[1];

    for (int x = 0; x < dst.width; x += RUN) {
        const int n = carve_min(RUN, dst.width - x);
        uint8_t upper[RUN], lower[RUN];

        for (int y = rows.begin, stretched = -1; y < rows.end; y++) {
            const int at = carve_locate(y, dst.height, cues.height);
            const uint8_t *mask = carve_row(args->src[0], y) + x;
            uint32_t *restrict pixels = carve_pixels(dst, y) + x;

            if (y == rows.begin || at >> 8 != stretched) {
                stretched = at >> 8;
                stretch_cues(upper, cues, stretched, x, n, dst.width);
                stretch_cues(lower, cues, carve_min(stretched + 1, cues.height - 1), x, n,
                             dst.width);
            }
            for (int i = 0; i < n; i++) {
                const int sum = mask[i] + carve_mix(upper[i], lower[i], at & 255);
                const uint32_t bias = carve_max(mask[i], carve_min(sum, CARVE_BIAS_REMOVE - 1));
                pixels[i] = (pixels[i] & CARVE_COLOUR_BITS) | bias << 24;
            }
        }
    }
}

/* Takes a row through a pass. Widening walks along the kept columns, where the op has to search
 * them. `between` gives the value that is inserted after `own`. */
CARVE_INLINE void pass_row(const CarveOpArgs *a, int y,
                           uint32_t (*between)(uint32_t own, uint32_t next))
{
    const uint32_t *row = carve_pixels(a->src[0], y);
    const uint16_t *kept = carve_words(a->src[1], y);
    const int n_kept = a->src[1].width, width = a->src[0].width;
    uint32_t *restrict to = carve_pixels(a->dst, y);

    if (a->dst.width == n_kept) {
#pragma GCC unroll 4
        for (int i = 0; i < n_kept; i++)
            to[i] = row[kept[i]];
        return;
    }
    for (int i = 0, x = 0;; i++, x++) {
        for (const int end = i < n_kept ? kept[i] : width; x < end; x++) {
            *to++ = row[x];
            *to++ = between(row[x], row[carve_min(x + 1, width - 1)]);
        }
        if (i == n_kept)
            return;
        *to++ = row[x];
    }
}

static inline uint32_t pixel_between(uint32_t own, uint32_t next)
{
    return (carve_mean_pixel(own, next) & CARVE_COLOUR_BITS) | (own & ~CARVE_COLOUR_BITS);
}

static void next_working_loop(const CarveOpArgs *args, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        pass_row(args, y, pixel_between);
}

static void next_sources_loop(const CarveOpArgs *args, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        pass_row(args, y, carve_source_between);
}

static void init_carver_loops(CarveDsp *dsp)
{
    dsp->image.ops[CARVE_OP_working_colours] = working_colours_loop;
    dsp->image.ops[CARVE_OP_working_bias] = working_bias_loop;
    dsp->image.ops[CARVE_OP_next_working] = next_working_loop;
    dsp->image.ops[CARVE_OP_next_sources] = next_sources_loop;
    dsp->image.ops[CARVE_OP_remap] = remap_loop;
}

#endif
