/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <immintrin.h>

#include "carve/nn/transformer_tmpl.h"

enum {
    LANES = 8,
    VECTORS = 2,                         /* across a tile, whose sums take 10 of the 16 registers */
    QUAD_ROW = CARVE_PANEL * CARVE_QUAD, /* bytes */
};

/* Makes CARVE_ROW_GROUP rows of the columns from `x` on, whose weights start at `quads`. */
CARVE_INLINE void multiply_tile(float *out, ptrdiff_t stride, const uint8_t *codes,
                                const CarveLevels *levels, const CarveMatrix *matrix,
                                const int8_t *quads, int x)
{
    const ptrdiff_t depth = matrix->depth;
    const __m256i ones = _mm256_set1_epi16(1);
    __m256i sums[CARVE_ROW_GROUP][VECTORS] = {0};

    for (ptrdiff_t k = 0; k < depth; k += CARVE_QUAD, quads += QUAD_ROW) {
        CARVE_UNROLL
        for (int y = 0; y < CARVE_ROW_GROUP; y++) {
            const __m256i quad = _mm256_broadcastd_epi32(_mm_loadu_si32(codes + y * depth + k));
            CARVE_UNROLL
            for (int i = 0; i < VECTORS; i++) {
                /* A CarveMatrix is made so that this does not saturate. */
                const __m256i pairs =
                    _mm256_maddubs_epi16(quad, _mm256_loadu_si256((const __m256i *)quads + i));
                sums[y][i] = _mm256_add_epi32(sums[y][i], _mm256_madd_epi16(pairs, ones));
                /* Without this, GCC copies each sum to another register in every round. */
                __asm__("" : "+x"(sums[y][i]));
            }
        }
    }
    CARVE_UNROLL
    for (int i = 0; i < VECTORS; i++, x += LANES) {
        const __m256 scale = _mm256_loadu_ps(matrix->scale + x),
                     total = _mm256_loadu_ps(matrix->total + x),
                     bias = _mm256_loadu_ps(matrix->bias + x);
        CARVE_UNROLL
        for (int y = 0; y < CARVE_ROW_GROUP; y++)
            _mm256_storeu_ps(out + y * stride + x,
                             _mm256_cvtepi32_ps(sums[y][i]) * levels[y].step * scale +
                                 (levels[y].low * total + bias));
    }
}

static void multiply_avx2(float *out, ptrdiff_t stride, CarveTokens tokens, int n_rows,
                          const CarveMatrix *matrix)
{
    for (int x = 0; x < matrix->width; x += CARVE_PANEL)
        for (int y = 0; y < n_rows; y += CARVE_ROW_GROUP)
            for (int i = 0; i < CARVE_PANEL; i += VECTORS * LANES)
                multiply_tile(out + y * stride, stride, tokens.codes + y * matrix->depth,
                              tokens.levels + y, matrix, carve_panel(matrix, x) + i * CARVE_QUAD,
                              x + i);
}

void carve_transformer_dsp_init_avx2(CarveTransformerDsp *dsp)
{
    dsp->multiply = multiply_avx2;
    init_float_kernels(dsp);
}
