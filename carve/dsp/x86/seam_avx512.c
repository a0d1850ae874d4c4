/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The seam kernels in AVX-512. */

#include <immintrin.h>

#include "carve/dsp/dsp.h"
#include "carve/dsp/x86/backtrack.h"
#include "carve/dsp/x86/remove_bit.h"

/* Returns the mask of the first `n` lanes, of at most 32. */
CARVE_INLINE uint32_t first_lanes(int n)
{
    return _bzhi_u32(UINT32_MAX, carve_clamp(n, 0, 32));
}

CARVE_INLINE __m512i squared_distance(const CarvePixel *p, const CarvePixel *q, __mmask16 lanes,
                                      __m512i colour)
{
    const __m512i a = _mm512_maskz_loadu_epi32(lanes, p), b = _mm512_maskz_loadu_epi32(lanes, q);
    const __m512i distance = (_mm512_subs_epu8(a, b) | _mm512_subs_epu8(b, a)) & colour;
    const __m512i even = distance & _mm512_set1_epi16(0xff), odd = _mm512_srli_epi16(distance, 8);
    return _mm512_add_epi32(_mm512_madd_epi16(even, even), _mm512_madd_epi16(odd, odd));
}

static void energy_avx512(uint16_t *energy, const CarveNeighbours *pixels, int n, uint32_t colour)
{
    const CarveNeighbours p = *pixels;
    const __m512i mask = _mm512_set1_epi32((int)colour);
    for (int i = 0; i < n; i += 16) {
        const __mmask16 lanes = first_lanes(n - i);
        const __m512i squares =
            _mm512_add_epi32(squared_distance(p.left + i, p.right + i, lanes, mask),
                             squared_distance(p.above + i, p.below + i, lanes, mask));
        const __m512 root = _mm512_sqrt_ps(_mm512_cvtepi32_ps(squares));
        _mm512_mask_cvtepi32_storeu_epi16(energy + i, lanes,
                                          _mm512_cvttps_epi32(root + _mm512_set1_ps(0.5f)));
    }
}

CARVE_INLINE __m512i narrow_costs(__m512i low, __m512i high, __m512i base)
{
    const __m512i packed =
        _mm512_packus_epi32(_mm512_sub_epi32(low, base), _mm512_sub_epi32(high, base));
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}

typedef struct Parents {
    __m512i left, straight, right;
} Parents;

CARVE_INLINE Parents parents_of(__m512i lanes, __m512i next)
{
    const __m512i later = _mm512_alignr_epi64(next, lanes, 2);
    return (Parents){lanes, _mm512_alignr_epi8(later, lanes, 2),
                     _mm512_alignr_epi8(later, lanes, 4)};
}

CARVE_INLINE __m512i least_of(Parents p)
{
    return _mm512_min_epu16(_mm512_min_epu16(p.left, p.straight), p.right);
}

