/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for analysis that gain from AVX-512. */

#include <immintrin.h>

#include "carve/dsp/image_tmpl.h"

enum {
    N_GAPS = 4 * CARVE_EDGE_CONTRAST, /* that carve_flux() tells apart */
};

_Static_assert(N_GAPS * sizeof(int16_t) == 2 * sizeof(__m512i), "the fluxes fill two vectors");

CARVE_INLINE __m512i load_widened(const uint8_t *bytes, __mmask32 present)
{
    return _mm512_cvtepu8_epi16(_mm256_maskz_loadu_epi8(present, bytes));
}

/* Bytes that are not `present` give no flux. */
CARVE_INLINE __m512i flux_from(const uint8_t *from, __mmask32 present, __m512i own,
                               const __m512i fluxes[2])
{
    const __m512i gap = _mm512_maskz_sub_epi16(present, load_widened(from, present), own);
    const __m512i flux = _mm512_permutex2var_epi16(
        fluxes[0], _mm512_min_epi16(_mm512_abs_epi16(gap), _mm512_set1_epi16(N_GAPS - 1)),
        fluxes[1]);

    return _mm512_mask_sub_epi16(flux, _mm512_movepi16_mask(gap), _mm512_setzero_si512(), flux);
}

CARVE_INLINE __mmask32 first_lanes(int n)
{
    return _bzhi_u32(UINT32_MAX, carve_clamp(n, 0, 32));
}

static void diffuse_avx512(const CarveOpArgs *args, CarveSpan rows)
{
    const CarvePlane src = args->src[0], dst = args->dst;
    const int step = args->params.diffuse.pixel_size;
    int16_t table[N_GAPS];

    for (int gap = 0; gap < N_GAPS; gap++)
        table[gap] = carve_flux((uint8_t)gap, 0);

    const __m512i fluxes[] = {_mm512_loadu_si512(table), _mm512_loadu_si512(table + N_GAPS / 2)};
    for (int y = rows.begin; y < rows.end; y++) {
        const uint8_t *row = carve_row(src, y),
                      *above = carve_row(src, carve_nearest_row(src, y - 1)),
                      *below = carve_row(src, carve_nearest_row(src, y + 1));

        for (int x = 0; x < src.width; x += 32) {
            const __mmask32 inside = first_lanes(src.width - x);
            const __m512i own = load_widened(row + x, inside);
            const __m512i sum = _mm512_add_epi16(
                _mm512_add_epi16(
                    flux_from(row + x - step, inside & ~first_lanes(step - x), own, fluxes),
                    flux_from(row + x + step, first_lanes(src.width - step - x), own, fluxes)),
                _mm512_add_epi16(flux_from(above + x, inside, own, fluxes),
                                 flux_from(below + x, inside, own, fluxes)));
            const __m512i fifth = _mm512_mulhi_epi16(sum, _mm512_set1_epi16(CARVE_FIFTH));

            _mm512_mask_cvtepi16_storeu_epi8(
                carve_row(dst, y) + x, inside,
                _mm512_add_epi16(own, _mm512_mulhrs_epi16(fifth, _mm512_set1_epi16(1 << 9))));
        }
    }
}

void carve_image_dsp_init_avx512(CarveDsp *dsp)
{
    dsp->image.ops[CARVE_OP_diffuse] = diffuse_avx512;
    dsp->image.ops[CARVE_OP_gmm_update] = gmm_update_loop;
    dsp->image.ops[CARVE_OP_line_along] = line_along_blocks;
    dsp->image.ops[CARVE_OP_line_across] = line_across_blocks;
    dsp->image.downscale = downscale_loop;
}
