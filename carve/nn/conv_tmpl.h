/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The kernels of conv_dsp.h. Each instruction set's file defines LANES, the floats in its vectors,
 * and CONV_DSP, the name of its table, and then includes this.
 *
 * A lane is an output channel. It starts from its bias and adds its taps in order, rounding after
 * each product and each sum, so the results do not depend on LANES.
 */

#ifndef CARVE_NN_CONV_TMPL_H
#define CARVE_NN_CONV_TMPL_H

#include "carve/nn/conv_dsp.h"

typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), may_alias));
typedef int32_t Mask __attribute__((vector_size(sizeof(Vector))));

enum {
    /* Sums in flight: enough to hide the latency of an addition, and half of AVX2's registers. */
    N_SUMS = 8,
    /* They are this many vectors of channels, for each of a few pixels. */
    BLOCK_VECTORS = LANES == CARVE_CONV_GROUP ? 1 : 2,
    BLOCK_PIXELS = N_SUMS / BLOCK_VECTORS,
};

CARVE_INLINE Vector load(const float *from)
{
    return *(const Vector *)from;
}

/* ReLU, which here also turns NaN into 0. */
CARVE_INLINE Vector rectify(Vector value)
{
    return (Vector)((Mask)value & (value > 0));
}

CARVE_INLINE void start_block(Vector *sums, const float *biases)
{
    CARVE_UNROLL
    for (int i = 0; i < N_SUMS; i++)
        sums[i] = load(biases + i % BLOCK_VECTORS * LANES);
}

/* The inputs of neighbouring pixels are `step` floats apart. */
CARVE_INLINE void add_tap(Vector *sums, const float *in, ptrdiff_t step, const float *factors,
                          int n_pixels)
{
    CARVE_UNROLL
    for (int i = 0; i < N_SUMS; i++)
        if (i / BLOCK_VECTORS < n_pixels)
            sums[i] += in[i / BLOCK_VECTORS * step] * load(factors + i % BLOCK_VECTORS * LANES);
}

CARVE_INLINE void store_block(float *out, const Vector *sums, ptrdiff_t n_channels, int n_pixels,
                              bool relu)
{
    CARVE_UNROLL
    for (int i = 0; i < N_SUMS; i++)
        if (i / BLOCK_VECTORS < n_pixels)
            ((Vector *)(out + i / BLOCK_VECTORS * n_channels))[i % BLOCK_VECTORS] =
                relu ? rectify(sums[i]) : sums[i];
}

static void widen(float *restrict out, const uint8_t *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i];
}

/* The width is half of a picture's, and so a multiple of BLOCK_PIXELS. */
static void stem(float *out, float *const rows[CARVE_CONV_SIDE], const float *weights, int width)
{
    const ptrdiff_t step = 2 * CARVE_STEM_PIXEL;

    for (ptrdiff_t x = 0; x < width; x += BLOCK_PIXELS)
        for (int channel = 0; channel < CARVE_STEM_CHANNELS; channel += BLOCK_VECTORS * LANES) {
            const float *factors = weights + channel;
            Vector sums[N_SUMS];

            start_block(sums, factors);
            for (int tap = 0; tap < CARVE_CONV_TAPS; tap++) {
                const float *in = rows[tap / CARVE_CONV_SIDE] + x * step +
                                  (tap % CARVE_CONV_SIDE - 1) * CARVE_STEM_PIXEL;
                for (int colour = 0; colour < CARVE_STEM_COLOURS; colour++)
                    add_tap(sums, in + colour, step, factors += CARVE_STEM_CHANNELS, BLOCK_PIXELS);
            }
            store_block(out + x * CARVE_STEM_CHANNELS + channel, sums, CARVE_STEM_CHANNELS,
                        BLOCK_PIXELS, true);
        }
}

CARVE_INLINE void mix_pixels(float *out, const float *in, const float *weights, int n_pixels,
                             ptrdiff_t n_in, ptrdiff_t n_out)
{
    for (int channel = 0; channel < n_out; channel += BLOCK_VECTORS * LANES) {
        const float *factors = weights + channel;
        Vector sums[N_SUMS];

        start_block(sums, factors);
        for (ptrdiff_t tap = 0; tap < n_in; tap++)
            add_tap(sums, in + tap, n_in, factors += n_out, n_pixels);
        store_block(out + channel, sums, n_out, n_pixels, false);
    }
}

static void pointwise(float *out, const float *in, const float *weights, int width, int n_in,
                      int n_out)
{
    ptrdiff_t x = 0;

    for (; x + BLOCK_PIXELS <= width; x += BLOCK_PIXELS)
        mix_pixels(out + x * n_out, in + x * n_in, weights, BLOCK_PIXELS, n_in, n_out);
    for (; x < width; x++)
        mix_pixels(out + x * n_out, in + x * n_in, weights, 1, n_in, n_out);
}

static void depthwise(float *out, float *const rows[CARVE_CONV_SIDE], const float *weights,
                      int width, int n_channels, bool relu)
{
    const float *const in[CARVE_CONV_SIDE] = {rows[0], rows[1], rows[2]};
    const ptrdiff_t step = n_channels;

    for (int channel = 0; channel < n_channels; channel += LANES) {
        const Vector bias = load(weights + channel);
        Vector factors[CARVE_CONV_TAPS];

        CARVE_UNROLL
        for (int tap = 0; tap < CARVE_CONV_TAPS; tap++)
            factors[tap] = load(weights + (1 + tap) * step + channel);
        for (ptrdiff_t at = channel; at < width * step; at += step) {
            Vector sum = bias;
            CARVE_UNROLL
            for (int tap = 0; tap < CARVE_CONV_TAPS; tap++)
                sum += factors[tap] *
                       load(in[tap / CARVE_CONV_SIDE] + at + (tap % CARVE_CONV_SIDE - 1) * step);
            *(Vector *)(out + at) = relu ? rectify(sum) : sum;
        }
    }
}

CARVE_INLINE Vector larger(Vector a, Vector b)
{
    const Mask first = a > b;
    return (Vector)(((Mask)a & first) | ((Mask)b & ~first));
}

static void pool(float *out, const float *upper, const float *lower, int width, int n_channels)
{
    for (ptrdiff_t x = 0; x < width; x++)
        for (int channel = 0; channel < n_channels; channel += LANES) {
            const ptrdiff_t left = 2 * x * n_channels + channel, right = left + n_channels;
            *(Vector *)(out + x * n_channels + channel) =
                larger(larger(load(upper + left), load(upper + right)),
                       larger(load(lower + left), load(lower + right)));
        }
}

const CarveConvDsp CONV_DSP = {widen, stem, pointwise, depthwise, pool};

#endif
