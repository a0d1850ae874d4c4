/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for analysis, in AVX2. */

#include <immintrin.h>

#include "carve/base/plane_copy.h"
#include "carve/dsp/image_tmpl.h"

CARVE_INLINE __m256i load_four_rows(const uint8_t *row, ptrdiff_t stride)
{
    __m256i rows[4];
    for (int y = 0; y < 4; y++)
        rows[y] = _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)(row + y * stride)));
    return _mm256_blend_epi32(_mm256_blend_epi32(rows[0], rows[1], 0x0c),
                              _mm256_blend_epi32(rows[2], rows[3], 0xc0), 0xf0);
}

static void sad_avx2(int *differences, const uint8_t *block, const uint8_t *const *others, int n,
                     ptrdiff_t stride)
{
    const __m256i upper = load_four_rows(block, stride),
                  lower = load_four_rows(block + 4 * stride, stride);

    for (int i = 0; i < n; i++) {
        const __m256i four = _mm256_add_epi32(
            _mm256_sad_epu8(upper, load_four_rows(others[i], stride)),
            _mm256_sad_epu8(lower, load_four_rows(others[i] + 4 * stride, stride)));
        const __m128i two =
            _mm_add_epi32(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
        differences[i] = _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_unpackhi_epi64(two, two)));
    }
}

/* Transposes two squares of 4x4 pixels, one below the other, by two perfect shuffles. */
CARVE_INLINE void transpose_squares(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                                    ptrdiff_t from_stride)
{
    __m256i rows[4], next[4];

    CARVE_UNROLL
    for (int i = 0; i < 4; i++)
        rows[i] = _mm256_loadu2_m128i((const __m128i *)(from + (4 + i) * from_stride),
                                      (const __m128i *)(from + i * from_stride));
    CARVE_UNROLL
    for (int round = 0; round < 2; round++) {
        CARVE_UNROLL
        for (int i = 0; i < 4; i++)
            next[i] = i % 2 ? _mm256_unpackhi_epi32(rows[i / 2], rows[i / 2 + 2])
                            : _mm256_unpacklo_epi32(rows[i / 2], rows[i / 2 + 2]);
        memcpy(rows, next, sizeof rows);
    }
    CARVE_UNROLL
    for (int i = 0; i < 4; i++)
        _mm256_storeu_si256((__m256i *)(to + i * to_stride), rows[i]);
}

/* In each direction, the last square overlaps the one before it. */
static void transpose_avx2(CarvePlane dst, CarvePlane src, CarveSpan rows)
{
    if (dst.pixel_size != 4 || src.pixel_size != 4 || dst.width < 8 || rows.end - rows.begin < 4) {
        carve_transpose(dst, src, rows);
        return;
    }
    for (int top = rows.begin; top < rows.end; top += 16)
        for (int left = 0; left < dst.width; left += 8)
            for (int row = top; row < carve_min(top + 16, rows.end); row += 4) {
                const int x = carve_min(left, dst.width - 8), y = carve_min(row, rows.end - 4);
                transpose_squares(carve_row(dst, y) + x * 4, dst.stride, carve_row(src, x) + y * 4,
                                  src.stride);
            }
}

CARVE_INLINE __m256i load_widened(const uint8_t *bytes)
{
    return _mm256_cvtepu8_epi16(_mm_loadu_si128((const __m128i *)bytes));
}

CARVE_INLINE __m256i flux_from(const uint8_t *from, __m256i own)
{
    const __m256i gap = _mm256_sub_epi16(load_widened(from), own);
    const __m256i d =
        _mm256_min_epi16(_mm256_abs_epi16(gap), _mm256_set1_epi16(4 * CARVE_EDGE_CONTRAST - 1));
    __m256i stop =
        ~_mm256_mullo_epi16(_mm256_mullo_epi16(d, d), _mm256_set1_epi16(CARVE_STOP_GAIN));

    for (int i = 0; i < 4; i++)
        stop = _mm256_mulhi_epu16(stop, stop);
    return _mm256_sign_epi16(_mm256_mulhi_epu16(_mm256_slli_epi16(d, 6), stop), gap);
}

