/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The seam kernels in AVX2. It has no cheap masks, so the last vector of a run overlaps the one
 * before it. */

#include <immintrin.h>

#include "carve/dsp/dsp.h"
#include "carve/dsp/x86/backtrack.h"
#include "carve/dsp/x86/remove_bit.h"
#include "carve/ops/energy.h"

CARVE_INLINE __m256i load(const void *from)
{
    return _mm256_loadu_si256((const __m256i_u *)from);
}

CARVE_INLINE void store(void *to, __m256i value)
{
    _mm256_storeu_si256((__m256i_u *)to, value);
}

/* Returns a bit for each 32-bit lane, which is set if the two are equal there. */
CARVE_INLINE unsigned equal_lanes(__m256i a, __m256i b)
{
    return _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(a, b)));
}

CARVE_INLINE __m256i squared_distance(const CarvePixel *p, const CarvePixel *q, __m256i colour)
{
    const __m256i a = load(p), b = load(q);
    const __m256i distance = (_mm256_subs_epu8(a, b) | _mm256_subs_epu8(b, a)) & colour;
    const __m256i even = distance & _mm256_set1_epi16(0xff), odd = _mm256_srli_epi16(distance, 8);
    return _mm256_add_epi32(_mm256_madd_epi16(even, even), _mm256_madd_epi16(odd, odd));
}

static void energy_avx2(uint16_t *energy, const CarveNeighbours *pixels, int n, uint32_t colour)
{
    const CarveNeighbours p = *pixels;
    const __m256i mask = _mm256_set1_epi32((int)colour);

    if (n < 8) {
        for (int i = 0; i < n; i++)
            energy[i] = carve_dual_gradient(p.left[i], p.right[i], p.above[i], p.below[i], colour);
        return;
    }
    for (int at = 0; at < n; at += 8) {
        const int i = carve_min(at, n - 8);
        const __m256i squares = _mm256_add_epi32(squared_distance(p.left + i, p.right + i, mask),
                                                 squared_distance(p.above + i, p.below + i, mask));
        const __m256 root = _mm256_sqrt_ps(_mm256_cvtepi32_ps(squares));
        const __m256i rounded = _mm256_cvttps_epi32(root + _mm256_set1_ps(0.5f));
        _mm_storeu_si128((__m128i_u *)(energy + i),
                         _mm_packus_epi32(_mm256_castsi256_si128(rounded),
                                          _mm256_extracti128_si256(rounded, 1)));
    }
}

