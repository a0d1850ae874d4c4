/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The inner loops of a transformer, as a table of function pointers. Products of matrices are exact
 * in integers. The rest is in floats, with each operation rounded on its own and in a fixed order,
 * so that all instruction sets give the same bytes. No float is cast to an integer, so none can
 * cause undefined behaviour.
 */

#ifndef CARVE_NN_TRANSFORMER_DSP_H
#define CARVE_NN_TRANSFORMER_DSP_H

#include "carve/base/common.h"

enum {
    CARVE_PANEL = 32,       /* columns of a matrix that are stored together */
    CARVE_QUAD = 4,         /* weights of a column that are stored together */
    CARVE_ROW_GROUP = 5,    /* rows that are multiplied together */
    CARVE_MAX_DEPTH = 1536, /* so a sum of products is below 2^26 */
    CARVE_MAX_CODE = 255,
    CARVE_PEAK_WEIGHT = 127,
};

/* In a quantised row, a code stands for low + step * code. */
typedef struct CarveLevels {
    float low, step;
} CarveLevels;

/* The left side of a product: a quantised row for each token. */
typedef struct CarveTokens {
    uint8_t *codes; /* without gaps between the rows */
    CarveLevels *levels;
} CarveTokens;

/* The right side of a product. Weights 2 i and 2 i + 1 of a column add up to at most 128 either
 * way, so that their products with two codes add up within 16 bits. That takes a third of a bit of
 * precision, and lets AVX2 multiply bytes exactly. Other weights only give wrong results. */
typedef struct CarveMatrix {
    int8_t *weights; /* [width / CARVE_PANEL][depth / CARVE_QUAD][CARVE_PANEL][CARVE_QUAD] */
    /* For each column: what a weight of 1 stands for, what all its weights add up to in those
     * terms, and what is added to its results. */
    float *scale, *total, *bias;
    int depth, width; /* multiples of CARVE_QUAD and of CARVE_PANEL */
} CarveMatrix;

/* The length `n` of a row is a multiple of CARVE_PANEL. Strides count floats. */
typedef struct CarveTransformerDsp {
    /* Multiplies tokens by a matrix, and adds its bias. `n_rows` is a multiple of
     * CARVE_ROW_GROUP. */
    void (*multiply)(float *out, ptrdiff_t stride, CarveTokens tokens, int n_rows,
                     const CarveMatrix *matrix);

    /* Spreads the codes evenly from the least value to the greatest. */
    CarveLevels (*quantise)(uint8_t *codes, const float *values, int n);

    /* Quantises values into a matrix whose depth and width are set. Leaves its bias alone. */
    void (*pack)(const CarveMatrix *matrix, const float *values, ptrdiff_t stride);

    /* Adds `change` to `state`, and sets `out` to the layer norm of the sum. */
    void (*add_and_normalise)(float *out, float *state, const float *change, const float *gain,
                              const float *bias, int n);

    /* Applies GELU in place, to within 0.0002. */
    void (*gelu)(float *values, int n);

    /* Quantises the softmax of scores that are logarithms to base 2. */
    CarveLevels (*softmax)(uint8_t *codes, const float *scores, int n);
} CarveTransformerDsp;

/* `simd` is a level that the CPU has. */
void carve_transformer_dsp_init(CarveTransformerDsp *dsp, CarveSimd simd);

/* The steps of carve_transformer_dsp_init(). */
void carve_transformer_dsp_init_avx2(CarveTransformerDsp *dsp);
void carve_transformer_dsp_init_avx512(CarveTransformerDsp *dsp);

/* The weights of the panel that starts at column `x`. */
CARVE_INLINE int8_t *carve_panel(const CarveMatrix *matrix, int x)
{
    return matrix->weights + x * matrix->depth;
}

/* Turns a sum of codes times weights into the result for column `x`. */
CARVE_INLINE float carve_dequantise(int32_t sum, CarveLevels levels, const CarveMatrix *matrix,
                                    int x)
{
    return (float)sum * levels.step * matrix->scale[x] +
           (levels.low * matrix->total[x] + matrix->bias[x]);
}

#endif