/* `n_vectors` is a constant, so that the tile stays in registers. */
CARVE_INLINE CarveSpan accumulate_tile(const CarveBand *band, CarveSpan span, const int n_vectors)
{
    const int n = span.end - span.begin, x = span.begin - CARVE_BAND;
    const __m512i wall = _mm512_set1_epi32(CARVE_COST_WALL);
    __m512i low[8], high[8], lanes[8], least = wall;

#pragma GCC unroll 8
    for (int v = 0; v < n_vectors; v++) {
        const uint32_t used =
            v < n_vectors - 1 ? UINT32_MAX : first_lanes(n + 2 * CARVE_BAND - 32 * v);
        low[v] = _mm512_mask_loadu_epi32(wall, used, band->above + x + 32 * v);
        high[v] = _mm512_mask_loadu_epi32(wall, used >> 16, band->above + x + 32 * v + 16);
        least = _mm512_min_epi32(least, _mm512_min_epi32(low[v], high[v]));
    }
    const __m512i base = _mm512_set1_epi32(_mm512_reduce_min_epi32(least));
#pragma GCC unroll 8
    for (int v = 0; v < n_vectors; v++)
        lanes[v] = narrow_costs(low[v], high[v], base);

    for (int y = 1; y <= CARVE_BAND; y++) {
        const uint16_t *energy = carve_band_energies(band, y - 1) + x + y;
#pragma GCC unroll 8
        for (int v = 0; v < n_vectors; v++)
            lanes[v] = _mm512_adds_epu16(
                least_of(parents_of(lanes[v], lanes[carve_min(v + 1, n_vectors - 1)])),
                _mm512_loadu_si512(energy + 32 * v));
    }

    CarveSpan changed = CARVE_SPAN_NONE;
    uint32_t saturated = 0;
#pragma GCC unroll 8
    for (int v = 0; v < n_vectors; v++) {
        const uint32_t used = v < n_vectors - 2 ? UINT32_MAX : first_lanes(n - 32 * v);
        const int at = span.begin + 32 * v;
        uint32_t differs = 0;
#pragma GCC unroll 2
        for (int half = 0; half < 32; half += 16) {
            const __m256i part =
                half ? _mm512_extracti64x4_epi64(lanes[v], 1) : _mm512_castsi512_si256(lanes[v]);
            const __m512i cost = _mm512_add_epi32(_mm512_cvtepu16_epi32(part), base);
            const __m512i old = _mm512_maskz_loadu_epi32(used >> half, band->cost + at + half);
            differs |= (uint32_t)_mm512_mask_cmpneq_epi32_mask(used >> half, cost, old) << half;
            _mm512_mask_storeu_epi32(band->cost + at + half, used >> half, cost);
        }
        saturated |= _mm512_mask_cmpeq_epi16_mask(used, lanes[v], _mm512_set1_epi16(-1));
        const int begin = at + (int)_tzcnt_u32(differs), end = at + 32 - __builtin_clz(differs | 1);
        changed.begin = carve_min(changed.begin, differs ? begin : INT32_MAX);
        changed.end = differs ? end : changed.end;
    }
    return saturated ? CARVE_SPAN_SATURATED : changed;
}

static CarveSpan accumulate_avx512(const CarveBand *band, CarveSpan span)
{
    switch (carve_div_up(span.end - span.begin + 2 * CARVE_BAND, 32)) {
    case 1:
        return accumulate_tile(band, span, 1);
    case 2:
        return accumulate_tile(band, span, 2);
    case 3:
        return accumulate_tile(band, span, 3);
    case 4:
        return accumulate_tile(band, span, 4);
    case 5:
        return accumulate_tile(band, span, 5);
    case 6:
        return accumulate_tile(band, span, 6);
    case 7:
        return accumulate_tile(band, span, 7);
    default:
        return accumulate_tile(band, span, 8);
    }
}

static void backtrack_avx512(int16_t *path, const CarveBand *band, int x)
{
    const int left = x - CARVE_BAND;
    __m512i lanes = narrow_costs(_mm512_loadu_si512(band->above + left),
                                 _mm512_loadu_si512(band->above + left + 16),
                                 _mm512_set1_epi32(band->cost[x] - CARVE_MAX_GAIN));
    CarveTurns turns[CARVE_BAND];

#pragma GCC unroll 16
    for (int y = 0; y < CARVE_BAND; y++) {
        const Parents parents = parents_of(lanes, lanes);
        const __m512i least = least_of(parents);
        turns[y] = (CarveTurns){_mm512_cmpeq_epi16_mask(parents.straight, least),
                                _mm512_cmpneq_epi16_mask(parents.left, least)};
        /* Only the triangle is loaded, which saves cache lines. */
        const uint32_t used = first_lanes(2 * (CARVE_BAND - y) - 1);
        lanes = _mm512_adds_epu16(
            least, _mm512_maskz_loadu_epi16(used, carve_band_energies(band, y) + left + y + 1));
    }
    carve_follow_turns(path, turns, left);
}

/* What dp_32_tmpl.h needs. */
typedef int32_t Costs __attribute__((vector_size(64)));

CARVE_INLINE Costs load_costs(const void *from)
{
    return (Costs)_mm512_loadu_si512(from);
}

CARVE_INLINE Costs load_energies(const uint16_t *from)
{
    return (Costs)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i_u *)from));
}