/* Returns the least of `n` costs, in every lane. `n` is at least 8. */
CARVE_INLINE __m256i least_cost(const int32_t *cost, int n)
{
    __m256i least = load(cost + n - 8);
    for (int i = 0; i < n - 8; i += 8)
        least = _mm256_min_epi32(least, load(cost + i));
    least = _mm256_min_epi32(least, _mm256_permute2x128_si256(least, least, 1));
    least = _mm256_min_epi32(least, _mm256_shuffle_epi32(least, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_min_epi32(least, _mm256_shuffle_epi32(least, _MM_SHUFFLE(2, 3, 0, 1)));
}

CARVE_INLINE __m256i narrow_costs(const int32_t *cost, __m256i base)
{
    const __m256i packed = _mm256_packus_epi32(_mm256_sub_epi32(load(cost), base),
                                               _mm256_sub_epi32(load(cost + 8), base));
    return _mm256_permute4x64_epi64(packed, _MM_SHUFFLE(3, 1, 2, 0));
}

typedef struct Parents {
    __m256i left, straight, least;
} Parents;

CARVE_INLINE Parents parents_of(__m256i lanes, __m256i next)
{
    const __m256i later = _mm256_permute2x128_si256(lanes, next, 0x21);
    const __m256i straight = _mm256_alignr_epi8(later, lanes, 2);
    const __m256i right = _mm256_alignr_epi8(later, lanes, 4);
    return (Parents){lanes, straight, _mm256_min_epu16(_mm256_min_epu16(lanes, straight), right)};
}

/* Returns the mask of the first `n` 32-bit lanes. */
CARVE_INLINE __m256i first_lanes(int n)
{
    return _mm256_cmpgt_epi32(_mm256_set1_epi32(n), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
}

/* Stores up to `n` costs, and returns a bit for each that has changed. */
CARVE_INLINE unsigned exchange(int32_t *to, __m256i costs, int n)
{
    if (n >= 8) {
        const unsigned same = equal_lanes(costs, load(to));
        store(to, costs);
        return same ^ 0xff;
    }
    const __m256i used = first_lanes(n);
    const unsigned same = equal_lanes(costs & used, _mm256_maskload_epi32(to, used));
    _mm256_maskstore_epi32(to, used, costs);
    return same ^ 0xff;
}

/* Widens `n` lanes into costs, and returns what accumulate() does, counting from `cost`. */
CARVE_INLINE CarveSpan store_costs(int32_t *cost, const uint16_t *lanes, int n, __m256i base)
{
    uint64_t differs[(CARVE_TILE + 63) / 64] = {0}; /* a bit for each cost */
    __m256i most = _mm256_setzero_si256();
    CarveSpan changed = CARVE_SPAN_NONE;

    for (int i = 0; n > 0; i++, n -= 8, cost += 8, lanes += 8) {
        __m256i widened = _mm256_cvtepu16_epi32(_mm_load_si128((const __m128i *)lanes));

        if (n < 8)
            widened &= first_lanes(n);
        most = _mm256_max_epi32(most, widened);
        ((uint8_t *)differs)[i] = (uint8_t)exchange(cost, _mm256_add_epi32(widened, base), n);
    }
    for (int i = 0; i < (int)(sizeof differs / sizeof *differs); i++)
        if (differs[i])
            changed = carve_join(changed, (CarveSpan){64 * i + __builtin_ctzll(differs[i]),
                                                      64 * i + 64 - __builtin_clzll(differs[i])});
    return equal_lanes(most, _mm256_set1_epi32(UINT16_MAX)) ? CARVE_SPAN_SATURATED : changed;
}

static CarveSpan accumulate_avx2(const CarveBand *band, CarveSpan span)
{
    const int n = span.end - span.begin, n_above = n + 2 * CARVE_BAND, x = span.begin - CARVE_BAND;
    const __m256i base = least_cost(band->above + x, n_above);
    const int n_lanes = carve_round_up(n_above, 16);
    _Alignas(32) uint16_t lanes[CARVE_TILE + 2 * CARVE_BAND + 16];

    store(lanes + n_lanes - 16, base); /* any value, in the lanes that are not used */
    store(lanes + n_lanes, base);
    for (int at = 0; at < n_above; at += 16) {
        const int i = carve_min(at, n_above - 16);
        store(lanes + i, narrow_costs(band->above + x + i, base));
    }
    for (int y = 1; y <= CARVE_BAND; y++) {
        const uint16_t *energy = carve_band_energies(band, y - 1) + x + y;
        __m256i these = load(lanes);
#pragma GCC unroll 16
        for (ptrdiff_t i = 0; i < CARVE_TILE + 2 * CARVE_BAND; i += 16) {
            if (i >= n_above - 2 * y)
                break;
            const __m256i next = load(lanes + i + 16);
            store(lanes + i, _mm256_adds_epu16(parents_of(these, next).least, load(energy + i)));
            these = next;
        }
    }

    const CarveSpan changed = store_costs(band->cost + span.begin, lanes, n, base);
    if (changed.begin >= changed.end)
        return changed;
    return (CarveSpan){span.begin + changed.begin, span.begin + changed.end};
}

/* Returns a bit for each 16-bit lane of the results of two comparisons. */
CARVE_INLINE uint32_t lane_bits(__m256i low, __m256i high)
{
    return _mm256_movemask_epi8(
        _mm256_permute4x64_epi64(_mm256_packs_epi16(low, high), _MM_SHUFFLE(3, 1, 2, 0)));
}

static void backtrack_avx2(int16_t *path, const CarveBand *band, int x)
{
    const int left = x - CARVE_BAND;
    const __m256i base = _mm256_set1_epi32(band->cost[x] - CARVE_MAX_GAIN);
    __m256i low = narrow_costs(band->above + left, base);
    __m256i high = narrow_costs(band->above + left + 16, base);
    CarveTurns turns[CARVE_BAND];

#pragma GCC unroll 16
    for (int y = 0; y < CARVE_BAND; y++) {
        const uint16_t *energy = carve_band_energies(band, y) + left + y + 1;
        /* Half way down, the triangle fits one register. */
        const Parents a = parents_of(low, high),
                      b = y < CARVE_BAND / 2 ? parents_of(high, high) : a;
        turns[y] = (CarveTurns){
            lane_bits(_mm256_cmpeq_epi16(a.straight, a.least),
                      _mm256_cmpeq_epi16(b.straight, b.least)),
            ~lane_bits(_mm256_cmpeq_epi16(a.left, a.least), _mm256_cmpeq_epi16(b.left, b.least)),
        };
        low = _mm256_adds_epu16(a.least, load(energy));
        high = y < CARVE_BAND / 2 ? _mm256_adds_epu16(b.least, load(energy + 16)) : low;
    }
    carve_follow_turns(path, turns, left);
}

/* What dp_32_tmpl.h needs. */
typedef int32_t Costs __attribute__((vector_size(32)));

CARVE_INLINE Costs load_costs(const void *from)
{
    return (Costs)load(from);
}

CARVE_INLINE Costs load_energies(const uint16_t *from)
{
    return (Costs)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i_u *)from));
}

