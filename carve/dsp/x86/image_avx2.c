/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for analysis and resampling, in AVX2. They are bound by loads and shuffles, not by
 * arithmetic, so AVX-512 has nothing to add. Gathers are avoided, as microcode updates have made
 * them slow on many CPUs. */

#include <immintrin.h>

#include "carve/base/plane_copy.h"
#include "carve/dsp/image_tmpl.h"

#define ROUNDING _mm256_set1_epi32(1 << (CARVE_WEIGHT_BITS - 1))

CARVE_INLINE __m256i load_halves(const int16_t *low, const int16_t *high)
{
    return _mm256_loadu2_m128i((const __m128i *)high, (const __m128i *)low);
}

CARVE_INLINE __m256i round_sums(__m256i sums)
{
    return _mm256_srai_epi32(_mm256_add_epi32(sums, ROUNDING), CARVE_WEIGHT_BITS);
}

/* Returns whether all eight samples from `i` have `n_taps` taps. */
CARVE_INLINE bool all_have(const CarveTaps *taps, ptrdiff_t i, int n_taps)
{
    const __m256i others =
        _mm256_loadu_si256((const __m256i *)(taps->n_taps + i)) ^ _mm256_set1_epi32(n_taps);
    return _mm256_testz_si256(others, others);
}

/* Returns four partial sums of sample `i`, and four of sample i + 4. */
CARVE_INLINE __m256i weigh_pair(const int16_t *line, const CarveTaps *t, ptrdiff_t i, int n_taps)
{
    const int16_t *a = line + t->first_tap[i], *b = line + t->first_tap[i + 4];
    const int16_t *u = t->filters + t->first_weight[i], *v = t->filters + t->first_weight[i + 4];
    __m256i sums = _mm256_madd_epi16(load_halves(a, b), load_halves(u, v));

    for (int tap = 8; tap < n_taps; tap += 8)
        sums = _mm256_add_epi32(
            sums, _mm256_madd_epi16(load_halves(a + tap, b + tap), load_halves(u + tap, v + tap)));
    return sums;
}

CARVE_INLINE __m128i weigh_one(const int16_t *line, const CarveTaps *t, ptrdiff_t i)
{
    const __m128i *samples = (const __m128i *)(line + t->first_tap[i]),
                  *weights = (const __m128i *)(t->filters + t->first_weight[i]);
    __m128i sums = _mm_setzero_si128();

    for (int run = 0; run < t->n_taps[i] / 8; run++)
        sums = _mm_add_epi32(
            sums, _mm_madd_epi16(_mm_loadu_si128(samples + run), _mm_loadu_si128(weights + run)));
    return sums;
}

/* If `n_taps` is 0, each sample has its own number of taps. */
CARVE_INLINE void filter_samples(int16_t *out, const int16_t *line, const CarveTaps *t, ptrdiff_t i,
                                 int n_taps)
{
    __m256i pairs[4];

#pragma GCC unroll 4
    for (int k = 0; k < 4; k++)
        pairs[k] = n_taps
                       ? weigh_pair(line, t, i + k, n_taps)
                       : _mm256_set_m128i(weigh_one(line, t, i + k + 4), weigh_one(line, t, i + k));

    const __m256i samples = round_sums(_mm256_hadd_epi32(_mm256_hadd_epi32(pairs[0], pairs[1]),
                                                         _mm256_hadd_epi32(pairs[2], pairs[3])));
    _mm_storeu_si128((__m128i *)(out + i), _mm_packs_epi32(_mm256_castsi256_si128(samples),
                                                           _mm256_extracti128_si256(samples, 1)));
}

/* Runs `filter` on each group of CARVE_TAP_GROUP samples. The number of taps seldom changes along a
 * line, and a separate loop for each number keeps its pointers in registers. */
#define FOR_GROUPS(filter, out, line, t, n)                                                        \
    for (ptrdiff_t i = 0; i < (n);) {                                                              \
        for (; i < (n) && all_have(t, i, 8); i += CARVE_TAP_GROUP)                                 \
            filter(out, line, t, i, 8);                                                            \
        for (; i < (n) && all_have(t, i, 16); i += CARVE_TAP_GROUP)                                \
            filter(out, line, t, i, 16);                                                           \
        for (; i < (n) && !all_have(t, i, 8) && !all_have(t, i, 16); i += CARVE_TAP_GROUP)         \
            filter(out, line, t, i, 0);                                                            \
    }

static void filter_line_avx2(int16_t *out, const int16_t *line, const CarveTaps *taps, int n)
{
    const CarveTaps t = *taps;
    FOR_GROUPS(filter_samples, out, line, &t, n)
}