CARVE_INLINE Costs min_costs(Costs a, Costs b)
{
    return (Costs)_mm512_min_epi32((__m512i)a, (__m512i)b);
}

CARVE_INLINE unsigned equal_costs(Costs a, Costs b)
{
    return _mm512_cmpeq_epi32_mask((__m512i)a, (__m512i)b);
}

CARVE_INLINE Costs replace_where(Costs costs, Costs keys, int32_t key, int32_t value)
{
    return (Costs)_mm512_mask_mov_epi32(
        (__m512i)costs, _mm512_cmpeq_epi32_mask((__m512i)keys, _mm512_set1_epi32(key)),
        _mm512_set1_epi32(value));
}

CARVE_INLINE void slide_costs(Costs slid[2], Costs lanes, Costs next)
{
    slid[0] = (Costs)_mm512_alignr_epi32((__m512i)next, (__m512i)lanes, 1);
    slid[1] = (Costs)_mm512_alignr_epi32((__m512i)next, (__m512i)lanes, 2);
}

CARVE_INLINE unsigned exchange_costs(int32_t *to, Costs costs, int n)
{
    const __mmask16 used = first_lanes(n);
    const __m512i old = _mm512_maskz_loadu_epi32(used, to);

    _mm512_mask_storeu_epi32(to, used, (__m512i)costs);
    return _mm512_mask_cmpneq_epi32_mask(used, (__m512i)costs, old);
}

#include "carve/dsp/x86/dp_32_tmpl.h"

static int argmin_avx512(const int32_t *cost, int n)
{
    __m512i least = _mm512_set1_epi32(INT32_MAX);
    for (int x = 0; x < n; x += 16)
        least =
            _mm512_mask_min_epi32(least, first_lanes(n - x), least, _mm512_loadu_si512(cost + x));
    least = _mm512_set1_epi32(_mm512_reduce_min_epi32(least));

    for (int x = 0;; x += 16) {
        const unsigned found = _mm512_cmpeq_epi32_mask(least, _mm512_loadu_si512(cost + x));
        if (found)
            return x + __builtin_ctz(found);
    }
}

static void remove_column_avx512(CarveSeamNeighbours *neighbours, const CarveColumnBitmap *columns,
                                 const int16_t *seam, CarveSpan rows, int width)
{
    const CarveColumnBitmap c = *columns;
    for (int y = rows.begin; y < rows.end; y++) {
        uint64_t *alive = carve_bitmap_alive(&c, y);
        int16_t *rank = carve_bitmap_rank(&c, y);
        const int x = seam[y];
        int word = c.n_ranks - 1;

        for (int i = 0; i < c.n_ranks; i += 32) {
            const __m512i ranks = _mm512_load_si512(rank + i);
            const __mmask32 later = _mm512_cmpgt_epi16_mask(ranks, _mm512_set1_epi16((int16_t)x));
            _mm512_store_si512(rank + i,
                               _mm512_mask_sub_epi16(ranks, later, ranks, _mm512_set1_epi16(1)));
            word -= __builtin_popcount(later);
        }
        carve_remove_nth_bit(neighbours + y, alive, word, x - rank[word], x, width);
    }
}

static void gather_avx512(CarvePixel *dst, const CarvePixel *src, const uint64_t *alive, int n)
{
    for (const CarvePixel *end = dst + n; dst < end; alive++) {
        for (int shift = 0; shift < 64; shift += 16, src += 16) {
            const __mmask16 living = *alive >> shift;
            const int count = __builtin_popcount(living);
            const __m512i pixels = _mm512_maskz_loadu_epi32(living, src);
            _mm512_mask_storeu_epi32(dst, first_lanes(count),
                                     _mm512_maskz_compress_epi32(living, pixels));
            dst += count;
        }
    }
}

void carve_seam_dsp_init_avx512(CarveDsp *dsp)
{
    dsp->seam.energy = energy_avx512;
    dsp->seam.accumulate = accumulate_avx512;
    dsp->seam.backtrack = backtrack_avx512;
    init_dp_32(dsp);
    dsp->seam.argmin = argmin_avx512;
    dsp->seam.remove_column = remove_column_avx512;
    dsp->seam.gather = gather_avx512;
}
