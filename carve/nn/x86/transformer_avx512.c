/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <immintrin.h>

#include "carve/nn/transformer_tmpl.h"

#define VNNI __attribute__((target("avx512vnni")))

enum {
    LANES = 16,
    VECTORS = CARVE_PANEL / LANES,
    TALL = 2 * CARVE_ROW_GROUP,          /* rows of a tile whose sums take 20 of the 32 registers */
    QUAD_ROW = CARVE_PANEL * CARVE_QUAD, /* bytes */
    /* The weights are too many for the caches. Each tile fetches this part of the next panel. */
    PREFETCH_PARTS = 8,
};

/* Makes `n_rows` rows of the panel that starts at column `x`. The loops count to TALL, since clang
 * unrolls them before it knows `n_rows`. */
VNNI CARVE_INLINE void multiply_tile(float *out, ptrdiff_t stride, const uint8_t *codes,
                                     const CarveLevels *levels, int n_rows,
                                     const CarveMatrix *matrix, int x, uintptr_t prefetch)
{
    const ptrdiff_t depth = matrix->depth;
    const int8_t *quads = carve_panel(matrix, x);
    __m512i sums[TALL][VECTORS] = {0};

    for (ptrdiff_t k = 0; k < depth; k += CARVE_QUAD, quads += QUAD_ROW) {
        _mm_prefetch((const char *)(prefetch + k * (CARVE_PANEL / PREFETCH_PARTS)), _MM_HINT_T1);
        CARVE_UNROLL
        for (int y = 0; y < TALL; y++) {
            if (y >= n_rows)
                continue;
            const __m512i quad = _mm512_broadcastd_epi32(_mm_loadu_si32(codes + y * depth + k));
            CARVE_UNROLL
            for (int i = 0; i < VECTORS; i++) {
                sums[y][i] = _mm512_dpbusd_epi32(sums[y][i], quad,
                                                 _mm512_loadu_si512((const __m512i *)quads + i));
                /* Without this, GCC copies each sum to another register in every round. */
                __asm__("" : "+v"(sums[y][i]));
            }
        }
    }
    CARVE_UNROLL
    for (int i = 0; i < VECTORS; i++, x += LANES) {
        const __m512 scale = _mm512_loadu_ps(matrix->scale + x),
                     total = _mm512_loadu_ps(matrix->total + x),
                     bias = _mm512_loadu_ps(matrix->bias + x);
        CARVE_UNROLL
        for (int y = 0; y < TALL; y++)
            if (y < n_rows)
                _mm512_storeu_ps(out + y * stride + x,
                                 _mm512_cvtepi32_ps(sums[y][i]) * levels[y].step * scale +
                                     (levels[y].low * total + bias));
    }
}

VNNI static void multiply_vnni(float *out, ptrdiff_t stride, CarveTokens tokens, int n_rows,
                               const CarveMatrix *matrix)
{
    const int depth = matrix->depth;

    for (int x = 0; x < matrix->width; x += CARVE_PANEL) {
        /* This may lie beyond the matrix, so it is not a pointer. */
        uintptr_t prefetch = (uintptr_t)carve_panel(matrix, x + CARVE_PANEL);
        for (int y = 0; y < n_rows; y += TALL, prefetch += depth * CARVE_PANEL / PREFETCH_PARTS) {
            const uint8_t *codes = tokens.codes + y * depth;
            if (y + TALL <= n_rows)
                multiply_tile(out + y * stride, stride, codes, tokens.levels + y, TALL, matrix, x,
                              prefetch);
            else
                multiply_tile(out + y * stride, stride, codes, tokens.levels + y, CARVE_ROW_GROUP,
                              matrix, x, prefetch);
        }
    }
}

void carve_transformer_dsp_init_avx512(CarveTransformerDsp *dsp)
{
    if (__builtin_cpu_supports("avx512vnni"))
        dsp->multiply = multiply_vnni;
    init_float_kernels(dsp);
}