/* Returns two partial sums of each channel of pixel `i`. The loads broadcast the weights. */
CARVE_INLINE __m256i weigh_pixel(const uint8_t *line, const CarveTaps *t, ptrdiff_t i, int n_taps)
{
    const __m256i by_channel = _mm256_setr_epi16(-256, -252, -248, -244, -255, -251, -247, -243,
                                                 -254, -250, -246, -242, -253, -249, -245, -241);
    const uint8_t *pixels = line + 4 * (ptrdiff_t)t->first_tap[i];
    const int16_t *weights = t->filters + t->first_weight[i];
    __m256i sums = _mm256_setzero_si256();

    for (ptrdiff_t tap = 0; tap < n_taps; tap += 4) {
        const __m256i four =
            _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(pixels + 4 * tap)));
        const __m256i factors =
            _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)(weights + tap)));
        sums = _mm256_add_epi32(sums,
                                _mm256_madd_epi16(_mm256_shuffle_epi8(four, by_channel), factors));
    }
    return sums;
}

/* If `n_taps` is 0, each pixel has its own number of taps. */
CARVE_INLINE void filter_group(uint8_t *out, const uint8_t *line, const CarveTaps *t, ptrdiff_t i,
                               int n_taps)
{
    __m256i *group = (__m256i *)(out + 4 * i), pairs[4];

#pragma GCC unroll 4
    for (int k = 0; k < 4; k++, i += 2)
        pairs[k] = round_sums(
            _mm256_hadd_epi32(weigh_pixel(line, t, i, n_taps ? n_taps : t->n_taps[i]),
                              weigh_pixel(line, t, i + 1, n_taps ? n_taps : t->n_taps[i + 1])));

    /* The low half has the first two channels of all eight pixels, the high half the others. */
    const __m256i halves = _mm256_packus_epi16(_mm256_packs_epi32(pairs[0], pairs[1]),
                                               _mm256_packs_epi32(pairs[2], pairs[3]));
    const __m256i in_order =
        _mm256_setr_epi16(0x0100, 0x0908, 0x0302, 0x0b0a, 0x0504, 0x0d0c, 0x0706, 0x0f0e, 0x0100,
                          0x0908, 0x0302, 0x0b0a, 0x0504, 0x0d0c, 0x0706, 0x0f0e);
    _mm256_storeu_si256(group,
                        _mm256_shuffle_epi8(_mm256_permute4x64_epi64(halves, 0xd8), in_order));
}

static void filter_pixels_avx2(uint8_t *out, const uint8_t *line, const CarveTaps *taps, int n)
{
    const CarveTaps t = *taps;

    const int whole = n & -CARVE_TAP_GROUP;
    const CarveTaps rest = {t.first_tap + whole, t.first_weight + whole, t.n_taps + whole,
                            t.filters};
    uint8_t last[4 * CARVE_TAP_GROUP];

    FOR_GROUPS(filter_group, out, line, &t, whole)
    if (whole < n) {
        filter_group(last, line, &rest, 0, 0);
        memcpy(out + 4 * whole, last, 4 * (size_t)(n - whole));
    }
}

/* Adds the products of 32 bytes of two rows to `sums`, which are in the order that packing undoes.
 * Each 32-bit lane of `weights` has those of both rows. */
CARVE_INLINE void add_row_pair(__m256i sums[4], const uint8_t *upper, const uint8_t *lower,
                               __m256i weights, CarveDepth depth)
{
    __m256i a = _mm256_loadu_si256((const __m256i *)upper),
            b = _mm256_loadu_si256((const __m256i *)lower), pairs[4];

    if (depth.bytes == 1) {
        const __m256i low = _mm256_unpacklo_epi8(a, b), high = _mm256_unpackhi_epi8(a, b),
                      zero = _mm256_setzero_si256();
        pairs[0] = _mm256_unpacklo_epi8(low, zero);
        pairs[1] = _mm256_unpackhi_epi8(low, zero);
        pairs[2] = _mm256_unpacklo_epi8(high, zero);
        pairs[3] = _mm256_unpackhi_epi8(high, zero);
    } else {
        const __m256i max = _mm256_set1_epi16((int16_t)depth.max);
        a = _mm256_srli_epi16(a, depth.shift) & max;
        b = _mm256_srli_epi16(b, depth.shift) & max;
        pairs[0] = _mm256_unpacklo_epi16(a, b);
        pairs[1] = _mm256_unpackhi_epi16(a, b);
    }
    for (int i = 0; i < 4 / depth.bytes; i++)
        sums[i] = _mm256_add_epi32(sums[i], _mm256_madd_epi16(pairs[i], weights));
}

CARVE_INLINE __m256i pack_sums(__m256i low, __m256i high)
{
    return _mm256_packs_epi32(_mm256_srai_epi32(low, CARVE_WEIGHT_BITS),
                              _mm256_srai_epi32(high, CARVE_WEIGHT_BITS));
}