static void diffuse_avx2(const CarveOpArgs *args, CarveSpan rows)
{
    const CarvePlane src = args->src[0];
    const int step = args->params.diffuse.pixel_size, last = src.width - step - 16;

    if (last < step) {
        diffuse_loop(args, rows);
        return;
    }
    for (int y = rows.begin; y < rows.end; y++) {
        const uint8_t *row = carve_row(src, y),
                      *above = carve_row(src, carve_nearest_row(src, y - 1)),
                      *below = carve_row(src, carve_nearest_row(src, y + 1));
        uint8_t *out = carve_row(args->dst, y);

        for (int at = step; at < last + 16; at += 16) {
            const int x = carve_min(at, last);
            const __m256i own = load_widened(row + x);
            const __m256i sum = _mm256_add_epi16(
                _mm256_add_epi16(flux_from(row + x - step, own), flux_from(row + x + step, own)),
                _mm256_add_epi16(flux_from(above + x, own), flux_from(below + x, own)));
            const __m256i fifth = _mm256_mulhi_epi16(sum, _mm256_set1_epi16(CARVE_FIFTH));
            const __m256i result =
                _mm256_add_epi16(own, _mm256_mulhrs_epi16(fifth, _mm256_set1_epi16(1 << 9)));
            _mm_storeu_si128((__m128i *)(out + x),
                             _mm_packus_epi16(_mm256_castsi256_si128(result),
                                              _mm256_extracti128_si256(result, 1)));
        }
        for (int i = 0; i < step; i++) {
            carve_op_diffuse(args, i, y, true);
            carve_op_diffuse(args, src.width - 1 - i, y, true);
        }
    }
}

CARVE_INLINE __m256i weigh_words(const uint16_t *words, uint16_t weight)
{
    return _mm256_mulhi_epu16(_mm256_loadu_si256((const __m256i *)words),
                              _mm256_set1_epi16((int16_t)weight));
}

/* As carve_heighten_sample(), which compilers widen to 32 bits. The last 16 samples overlap those
 * before them. */
CARVE_INLINE void heighten_row(const CarveOpArgs *a, int y, CarveDepth depth)
{
    const CarveBlurRow row = carve_blur_row(a, y, depth.bits);
    const __m256i lanes =
        _mm256_mullo_epi16(_mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15),
                           _mm256_set1_epi16((int16_t)CARVE_DITHER_X));
    const int last = a->dst.width - 16;
    uint8_t *out = carve_row(a->dst, y);

    for (int at = 0; at < last + 16; at += 16) {
        const ptrdiff_t x = carve_min(at, last);
        const __m256i noise =
            _mm256_add_epi16(lanes, _mm256_set1_epi16((int16_t)(row.noise + x * CARVE_DITHER_X)));
        __m256i sum = _mm256_add_epi16(
            _mm256_mulhi_epu16(noise, _mm256_set1_epi16((int16_t)row.dither_range)),
            _mm256_set1_epi16((int16_t)row.least_dither));

        CARVE_UNROLL
        for (int i = 0; i < 3; i++)
            sum = _mm256_add_epi16(sum, weigh_words(row.sources[i] + x, row.weights[i]));
        sum = _mm256_srli_epi16(sum, 16 - depth.bits);
        if (depth.bytes == 1)
            _mm_storeu_si128(
                (__m128i *)(out + x),
                _mm_packus_epi16(_mm256_castsi256_si128(sum), _mm256_extracti128_si256(sum, 1)));
        else
            _mm256_storeu_si256((__m256i *)(out + 2 * x), _mm256_slli_epi16(sum, depth.shift));
    }
}

static void blur_heighten_avx2(const CarveOpArgs *args, CarveSpan rows)
{
    if (args->dst.width < 16 || args->params.blur.depth.bits == 16) {
        blur_heighten_loop(args, rows);
        return;
    }
    for (int y = rows.begin; y < rows.end; y++)
        WITH_DEPTH(args->params.blur.depth, heighten_row(args, y, depth));
}

void carve_image_dsp_init_avx2(CarveDsp *dsp)
{
    init_loops(dsp);
    dsp->image.ops[CARVE_OP_diffuse] = diffuse_avx2;
    dsp->image.ops[CARVE_OP_blur_heighten] = blur_heighten_avx2;
    dsp->image.transpose = transpose_avx2;
    dsp->image.sad = sad_avx2;
}
