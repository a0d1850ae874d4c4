/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The pixel ops that come before and after a search for seams, in the general carver and, for
 * formats other than packed RGB, on the fast path. They make the working image and the source map,
 * take both through each pass, and remap the frame. For each pixel of the result, the source map
 * holds the column that it comes from, in 16.16 fixed point. */

#ifndef CARVE_OPS_REMAP_H
#define CARVE_OPS_REMAP_H

#include "carve/ops/pixel_cost.h"
#include "carve/ops/seam_pass.h"

/* Interpolates linearly from `a` to `b`. `part` runs from 0 to 256. */
CARVE_INLINE int carve_mix(int a, int b, int part)
{
    return (a * (256 - part) + b * part + 128) >> 8;
}

/* Returns where the middle of sample `i` of `length` lies among `n` samples, in 256ths of a sample.
 */
CARVE_INLINE int carve_locate(int i, int length, int n)
{
    return carve_clamp((int)((2 * (CarveWide)i + 1) * (n * 128) / length) - 128, 0, (n - 1) * 256);
}

/* Interpolates a plane of bytes bilinearly. `x` and `y` are in 256ths of a pixel. */
CARVE_INLINE int carve_interpolate(CarvePlane bytes, int x, int y)
{
    CARVE_GLOBAL const uint8_t *upper = carve_row(bytes, y >> 8),
                               *lower = carve_row(bytes, (y + 255) >> 8);
    const int left = x >> 8, right = (x + 255) >> 8;
    return carve_mix(carve_mix(upper[left], upper[right], x & 255),
                     carve_mix(lower[left], lower[right], x & 255), y & 255);
}

CARVE_INLINE void carve_set_colours(const CarveOpArgs *a, int x, int chroma_x, int y)
{
    uint32_t pixel = 0;

    CARVE_UNROLL
    for (int c = 0; c < 3; c++) {
        CARVE_GLOBAL const uint8_t *sample =
            carve_row(a->src[c], c ? y >> a->params.samples.log_y : y) +
            (c ? chroma_x : x) * a->src[c].pixel_size;
        pixel |= (uint32_t)carve_load_8_bits(sample, 0, a->params.samples.depth) << 8 * c;
    }
    carve_pixels(a->dst, y)[x] = pixel;
}

/* Makes a working image without a bias. Each of the three sources starts at the first sample of one
 * colour. Uses params.samples, whose subsampling applies to the last two. */
CARVE_OP(working_colours)
{
    carve_set_colours(a, x, x >> a->params.samples.log_x, y);
}

/* Sets the working image's bias. src[0] has that of the masks, and src[1], which may be of any
 * size, has that of the cues. */
CARVE_OP(working_bias)
{
    const CarvePlane cues = a->src[1];
    const int mask = carve_row(a->src[0], y)[x];
    const int cue = carve_interpolate(cues, carve_locate(x, a->dst.width, cues.width),
                                      carve_locate(y, a->dst.height, cues.height));
    const uint32_t bias =
        mask >= CARVE_BIAS_REMOVE ? mask : carve_min(mask + cue, CARVE_BIAS_REMOVE - 1);

    carve_pixels(a->dst, y)[x] = (carve_pixels(a->dst, y)[x] & CARVE_COLOUR_BITS) | bias << 24;
}

/* Protects every pixel of `dst`, which is a box of the working image. */
CARVE_OP(protect)
{
    carve_pixels(a->dst, y)[x] |= (uint32_t)CARVE_BIAS_PROTECT << 24;
}

/* Transposes a plane of 32-bit values. */
CARVE_OP(transpose)
{
    carve_pixels(a->dst, y)[x] = carve_pixels(a->src[0], x)[y];
}

/* Scales a plane of 32-bit values to the width of `dst`, by the nearest neighbour. */
CARVE_OP(stretch)
{
    carve_pixels(a->dst, y)[x] = carve_pixels(a->src[0], y)[x * a->src[0].width / a->dst.width];
}

/* Makes the source map in which every pixel comes from its own column. */
CARVE_OP(first_sources)
{
    carve_pixels(a->dst, y)[x] = (uint32_t)x << 16;
}

/* Makes the general DP's `columns` as they are before any seam. */
CARVE_OP(first_columns)
{
    carve_words(a->dst, y)[x] = (uint16_t)x;
}

