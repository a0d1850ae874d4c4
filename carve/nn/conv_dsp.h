/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The inner loops of a convolutional network. Each makes one row of `width` pixels, whose channels
 * are interleaved floats. The number of channels is a multiple of CARVE_CONV_GROUP, and rows and
 * weights are aligned to that many floats.
 *
 * Weights begin with a bias for each output channel, followed by as many factors for each tap.
 *
 * A short float has CARVE_SHORT_BITS significant bits, one more than a half float. The product of
 * two is exact, unless it leaves the range of floats, so a CPU that fuses multiply and add gets the
 * same sum as one that does not, only sooner. ReLU rounds its results to short floats, and the
 * factors of stem() and pointwise() must be short too.
 */

#ifndef CARVE_NN_CONV_DSP_H
#define CARVE_NN_CONV_DSP_H

#include "carve/base/common.h"

enum {
    CARVE_SHORT_BITS = 12, /* half of a float's */
    CARVE_CONV_GROUP = 16, /* floats in the widest vector */
    CARVE_CONV_SIDE = 3,   /* of a filter that has more than one tap */
    CARVE_CONV_TAPS = CARVE_CONV_SIDE * CARVE_CONV_SIDE,

    CARVE_STEM_COLOURS = 3,
    CARVE_STEM_PIXEL = 4, /* values in a pixel of the picture: the colours, and one unused */
    CARVE_STEM_TAPS = CARVE_CONV_TAPS * CARVE_STEM_COLOURS,
    CARVE_STEM_CHANNELS = CARVE_CONV_GROUP,
};

typedef struct CarveConvDsp {
    /* Converts `n` bytes to floats. Neither needs to be aligned. */
    void (*widen)(float *out, const uint8_t *in, int n);

    /* A 3x3 convolution of stride 2, and ReLU. The rows are widened pixels of the picture, and are
     * read from one pixel before their start. Taps are ordered by row, column and colour. */
    void (*stem)(float *out, float *const rows[CARVE_CONV_SIDE], const float *weights, int width);

    /* A 1x1 convolution, with a tap for each of `n_in` channels of short floats. */
    void (*pointwise)(float *out, const float *in, const float *weights, int width, int n_in,
                      int n_out);

    /* A 3x3 convolution of each channel by itself. The rows are read one pixel beyond each end.
     * Taps are ordered by row and column. */
    void (*depthwise)(float *out, float *const rows[CARVE_CONV_SIDE], const float *weights,
                      int width, int n_channels, bool relu);

    /* The maximum of each 2x2 pixels of two rows. */
    void (*pool)(float *out, const float *upper, const float *lower, int width, int n_channels);

    /* Adds each pixel of a row of half the width to two pixels of `row`, and applies ReLU. */
    void (*add_upsampled)(float *row, const float *coarse, int width, int n_channels);
} CarveConvDsp;

extern const CarveConvDsp carve_conv_dsp_c, carve_conv_dsp_avx2, carve_conv_dsp_avx512;

#endif
