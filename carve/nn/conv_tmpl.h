/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The kernels of conv_dsp.h. Each instruction set's file defines LANES, the floats in its vectors,
 * CONV_DSP, the name of its table, and MULTIPLY_ADD, and then includes this.
 *
 * A lane is an output channel. It starts from its bias and adds its taps in order, so the results
 * do not depend on LANES. MULTIPLY_ADD is given only short floats, so they do not depend on whether
 * it fuses either.
 */

#ifndef CARVE_NN_CONV_TMPL_H
#define CARVE_NN_CONV_TMPL_H

#include <float.h>

#include "carve/nn/conv_dsp.h"

typedef float Vector __attribute__((vector_size(LANES * sizeof(float)), may_alias));
typedef uint32_t Mask __attribute__((vector_size(sizeof(Vector))));

enum {
    /* The most sums that a block keeps in registers. The other half of them holds its inputs. */
    MAX_SUMS = LANES == CARVE_CONV_GROUP ? 16 : 8,
};

/* A block is a few vectors of channels, for each of a few pixels. The squarer it is, the fewer
 * loads it takes for each product. */
typedef struct Shape {
    int n_pixels, n_vectors;
} Shape;

/* The first suits any number of channels, and the second a multiple of its own. */
#if LANES == 16
static const Shape narrow_block = {8, 1}, wide_block = {8, 2};
#else
static const Shape narrow_block = {4, 2}, wide_block = {4, 2};
#endif

CARVE_INLINE Vector load(const float *from)
{
    return *(const Vector *)from;
}

/* ReLU, which here also turns NaN into 0, and rounds the bits to those of a short float. */
CARVE_INLINE Vector rectify(Vector value)
{
    const uint32_t last_place = 1u << (FLT_MANT_DIG - CARVE_SHORT_BITS);
    return (Vector)(((Mask)value + last_place / 2) & -last_place & (Mask)(value > 0));
}

CARVE_INLINE void start_block(Vector *sums, Shape shape, const float *biases)
{
    CARVE_UNROLL
    for (int i = 0; i < MAX_SUMS; i++)
        sums[i] = load(biases + i % shape.n_vectors * LANES);
}

/* The inputs of neighbouring pixels are `step` floats apart. */
CARVE_INLINE void add_tap(Vector *sums, Shape shape, const float *in, ptrdiff_t step,
                          const float *factors)
{
    CARVE_UNROLL
    for (int i = 0; i < MAX_SUMS; i++)
        if (i < shape.n_pixels * shape.n_vectors)
            sums[i] = MULTIPLY_ADD(in[i / shape.n_vectors * step],
                                   load(factors + i % shape.n_vectors * LANES), sums[i]);
}

CARVE_INLINE void store_block(float *out, ptrdiff_t n_channels, const Vector *sums, Shape shape,
                              bool relu)
{
    CARVE_UNROLL
    for (int i = 0; i < MAX_SUMS; i++)
        if (i < shape.n_pixels * shape.n_vectors)
            ((Vector *)(out + i / shape.n_vectors * n_channels))[i % shape.n_vectors] =
                relu ? rectify(sums[i]) : sums[i];
}

static void widen(float *restrict out, const uint8_t *restrict in, int n)
{
    for (int i = 0; i < n; i++)
        out[i] = in[i];
}

/* The width is half of a picture's, and so holds a whole number of blocks. */
static void stem(float *out, float *const rows[CARVE_CONV_SIDE], const float *weights, int width)
{
    const ptrdiff_t step = 2 * CARVE_STEM_PIXEL;
    const Shape shape = narrow_block;

    for (ptrdiff_t x = 0; x < width; x += shape.n_pixels)
        for (int channel = 0; channel < CARVE_STEM_CHANNELS; channel += shape.n_vectors * LANES) {
            const float *factors = weights + channel;
            Vector sums[MAX_SUMS];

            start_block(sums, shape, factors);
            for (int row = 0; row < CARVE_CONV_SIDE; row++) {
                const float *in = rows[row] + x * step - CARVE_STEM_PIXEL;
                for (int column = 0; column < CARVE_CONV_SIDE; column++, in += CARVE_STEM_PIXEL)
                    for (int colour = 0; colour < CARVE_STEM_COLOURS; colour++)
                        add_tap(sums, shape, in + colour, step, factors += CARVE_STEM_CHANNELS);
            }
            store_block(out + x * CARVE_STEM_CHANNELS + channel, CARVE_STEM_CHANNELS, sums, shape,
                        true);
        }
}

CARVE_INLINE void mix_pixels(float *out, const float *in, const float *weights, Shape shape,
                             ptrdiff_t n_in, ptrdiff_t n_out)
{
    for (int channel = 0; channel < n_out; channel += shape.n_vectors * LANES) {
        const float *factors = weights + channel;
        Vector sums[MAX_SUMS];

        start_block(sums, shape, factors);
        for (ptrdiff_t tap = 0; tap < n_in; tap++)
            add_tap(sums, shape, in + tap, n_in, factors += n_out);
        store_block(out + channel, n_out, sums, shape, false);
    }
}

CARVE_INLINE void mix_row(float *out, const float *in, const float *weights, int width, Shape shape,
                          int n_in, int n_out)
{
    ptrdiff_t x = 0;

    for (; x + shape.n_pixels <= width; x += shape.n_pixels)
        mix_pixels(out + x * n_out, in + x * n_in, weights, shape, n_in, n_out);
    for (; x < width; x++)
        mix_pixels(out + x * n_out, in + x * n_in, weights, (Shape){1, shape.n_vectors}, n_in,
                   n_out);
}

static void pointwise(float *out, const float *in, const float *weights, int width, int n_in,
                      int n_out)
{
    if (n_out % (wide_block.n_vectors * LANES) == 0)
        mix_row(out, in, weights, width, wide_block, n_in, n_out);
    else
        mix_row(out, in, weights, width, narrow_block, n_in, n_out);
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
    const Mask first = (Mask)(a > b);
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

static void add_upsampled(float *row, const float *coarse, int width, int n_channels)
{
    for (ptrdiff_t x = 0; x < width; x++)
        for (int channel = 0; channel < n_channels; channel += LANES) {
            Vector *sum = (Vector *)(row + x * n_channels + channel);
            *sum = rectify(*sum + load(coarse + x / 2 * n_channels + channel));
        }
}

const CarveConvDsp CONV_DSP = {widen, stem, pointwise, depthwise, pool, add_upsampled};

#endif
