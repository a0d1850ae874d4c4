/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for resampling, in AVX2. */

#include <immintrin.h>

#define N_LANES 8
#define V(name) _mm256_##name
typedef __m256i Vector;

#include "carve/dsp/x86/resample_blend.h"
#include "carve/dsp/x86/resample_tile.h"

CARVE_INLINE Vector look_up(const uint32_t *window, Vector index)
{
    return _mm256_permutevar8x32_epi32(load(window), index);
}

CARVE_INLINE Vector replace(Vector old, Vector fresh, Lanes where)
{
    return (Vector)_mm256_blendv_ps((__m256)fresh, (__m256)old, (__m256)where);
}

CARVE_INLINE Vector repeat(__m128i part)
{
    return _mm256_broadcastsi128_si256(part);
}

CARVE_INLINE Vector load_pixels(const uint8_t *pixels, int size)
{
    return size == 1   ? _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)pixels))
           : size == 2 ? _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)pixels))
                       : load(pixels);
}

CARVE_INLINE void store_pixels(uint8_t *pixels, Vector lanes, int size)
{
    if (size == 4) {
        store(pixels, lanes);
        return;
    }
    const Vector gathered =
        _mm256_shuffle_epi8(lanes, repeat(size == 1 ? _mm_set1_epi32(0x0c080400)
                                                    : _mm_set1_epi64x(0x0d0c090805040100)));
    const __m128i low = _mm256_castsi256_si128(gathered),
                  high = _mm256_extracti128_si256(gathered, 1);

    if (size == 1)
        _mm_storel_epi64((__m128i *)pixels, _mm_unpacklo_epi32(low, high));
    else
        _mm_storeu_si128((__m128i *)pixels, _mm_unpacklo_epi64(low, high));
}

CARVE_INLINE void transpose_parts(Vector *vectors, ptrdiff_t step)
{
    const Vector a = vectors[0], b = vectors[step];

    vectors[0] = _mm256_permute2x128_si256(a, b, 0x20);
    vectors[step] = _mm256_permute2x128_si256(a, b, 0x31);
}

void carve_resample_dsp_init_avx2(CarveResampleDsp *dsp)
{
    *dsp = (CarveResampleDsp){N_LANES, edges_loop, footprints_loop, filter_lanes, blend_rows_lanes};
}
