/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for analysis and resampling, in plain C. */

#include <stdlib.h>

#include "carve/base/plane_copy.h"
#include "carve/dsp/image_tmpl.h"

CARVE_INLINE int32_t dot(const int16_t *weights, const int16_t *samples, int n_taps)
{
    int32_t sum = 0;
    for (int run = 0; run < n_taps; run += CARVE_MIN_TAPS)
#pragma GCC unroll 1
        for (int tap = 0; tap < CARVE_MIN_TAPS; tap++)
            sum += weights[run + tap] * samples[run + tap];
    return sum;
}

static void filter_line_c(int16_t *out, const int16_t *line, const CarveTaps *taps, int n)
{
    for (int i = 0; i < n; i++) {
        const int32_t sum =
            dot(taps->filters + taps->first_weight[i], line + taps->first_tap[i], taps->n_taps[i]);
        out[i] = (int16_t)((sum + (1 << (CARVE_WEIGHT_BITS - 1))) >> CARVE_WEIGHT_BITS);
    }
}

static void filter_pixels_c(uint8_t *restrict out, const uint8_t *line, const CarveTaps *taps,
                            int n)
{
    for (int i = 0; i < n; i++, out += 4) {
        const int16_t *weights = taps->filters + taps->first_weight[i];
        const uint8_t *pixel = line + 4 * taps->first_tap[i];
        int32_t sums[4] = {0};

        for (int run = 0; run < taps->n_taps[i]; run += CARVE_MIN_TAPS)
            for (int tap = run; tap < run + CARVE_MIN_TAPS; tap++)
                for (int channel = 0; channel < 4; channel++)
                    sums[channel] += weights[tap] * pixel[4 * tap + channel];
        for (int channel = 0; channel < 4; channel++)
            out[channel] = (uint8_t)carve_round_sample(sums[channel], UINT8_MAX);
    }
}

static void sad_c(int *differences, const uint8_t *block, const uint8_t *const *others, int n,
                  ptrdiff_t stride)
{
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int y = 0; y < CARVE_BLOCK; y++)
#pragma GCC unroll 1
            for (int x = 0; x < CARVE_BLOCK; x++)
                sum += abs(block[y * stride + x] - others[i][y * stride + x]);
        differences[i] = sum;
    }
}

void carve_image_dsp_init(CarveDsp *dsp)
{
    init_loops(dsp);
    dsp->image.transpose = carve_transpose;
    dsp->resample.filter_line = filter_line_c;
    dsp->resample.filter_pixels = filter_pixels_c;
    dsp->image.sad = sad_c;
}
