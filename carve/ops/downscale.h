/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Scales a frame to its thumbnail with a box filter that reads only some of the rows. It is defined
 * in integers for every back end. */

#ifndef CARVE_OPS_DOWNSCALE_H
#define CARVE_OPS_DOWNSCALE_H

#include "carve/base/sample.h"

enum {
    CARVE_MAX_THUMBNAIL_SIDE = 640,    /* pixels */
    CARVE_MAX_DOWNSCALED_WIDTH = 1024, /* pixels of any result */
    CARVE_DOWNSCALE_ROWS = 3,          /* how many source rows are read for a pixel of the result */
    CARVE_DOWNSCALE_COLUMNS = 64, /* the most columns that are read, so that the sum fits 16 bits */
};

/* Scales a plane of a frame to a plane of any size, which has the same channels in 8 bits. Three
 * channels are padded to four bytes. */
typedef struct CarveDownscaleArgs {
    CarvePlane src, dst;
    int n_channels;
    CarveDepth depth;
} CarveDownscaleArgs;

/* Returns source row number `i` of those that are read for row `y` of the result. */
CARVE_INLINE int carve_downscale_row(const CarveDownscaleArgs *s, int y, int i)
{
    const int n_rows = s->src.height / s->dst.height;
    return y * s->src.height / s->dst.height + (2 * i + 1) * n_rows / (2 * CARVE_DOWNSCALE_ROWS);
}

CARVE_INLINE int carve_downscale_columns(const CarveDownscaleArgs *s)
{
    return carve_clamp(s->src.width / s->dst.width, 1, CARVE_DOWNSCALE_COLUMNS);
}

/* Returns the source columns for each column of the result, in 16.16 fixed point. */
CARVE_INLINE int carve_downscale_step(const CarveDownscaleArgs *s)
{
    return s->src.width * CARVE_ONE / s->dst.width;
}

/* Returns one over the number of samples in a box, in 16.16 fixed point. */
CARVE_INLINE int carve_downscale_gain(const CarveDownscaleArgs *s)
{
    return CARVE_ONE / (CARVE_DOWNSCALE_ROWS * carve_downscale_columns(s));
}

CARVE_INLINE uint8_t carve_downscale_mean(int sum, int gain)
{
    return (uint8_t)((sum + 1) * gain >> 16);
}

CARVE_INLINE void carve_downscale_pixel(const CarveDownscaleArgs *s, int x, int y)
{
    const int first = x * carve_downscale_step(s) >> 16;

    for (int channel = 0; channel < s->n_channels; channel++) {
        int sum = 0;
        for (int i = 0; i < CARVE_DOWNSCALE_ROWS; i++)
            for (int at = first; at < first + carve_downscale_columns(s); at++)
                sum += carve_load_8_bits(carve_row(s->src, carve_downscale_row(s, y, i)),
                                         at * s->n_channels + channel, s->depth);
        carve_row(s->dst, y)[x * s->dst.pixel_size + channel] =
            carve_downscale_mean(sum, carve_downscale_gain(s));
    }
}

#endif
