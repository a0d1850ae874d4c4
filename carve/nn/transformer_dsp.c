/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/nn/transformer_dsp.h"

#include "carve/nn/transformer_tmpl.h"

enum {
    COLUMNS = 8, /* that share each load of a code */
};

/* Copies COLUMNS columns from `x` on. Compilers know dot products of 16-bit arrays. */
static void unpack_columns(int16_t columns[COLUMNS][CARVE_MAX_DEPTH], const CarveMatrix *matrix,
                           int x)
{
    const int8_t *quads = carve_panel(matrix, x - x % CARVE_PANEL) + x % CARVE_PANEL * CARVE_QUAD;

    for (int k = 0; k < matrix->depth; k += CARVE_QUAD, quads += CARVE_PANEL * CARVE_QUAD)
        for (int column = 0; column < COLUMNS; column++)
            for (int i = 0; i < CARVE_QUAD; i++)
                columns[column][k + i] = (int16_t)quads[column * CARVE_QUAD + i];
}

static void multiply(float *out, ptrdiff_t stride, CarveTokens tokens, int n_rows,
                     const CarveMatrix *matrix)
{
    int16_t columns[COLUMNS][CARVE_MAX_DEPTH], row[CARVE_MAX_DEPTH];
    const int depth = matrix->depth;

    for (int x = 0; x < matrix->width; x += COLUMNS) {
        unpack_columns(columns, matrix, x);
        for (int y = 0; y < n_rows; y++) {
            int32_t sums[COLUMNS] = {0};
            for (int k = 0; k < depth; k++)
                row[k] = tokens.codes[y * depth + k];
            for (int k = 0; k < depth; k++) {
                CARVE_UNROLL
                for (int i = 0; i < COLUMNS; i++)
                    sums[i] += row[k] * columns[i][k];
            }
            for (int i = 0; i < COLUMNS; i++)
                out[y * stride + x + i] =
                    carve_dequantise(sums[i], tokens.levels[y], matrix, x + i);
        }
    }
}

void carve_transformer_dsp_init(CarveTransformerDsp *dsp, CarveSimd simd)
{
    dsp->multiply = multiply;
    init_float_kernels(dsp);
#ifdef __x86_64__
    if (simd >= CARVE_SIMD_AVX2)
        carve_transformer_dsp_init_avx2(dsp);
    if (simd >= CARVE_SIMD_AVX512)
        carve_transformer_dsp_init_avx512(dsp);
#else
    (void)simd;
#endif
}