/* The last 32 bytes overlap those before them. */
CARVE_INLINE void blend_vectors(uint8_t *restrict out, const uint8_t *const *restrict rows,
                                const int16_t *restrict weights, int n_taps, int n_bytes,
                                CarveDepth depth)
{
    for (int at = 0; at < n_bytes; at += 32) {
        const ptrdiff_t x = carve_min(at, n_bytes - 32);
        __m256i sums[4] = {ROUNDING, ROUNDING, ROUNDING, ROUNDING};

#pragma GCC unroll 4
        for (ptrdiff_t tap = 0; tap < n_taps; tap += 2) {
            int32_t both;
            memcpy(&both, weights + tap, sizeof both);
            add_row_pair(sums, rows[tap] + x, rows[tap + 1] + x, _mm256_set1_epi32(both), depth);
        }

        __m256i result = pack_sums(sums[0], sums[1]);
        if (depth.bytes == 1)
            result = _mm256_packus_epi16(result, pack_sums(sums[2], sums[3]));
        else
            result =
                _mm256_slli_epi16(_mm256_min_epi16(_mm256_max_epi16(result, _mm256_setzero_si256()),
                                                   _mm256_set1_epi16((int16_t)depth.max)),
                                  depth.shift);
        _mm256_storeu_si256((__m256i *)(out + x), result);
    }
}

/* Up to a reduction of four to one, a row has six taps or eight, and these stay in registers. */
static void blend_rows_avx2(uint8_t *out, const uint8_t *const *rows, const int16_t *weights,
                            int n_taps, int n, CarveDepth any_depth)
{
    if (n * any_depth.bytes < 32)
        blend_rows_loop(out, rows, weights, n_taps, n, any_depth);
    else if (n_taps == 6)
        WITH_DEPTH(any_depth, blend_vectors(out, rows, weights, 6, n * depth.bytes, depth));
    else if (n_taps == 8)
        WITH_DEPTH(any_depth, blend_vectors(out, rows, weights, 8, n * depth.bytes, depth));
    else
        WITH_DEPTH(any_depth, blend_vectors(out, rows, weights, n_taps, n * depth.bytes, depth));
}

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

#define INTERLEAVE(half, a, b, size)                                                               \
    ((size) == 1   ? _mm256_unpack##half##_epi8(a, b)                                              \
     : (size) == 2 ? _mm256_unpack##half##_epi16(a, b)                                             \
                   : _mm256_unpack##half##_epi32(a, b))

/* Transposes two squares of 16 bytes a row, one below the other, by perfect shuffles. */
CARVE_INLINE void transpose_squares(uint8_t *to, ptrdiff_t to_stride, const uint8_t *from,
                                    ptrdiff_t from_stride, const int size)
{
    const int n = 16 / size;
    __m256i rows[16], next[16];

#pragma GCC unroll 16
    for (int i = 0; i < n; i++)
        rows[i] = _mm256_loadu2_m128i((const __m128i *)(from + (n + i) * from_stride),
                                      (const __m128i *)(from + i * from_stride));
#pragma GCC unroll 4
    for (int round = 1; round < n; round *= 2) {
#pragma GCC unroll 16
        for (int i = 0; i < n; i++)
            next[i] = i % 2 ? INTERLEAVE(hi, rows[i / 2], rows[(i + n) / 2], size)
                            : INTERLEAVE(lo, rows[i / 2], rows[(i + n) / 2], size);
#pragma GCC unroll 16
        for (int i = 0; i < n; i++)
            rows[i] = next[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < n; i++)
        _mm256_storeu_si256((__m256i *)(to + i * to_stride), rows[i]);
}

/* In each direction, the last square overlaps the one before it. */
CARVE_INLINE void transpose_sized(CarvePlane dst, CarvePlane src, CarveSpan rows, const int size)
{
    const int n = 16 / size;

    for (int top = rows.begin; top < rows.end; top += 4 * n)
        for (int left = 0; left < dst.width; left += 2 * n)
            for (int row = top; row < carve_min(top + 4 * n, rows.end); row += n) {
                const int x = carve_min(left, dst.width - 2 * n), y = carve_min(row, rows.end - n);
                transpose_squares(carve_row(dst, y) + x * size, dst.stride,
                                  carve_row(src, x) + y * size, src.stride, size);
            }
}

static void transpose_avx2(CarvePlane dst, CarvePlane src, CarveSpan rows)
{
    const int size = dst.pixel_size;

    if (size != src.pixel_size || size == 3 || dst.width * size < 32 ||
        (rows.end - rows.begin) * size < 16)
        carve_transpose(dst, src, rows);
    else if (size == 1)
        transpose_sized(dst, src, rows, 1);
    else if (size == 2)
        transpose_sized(dst, src, rows, 2);
    else
        transpose_sized(dst, src, rows, 4);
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
    if (args->dst.width < 16) {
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
    dsp->resample.filter_line = filter_line_avx2;
    dsp->resample.filter_pixels = filter_pixels_avx2;
    dsp->resample.blend_rows = blend_rows_avx2;
    dsp->image.sad = sad_avx2;
}
