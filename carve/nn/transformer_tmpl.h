/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels that compilers vectorise well. Each instruction set compiles its own copy. */

#ifndef CARVE_NN_TRANSFORMER_TMPL_H
#define CARVE_NN_TRANSFORMER_TMPL_H

#include <string.h>

#include "carve/nn/float_bits.h"
#include "carve/nn/transformer_dsp.h"

/* DINOv2 adds this to the variance in a layer norm. */
static const float norm_epsilon = 1e-6f;
/* Values that span less than this are quantised as if they spanned this much. */
static const float min_range = 1e-12f;

static CarveLevels quantise(uint8_t *restrict codes, const float *restrict values, int n)
{
    int32_t least = INT32_MAX, most = INT32_MIN;

    for (int i = 0; i < n; i++) {
        const int32_t rank = carve_ordered(carve_float_bits(values[i]));
        least = carve_min(least, rank);
        most = carve_max(most, rank);
    }

    const float low = carve_bits_float(carve_ordered(least)),
                range = carve_maxf(carve_bits_float(carve_ordered(most)) - low, min_range),
                gain = CARVE_MAX_CODE / range;
    for (int i = 0; i < n; i++)
        codes[i] = carve_round_to_byte((values[i] - low) * gain);
    return (CarveLevels){low, range / CARVE_MAX_CODE};
}

/* Sets the scales of a panel, so that no weight and no sum of a pair exceeds CARVE_PEAK_WEIGHT.
 * Rounding then adds at most 1 to such a sum. */
CARVE_INLINE void choose_scales(float *restrict scale, const float *restrict values,
                                ptrdiff_t stride, int depth)
{
    for (int x = 0; x < CARVE_PANEL; x++)
        scale[x] = min_range;
    for (int y = 0; y < depth; y += 2, values += 2 * stride)
        for (int x = 0; x < CARVE_PANEL; x++) {
            const float a = values[x], b = values[stride + x];
            scale[x] =
                carve_maxf(carve_maxf(carve_maxf(fabsf(a), fabsf(b)), fabsf(a + b)), scale[x]);
        }
    for (int x = 0; x < CARVE_PANEL; x++)
        scale[x] /= CARVE_PEAK_WEIGHT;
}

CARVE_INLINE void pack_panel(int8_t *restrict weights, float *restrict total,
                             const float *restrict scale, const float *restrict values,
                             ptrdiff_t stride, int depth)
{
    float gain[CARVE_PANEL];

    for (int x = 0; x < CARVE_PANEL; x++) {
        gain[x] = 1 / scale[x];
        total[x] = 0;
    }
    for (int y = 0; y < depth; y += CARVE_QUAD) {
        uint32_t quads[CARVE_PANEL]; /* little-endian, like the model files */
        for (int x = 0; x < CARVE_PANEL; x++) {
            uint32_t quad = 0;
            CARVE_UNROLL
            for (int i = 0; i < CARVE_QUAD; i++) {
                const float weight = values[(y + i) * stride + x] * gain[x];
                quad |= carve_round_to_byte(weight) << 8 * i;
                total[x] += weight + CARVE_ROUNDER - CARVE_ROUNDER;
            }
            quads[x] = quad;
        }
        memcpy(weights + y * CARVE_PANEL, quads, sizeof quads);
    }
    for (int x = 0; x < CARVE_PANEL; x++)
        total[x] *= scale[x];
}

static void pack(const CarveMatrix *matrix, const float *values, ptrdiff_t stride)
{
    for (int x = 0; x < matrix->width; x += CARVE_PANEL) {
        choose_scales(matrix->scale + x, values + x, stride, matrix->depth);
        pack_panel(carve_panel(matrix, x), matrix->total + x, matrix->scale + x, values + x, stride,
                   matrix->depth);
    }
}

/* Adds up CARVE_PANEL partial sums as a tree, whatever the width of the CPU's vectors. */
CARVE_INLINE float sum_lanes(float *sums)
{
    CARVE_UNROLL
    for (int half = CARVE_PANEL / 2; half > 0; half /= 2)
        for (int lane = 0; lane < half; lane++)
            sums[lane] += sums[half + lane];
    return sums[0];
}

static void add_and_normalise(float *restrict out, float *restrict state,
                              const float *restrict change, const float *restrict gain,
                              const float *restrict bias, int n)
{
    float sums[CARVE_PANEL] = {0}, squares[CARVE_PANEL] = {0};

    for (int i = 0; i < n; i++)
        state[i] += change[i];
    for (const float *at = state; at < state + n; at += CARVE_PANEL)
        for (int lane = 0; lane < CARVE_PANEL; lane++)
            sums[lane] += at[lane];

    const float mean = sum_lanes(sums) / (float)n;
    for (const float *at = state; at < state + n; at += CARVE_PANEL)
        for (int lane = 0; lane < CARVE_PANEL; lane++)
            squares[lane] += carve_square(at[lane] - mean);

    const float scale = 1 / sqrtf(sum_lanes(squares) / (float)n + norm_epsilon);
    for (int i = 0; i < n; i++)
        out[i] = (state[i] - mean) * scale * gain[i] + bias[i];
}

/* GELU(x) is max(x, 0) - |x| Q(|x|), where Q is the tail of the normal distribution. */
static void gelu(float *values, int n)
{
    /* A minimax polynomial for the fourth root of Q, up to where Q no longer matters. */
    const float c0 = 0.83980817f, c1 = -0.15958333f, c2 = -0.067722569f, c3 = 0.01957075f,
                c4 = -0.001107537f, reach = 4.5f;

    for (int i = 0; i < n; i++) {
        const float positive = carve_bits_float(carve_max(carve_float_bits(values[i]), 0)),
                    t = carve_magnitude(values[i], reach),
                    root = (((c4 * t + c3) * t + c2) * t + c1) * t + c0;
        values[i] = positive - t * carve_square(carve_square(root));
    }
}

static CarveLevels softmax(uint8_t *restrict codes, const float *restrict scores, int n)
{
    int32_t most = INT32_MIN;
    uint32_t sum = 0;

    for (int i = 0; i < n; i++)
        most = carve_max(most, carve_ordered(carve_float_bits(scores[i])));

    const float best = carve_bits_float(carve_ordered(most));
    for (int i = 0; i < n; i++) {
        const uint32_t code = carve_round_to_byte(CARVE_MAX_CODE * carve_decay(best - scores[i]));
        codes[i] = code;
        sum += code;
    }
    return (CarveLevels){0, 1 / (float)sum};
}

static void init_float_kernels(CarveTransformerDsp *dsp)
{
    dsp->quantise = quantise;
    dsp->pack = pack;
    dsp->add_and_normalise = add_and_normalise;
    dsp->gelu = gelu;
    dsp->softmax = softmax;
}

#endif
