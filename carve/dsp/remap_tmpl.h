/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Faster loops for the two ops that exact mode's fast path runs on every sample of a frame. Each
 * calls the op itself, with the layout of the plane as constants. Only image_tmpl.h includes this.
 */

#ifndef CARVE_DSP_REMAP_TMPL_H
#define CARVE_DSP_REMAP_TMPL_H

enum {
    /* The source map of the Y axis is transposed, so this many rows share a cache line of it. */
    REMAP_TILE = CARVE_CACHE_LINE / sizeof(uint32_t),
};

/* For planes of one sample a pixel, and chroma of `n_chroma`. Pixels that share their chroma are
 * made together. */
CARVE_INLINE void colour_rows(CarveOpArgs a, CarveSpan rows, CarveDepth depth, int n_chroma,
                              int log_x)
{
    const int n_groups = a.dst.width >> log_x;

    a.params.samples.depth = depth;
    a.params.samples.log_x = log_x;
    a.src[0].pixel_size = depth.bytes;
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

static void working_colours_planar(const CarveOpArgs *a, CarveSpan rows)
{
    const CarveDepth any_depth = a->params.samples.depth;
    const bool is_planar = a->src[0].pixel_size == any_depth.bytes;
    const int n_chroma = a->src[1].pixel_size / any_depth.bytes, log_x = a->params.samples.log_x;

    if (is_planar && n_chroma == 1 && !log_x)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 1, 0));
    else if (is_planar && n_chroma == 1 && log_x == 1)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 1, 1));
    else if (is_planar && n_chroma == 2 && log_x == 1)
        WITH_DEPTH(any_depth, colour_rows(*a, rows, depth, 2, 1));
    else
        working_colours_loop(a, rows);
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

static void remap_planar(const CarveOpArgs *a, CarveSpan rows)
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
    else
        remap_loop(a, rows);
}

#endif
