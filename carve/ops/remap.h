/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Guided carving's work on whole frames, around the search for seams. An origin is the place in the
 * source that a pixel comes from, in 16.16. */

#ifndef CARVE_OPS_REMAP_H
#define CARVE_OPS_REMAP_H

#include <string.h>

#include "carve/ops/pixel_cost.h"
#include "carve/ops/seam_pass.h"

/* Both ways, in 256ths. */
CARVE_INLINE int carve_mix(int a, int b, int part)
{
    return (a * (256 - part) + b * part + 128) >> 8;
}

/* Where the middle of sample `i` of `length` lies among `n` samples, in 256ths. Doubles are exact
 * here, and quicker than 64-bit integers. */
CARVE_INLINE int carve_locate(int i, int length, int n)
{
    return carve_clamp((int)((2.0 * i + 1) * (n * 128) / length) - 128, 0, (n - 1) * 256);
}

CARVE_INLINE int carve_interpolate(CarvePlane bytes, int x, int y)
{
    const uint8_t *upper = carve_row(bytes, y >> 8), *lower = carve_row(bytes, (y + 255) >> 8);
    const int left = x >> 8, right = (x + 255) >> 8;
    return carve_mix(carve_mix(upper[left], upper[right], x & 255),
                     carve_mix(lower[left], lower[right], x & 255), y & 255);
}

/* Each source starts at its component's first sample. `values` are a CarveDepth, and the
 * subsampling of the last two sources. */
CARVE_OP(working_colours)
{
    const CarveDepth depth = a->params.samples.depth;
    uint32_t pixel = 0;

    CARVE_UNROLL
    for (int c = 0; c < 3; c++) {
        const uint8_t *sample = carve_row(a->src[c], c ? y >> a->params.samples.log_y : y) +
                                (c ? x >> a->params.samples.log_x : x) * a->src[c].pixel_size;
        pixel |= (uint32_t)carve_load_8_bits(sample, 0, depth) << 8 * c;
    }
    carve_pixels(a->dst, y)[x] = pixel;
}

/* src[0] has the masks' marks, and src[1], of any size, those of the cues. */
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

CARVE_OP(protect)
{
    carve_pixels(a->dst, y)[x] |= (uint32_t)CARVE_BIAS_PROTECT << 24;
}

CARVE_OP(transpose)
{
    carve_pixels(a->dst, y)[x] = carve_pixels(a->src[0], x)[y];
}

CARVE_OP(stretch)
{
    carve_pixels(a->dst, y)[x] = carve_pixels(a->src[0], y)[x * a->src[0].width / a->dst.width];
}

CARVE_OP(first_sources)
{
    carve_pixels(a->dst, y)[x] = (uint32_t)x << 16;
}

CARVE_OP(first_columns)
{
    carve_words(a->dst, y)[x] = (uint16_t)x;
}

/* src[1] has the columns of src[0] that a round has left alone. In half pixels. */
CARVE_INLINE int carve_source_before_pass(const CarveOpArgs *a, int x, int y)
{
    const uint16_t *kept = carve_words(a->src[1], y);
    return a->dst.width == a->src[1].width ? 2 * kept[x]
                                           : carve_inserted_source(kept, a->src[1].width, x);
}

/* A new pixel has the mark of the one that it doubles. */
CARVE_OP(next_working)
{
    const int at = carve_source_before_pass(a, x, y);
    const uint32_t *row = carve_pixels(a->src[0], y), own = row[at / 2];
    const uint32_t mean = carve_mean_pixel(own, row[carve_min((at + 1) / 2, a->src[0].width - 1)]);

    carve_pixels(a->dst, y)[x] = (mean & CARVE_COLOUR_BITS) | (own & ~CARVE_COLOUR_BITS);
}

/* Where something was removed between two pixels, nothing may come from there. */
CARVE_OP(next_sources)
{
    const int at = carve_source_before_pass(a, x, y);
    const uint32_t *row = carve_pixels(a->src[0], y), own = row[at / 2];
    const uint32_t gap = row[carve_min((at + 1) / 2, a->src[0].width - 1)] - own;

    carve_pixels(a->dst, y)[x] = own + (gap <= CARVE_ONE ? gap / 2 : 0);
}

/* Takes a plane through the origins in src[1], whose rows are the frame's columns if values[5] is
 * set. The other `values` are as for guide_colours. */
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
    const int at = (int)(source >> 16),
              next = carve_min(at + 1, (vertical ? src.height : src.width) - 1);
    const uint8_t *first = vertical ? carve_row(src, at) + x * src.pixel_size
                                    : carve_row(src, y) + at * src.pixel_size;
    const uint8_t *second = first + (next - at) * (vertical ? src.stride : src.pixel_size);

    if (n == 4 && !(source & 0xff00)) {
        memcpy(carve_row(a->dst, y) + 4 * x, first, 4);
        return;
    }
    for (int c = 0; c < n; c++)
        carve_store_sample(carve_row(a->dst, y), x * n + c, depth,
                           carve_mix(carve_load_sample(first, c, depth),
                                     carve_load_sample(second, c, depth),
                                     (int)(source >> 8 & 255)));
}

/* From origins to CarveMesh. values[0] is the source's length. */
CARVE_OP(sources_to_mesh)
{
    const CarvePlane sources = a->src[0];
    const uint32_t *row = carve_pixels(sources, carve_map_line(y, sources.height));
    carve_pixels(a->dst, y)[x] = x == CARVE_KNOTS ? (uint32_t)a->params.mesh.source_length << 16
                                                  : row[x * sources.width / CARVE_KNOTS];
}

#endif
