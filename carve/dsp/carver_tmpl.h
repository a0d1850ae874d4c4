/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Faster loops for the general carver's ops in ops/remap.h, which are written for one pixel at a
 * time. Each instruction set's file includes this, to have them compiled for itself. */

#ifndef CARVE_DSP_CARVER_TMPL_H
#define CARVE_DSP_CARVER_TMPL_H

#include "carve/dsp/dsp.h"

static const CarveDepth eight_bits = {1, 0, 8, UINT8_MAX};

/* The callers of these two first overwrite some arguments with constants of the same value, so that
 * the compiler can fold them. */
CARVE_INLINE void working_colours_rows(const CarveOpArgs *a, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++) {
        for (int x = 0; x < a->dst.width; x++)
            carve_op_working_colours(a, x, y, false);
    }
}

CARVE_INLINE void remap_rows(const CarveOpArgs *a, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = 0; x < a->dst.width; x++)
            carve_op_remap(a, x, y, false);
}

static void working_colours_loop(const CarveOpArgs *args, CarveSpan rows)
{
    CarveOpArgs a = *args;
    bool is_packed = a.params.samples.depth.bytes == 1 && !a.params.samples.log_x;

    for (int c = 0; c < 3; c++)
        is_packed &= a.src[c].pixel_size == 4;
    if (is_packed) {
        a.params.samples.depth = eight_bits;
        a.params.samples.log_x = 0;
        a.src[0].pixel_size = a.src[1].pixel_size = a.src[2].pixel_size = 4;
        working_colours_rows(&a, rows);
    } else {
        working_colours_rows(&a, rows);
    }
}

CARVE_INLINE void remap_8_bits(CarveOpArgs a, CarveSpan rows, int pixel_size, bool vertical)
{
    a.params.samples.depth = eight_bits;
    a.params.samples.vertical = vertical;
    a.src[0].pixel_size = pixel_size;
    if (pixel_size == 4)
        a.params.samples.log_x = a.params.samples.log_y = 0;
    remap_rows(&a, rows);
}

static void remap_loop(const CarveOpArgs *args, CarveSpan rows)
{
    const CarveOpArgs a = *args;
    const int size = a.params.samples.depth.bytes == 1 ? a.src[0].pixel_size : 0;
    const bool vertical = a.params.samples.vertical,
               is_packed = size == 4 && !a.params.samples.log_x && !a.params.samples.log_y;

    if (is_packed && vertical)
        remap_8_bits(a, rows, 4, true);
    else if (is_packed)
        remap_8_bits(a, rows, 4, false);
    else if (size == 1 && vertical)
        remap_8_bits(a, rows, 1, true);
    else if (size == 1)
        remap_8_bits(a, rows, 1, false);
    else
        remap_rows(&a, rows);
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

static inline uint32_t source_between(uint32_t own, uint32_t next)
{
    return own + (next - own <= CARVE_ONE ? (next - own) / 2 : 0);
}

static void next_working_loop(const CarveOpArgs *args, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        pass_row(args, y, pixel_between);
}

static void next_sources_loop(const CarveOpArgs *args, CarveSpan rows)
{
    for (int y = rows.begin; y < rows.end; y++)
        pass_row(args, y, source_between);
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