CARVE_INLINE Costs min_costs(Costs a, Costs b)
{
    return (Costs)_mm256_min_epi32((__m256i)a, (__m256i)b);
}

CARVE_INLINE unsigned equal_costs(Costs a, Costs b)
{
    return equal_lanes((__m256i)a, (__m256i)b);
}

CARVE_INLINE Costs replace_where(Costs costs, Costs keys, int32_t key, int32_t value)
{
    return (Costs)_mm256_blendv_ps((__m256)costs, (__m256)_mm256_set1_epi32(value),
                                   (__m256)(keys == key));
}

CARVE_INLINE void slide_costs(Costs slid[2], Costs lanes, Costs next)
{
    const __m256i later = _mm256_permute2x128_si256((__m256i)lanes, (__m256i)next, 0x21);
    slid[0] = (Costs)_mm256_alignr_epi8(later, (__m256i)lanes, 4);
    slid[1] = (Costs)_mm256_alignr_epi8(later, (__m256i)lanes, 8);
}

CARVE_INLINE unsigned exchange_costs(int32_t *to, Costs costs, int n)
{
    return exchange(to, (__m256i)costs, n);
}

#include "carve/dsp/x86/dp_32_tmpl.h"

static int argmin_avx2(const int32_t *cost, int n)
{
    const __m256i least = least_cost(cost, carve_max(n, 8)); /* a short row ends in walls */
    for (int x = 0;; x += 8) {
        const unsigned found = equal_lanes(least, load(cost + x));
        if (found)
            return x + __builtin_ctz(found);
    }
}

static void remove_column_avx2(CarveSeamNeighbours *neighbours, const CarveColumnBitmap *columns,
                               const int16_t *seam, CarveSpan rows, int width)
{
    const CarveColumnBitmap c = *columns;
    for (int y = rows.begin; y < rows.end; y++) {
        uint64_t *alive = carve_bitmap_alive(&c, y);
        int16_t *rank = carve_bitmap_rank(&c, y);
        const int x = seam[y];
        int word = -1;

        for (int i = 0; i < c.n_words; i += 16) {
            const __m256i later = _mm256_cmpgt_epi16(load(rank + i), _mm256_set1_epi16((int16_t)x));
            store(rank + i, _mm256_add_epi16(load(rank + i), later));
            word += 16 - __builtin_popcount(_mm256_movemask_epi8(later)) / 2;
        }
        carve_remove_nth_bit(neighbours + y, alive, word, x - rank[word], x, width);
    }
}

static void gather_avx2(CarvePixel *dst, const CarvePixel *src, const uint64_t *alive, int n)
{
    const CarvePixel *end = dst + n;
    for (const uint8_t *living = (const uint8_t *)alive; dst < end; living++, src += 8) {
        if (end - dst >= 8) {
            const uint64_t bytes = _pdep_u64(*living, UINT64_MAX / 0xff) * 0xff;
            const uint64_t order = _pext_u64(UINT64_C(0x0706050403020100), bytes);
            const __m256i lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128((int64_t)order));
            store(dst, _mm256_permutevar8x32_epi32(load(src), lanes));
            dst += __builtin_popcount(*living);
        } else {
            for (unsigned bits = *living; bits; bits &= bits - 1)
                *dst++ = src[__builtin_ctz(bits)];
        }
    }
}

void carve_seam_dsp_init_avx2(CarveDsp *dsp)
{
    dsp->seam.energy = energy_avx2;
    dsp->seam.accumulate = accumulate_avx2;
    dsp->seam.backtrack = backtrack_avx2;
    init_dp_32(dsp);
    dsp->seam.argmin = argmin_avx2;

    /* Before Zen 3, AMD's PDEP and PEXT are microcode, and far slower than plain C. */
    if (__builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h"))
        return;
    dsp->seam.remove_column = remove_column_avx2;
    dsp->seam.gather = gather_avx2;
}
