/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for resampling, in AVX-512. */

#include <immintrin.h>

#define N_LANES 16
#define V(name) _mm512_##name
typedef __m512i Vector;

#include "carve/dsp/x86/resample_blend.h"
#include "carve/dsp/x86/resample_tile.h"

CARVE_INLINE Vector look_up(const uint32_t *window, Vector index)
{
    return _mm512_permutexvar_epi32(index, load(window));
}

CARVE_INLINE Vector replace(Vector old, Vector fresh, Lanes where)
{
    return _mm512_mask_mov_epi32(old, _mm512_cmpge_epi32_mask((Vector)where, (Vector){0}), fresh);
}

CARVE_INLINE Vector repeat(__m128i part)
{
    return _mm512_broadcast_i32x4(part);
}

CARVE_INLINE Vector load_pixels(const uint8_t *pixels, int size)
{
    return size == 1   ? _mm512_cvtepu8_epi32(_mm_loadu_si128((const __m128i *)pixels))
           : size == 2 ? _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)pixels))
                       : load(pixels);
}

CARVE_INLINE void store_pixels(uint8_t *pixels, Vector lanes, int size)
{
    if (size == 1)
        _mm_storeu_si128((__m128i *)pixels, _mm512_cvtepi32_epi8(lanes));
    else if (size == 2)
        _mm256_storeu_si256((__m256i *)pixels, _mm512_cvtepi32_epi16(lanes));
    else
        store(pixels, lanes);
}

CARVE_INLINE void transpose_parts(Vector *vectors, ptrdiff_t step)
{
    const Vector a = _mm512_shuffle_i32x4(vectors[0], vectors[step], 0x88),
                 b = _mm512_shuffle_i32x4(vectors[0], vectors[step], 0xdd),
                 c = _mm512_shuffle_i32x4(vectors[2 * step], vectors[3 * step], 0x88),
                 d = _mm512_shuffle_i32x4(vectors[2 * step], vectors[3 * step], 0xdd);

    vectors[0] = _mm512_shuffle_i32x4(a, c, 0x88);
    vectors[step] = _mm512_shuffle_i32x4(b, d, 0x88);
    vectors[2 * step] = _mm512_shuffle_i32x4(a, c, 0xdd);
    vectors[3 * step] = _mm512_shuffle_i32x4(b, d, 0xdd);
}

void carve_resample_dsp_init_avx512(CarveResampleDsp *dsp)
{
    *dsp = (CarveResampleDsp){N_LANES, edges_loop, footprints_loop, filter_lanes, blend_rows_lanes};
}
