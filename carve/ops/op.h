/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * A pixel op sets pixel (x, y) of `dst`, from up to four other planes. It is written once, in
 * integers, and every back end compiles that same source, so all of them give the same bytes.
 *
 * `near_edge` is false where it is known that every column which the op reads lies inside the
 * plane. The op can then leave out its clamping, which lets compilers vectorise it.
 */

#ifndef CARVE_OPS_OP_H
#define CARVE_OPS_OP_H

#include "carve/base/sample.h"

enum {
    CARVE_OP_TAPS = 20, /* the most taps of a filter in CarveOpParams */
};

/* What an op needs besides its planes. Each op's comment names its member. */
typedef union CarveOpParams {
    struct {
        int channels[3]; /* the bytes of a pixel that hold R, G and B */
    } rgb;
    struct {
        int pixel_size; /* bytes between horizontal neighbours */
    } diffuse;
    struct {
        int weight_rate; /* how far the mixing weights move, in 65536ths */
        int match_rate;  /* how far the mean and variance of a match move, in 256ths */
    } gmm;
    struct {
        int angle; /* the index of the filter's direction */
        struct {
            int16_t offset, weight; /* in samples, and in 65536ths */
        } taps[CARVE_OP_TAPS];
    } line;
    struct {
        CarveDepth depth;
        int log_x, log_y;   /* of the chroma subsampling */
        CarveFlag vertical; /* the rows of the source map are the frame's columns */
    } samples;
    struct {
        CarveFlag is_luma_first; /* in each pair of bytes */
    } interleave;
    struct {
        int source_length; /* pixels */
    } mesh;
    struct {
        uint32_t pixel; /* its bytes, from the lowest up */
    } fill;
    struct {
        CarveDepth depth;
        int n_channels;
        int blacks[4]; /* each channel's value in black, in 16 bits */
        int gains[4];  /* how much of its distance from that it keeps, in 256ths */
        int left, top; /* where `dst` lies in the output's plane */
        int step;      /* cells for each pixel of the output, along the axis that is enlarged */
    } blur;
} CarveOpParams;

/* On a GPU these lie in constant memory, as all arguments of a kernel do. */
typedef struct CarveOpArgs {
    CarvePlane dst, src[CARVE_MAX_PLANES];
    CarveOpParams params;
} CarveOpArgs;

#define CARVE_OP(name)                                                                             \
    CARVE_INLINE void carve_op_##name(const CarveOpArgs *a, int x, int y,                          \
                                      __attribute__((unused)) bool near_edge)

/* Returns a row of a plane of aligned 32-bit values. */
CARVE_INLINE CARVE_GLOBAL uint32_t *carve_pixels(CarvePlane plane, int y)
{
    return (CARVE_GLOBAL uint32_t *)carve_row(plane, y);
}

/* Returns a row of a plane of aligned 16-bit values. */
CARVE_INLINE CARVE_GLOBAL uint16_t *carve_words(CarvePlane plane, int y)
{
    return (CARVE_GLOBAL uint16_t *)carve_row(plane, y);
}

CARVE_INLINE int carve_channel(uint32_t pixel, int channel)
{
    return (int)(pixel >> 8 * channel & 0xff);
}

/* Outside a plane, its border repeats. */
CARVE_INLINE int carve_nearest_row(CarvePlane plane, int y)
{
    return carve_clamp(y, 0, plane.height - 1);
}

CARVE_INLINE int carve_nearest_column(CarvePlane plane, int x, bool near_edge)
{
    return near_edge ? carve_clamp(x, 0, plane.width - 1) : x;
}

#endif