/* Returns where column `x` after a pass lay before it, in half pixels. src[1] lists the columns of
 * src[0] that the pass has kept clear of seams. */
CARVE_INLINE int carve_source_before_pass(const CarveOpArgs *a, int x, int y)
{
    CARVE_GLOBAL const uint16_t *kept = carve_words(a->src[1], y);
    return a->dst.width == a->src[1].width ? 2 * kept[x]
                                           : carve_inserted_source(kept, a->src[1].width, x);
}

/* Takes the working image in src[0] through a pass. An inserted pixel has the bias of the one that
 * it doubles. */
CARVE_OP(next_working)
{
    const int at = carve_source_before_pass(a, x, y), last = a->src[0].width - 1;
    CARVE_GLOBAL const uint32_t *row = carve_pixels(a->src[0], y);
    const uint32_t own = row[carve_min(at / 2, last)];
    const uint32_t mean = carve_mean_pixel(own, row[carve_min((at + 1) / 2, last)]);

    carve_pixels(a->dst, y)[x] = (mean & CARVE_COLOUR_BITS) | (own & ~CARVE_COLOUR_BITS);
}

/* An inserted pixel comes from half way between its neighbours' sources, unless something was
 * removed there, which must not come back. */
CARVE_INLINE uint32_t carve_source_between(uint32_t left, uint32_t right)
{
    return left + (right - left <= CARVE_ONE ? (right - left) / 2 : 0);
}

/* Takes the source map in src[0] through a pass. */
CARVE_OP(next_sources)
{
    const int at = carve_source_before_pass(a, x, y), last = a->src[0].width - 1;
    CARVE_GLOBAL const uint32_t *row = carve_pixels(a->src[0], y);

    carve_pixels(a->dst, y)[x] =
        carve_source_between(row[carve_min(at / 2, last)], row[carve_min((at + 1) / 2, last)]);
}

/* Remaps the plane in src[0] by the source map in src[1], with linear interpolation. Uses
 * params.samples. */
CARVE_OP(remap)
{
    const CarveDepth depth = a->params.samples.depth;
    const CarvePlane src = a->src[0];
    const bool vertical = a->params.samples.vertical;
    const int luma_x = x << a->params.samples.log_x, luma_y = y << a->params.samples.log_y,
              n = src.pixel_size >> (depth.bytes - 1);
    const uint32_t source =
        vertical ? carve_pixels(a->src[1], luma_x)[luma_y] >> a->params.samples.log_y
                 : carve_pixels(a->src[1], luma_y)[luma_x] >> a->params.samples.log_x;
    const int at = (int)(source >> 16), part = (int)(source >> 8 & 255);
    CARVE_GLOBAL const uint8_t *first = vertical ? carve_row(src, at) + x * src.pixel_size
                                                 : carve_row(src, y) + at * src.pixel_size;

    if (!part && n == 4) {
        carve_copy_4_bytes(carve_row(a->dst, y) + 4 * x, first);
        return;
    }
    if (!part) {
        for (int c = 0; c < n; c++)
            carve_store_sample(carve_row(a->dst, y), x * n + c, depth,
                               carve_load_sample(first, c, depth));
        return;
    }

    const bool is_last = at == (vertical ? src.height : src.width) - 1;
    CARVE_GLOBAL const uint8_t *second = first + (is_last    ? 0
                                                  : vertical ? src.stride
                                                             : src.pixel_size);
    for (int c = 0; c < n; c++)
        carve_store_sample(carve_row(a->dst, y), x * n + c, depth,
                           carve_mix(carve_load_sample(first, c, depth),
                                     carve_load_sample(second, c, depth), part));
}

/* Samples the source map in src[0] to make a CarveMesh. Uses params.mesh. */
CARVE_OP(sources_to_mesh)
{
    const CarvePlane sources = a->src[0];
    CARVE_GLOBAL const uint32_t *row = carve_pixels(sources, carve_map_line(y, sources.height));
    carve_pixels(a->dst, y)[x] = x == CARVE_KNOTS ? (uint32_t)a->params.mesh.source_length << 16
                                                  : row[x * sources.width / CARVE_KNOTS];
}

#endif
