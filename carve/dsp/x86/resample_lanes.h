/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The kernels for resampling, for vectors of any width. The including file defines N_LANES, the
 * type Vector, V(name) for its intrinsics, and the functions that are only declared here.
 *
 * Each 32-bit lane is one line of a tile. A pixel of the result has the same filter on all lines,
 * and nearly the same centre, since a mesh seldom leans by more than a 64th of a sample for each
 * line. So the weights of all lanes lie side by side on the filter's curve, where one load and one
 * permutation fetch them. A tile goes through these forms:
 *
 *     rows -> cells -> pairs -> sums -> cells -> rows
 *
 * A cell holds four successive bytes of each line. A pair holds two successive samples of one
 * channel, as signed words. Only the way between rows and cells depends on the direction.
 */

#ifndef CARVE_DSP_X86_RESAMPLE_LANES_H
#define CARVE_DSP_X86_RESAMPLE_LANES_H

#include <stdlib.h>

#include "carve/dsp/resample_tmpl.h"

typedef int32_t Lanes __attribute__((vector_size(sizeof(Vector)), may_alias));
typedef int32_t UnalignedLanes __attribute__((vector_size(sizeof(Vector)), may_alias, aligned(1)));

/* Returns window[index % N_LANES] in each lane. */
CARVE_INLINE Vector look_up(const uint32_t *window, Vector index);
/* Returns `fresh` in the lanes where `where` is not negative, and `old` in the others. */
CARVE_INLINE Vector replace(Vector old, Vector fresh, Lanes where);
/* These move N_LANES pixels of `size` bytes, each in the low bytes of a lane. */
CARVE_INLINE Vector load_pixels(const uint8_t *pixels, int size);
CARVE_INLINE void store_pixels(uint8_t *pixels, Vector lanes, int size);
/* Transposes four vectors as a matrix of 128-bit parts, or two if they have only two parts. */
CARVE_INLINE void transpose_parts(Vector *vectors, ptrdiff_t step);
/* Returns 16 bytes in each 128-bit part. */
CARVE_INLINE Vector repeat(__m128i part);

enum {
    PHASE_SHIFT = 16 - CARVE_FILTER_BITS + 3, /* of a centre, for CARVE_MIN_TAPS taps */
    PREFETCH_BYTES = 128, /* how far ahead in a row a vertical tile fetches for later ones */
};

_Static_assert(CARVE_ONE >> PHASE_SHIFT == CARVE_MAX_PHASES, "the shift leaves the phase");

CARVE_INLINE Vector load(const void *from)
{
    return (Vector) * (const UnalignedLanes *)from;
}

CARVE_INLINE void store(void *to, Vector vector)
{
    *(UnalignedLanes *)to = (Lanes)vector;
}

CARVE_INLINE void transpose(Vector v[N_LANES])
{
    CARVE_UNROLL
    for (Vector *four = v; four < v + N_LANES; four += 4) {
        const Vector a = V(unpacklo_epi32)(four[0], four[1]),
                     b = V(unpackhi_epi32)(four[0], four[1]),
                     c = V(unpacklo_epi32)(four[2], four[3]),
                     d = V(unpackhi_epi32)(four[2], four[3]);
        four[0] = V(unpacklo_epi64)(a, c);
        four[1] = V(unpackhi_epi64)(a, c);
        four[2] = V(unpacklo_epi64)(b, d);
        four[3] = V(unpackhi_epi64)(b, d);
    }
    CARVE_UNROLL
    for (int i = 0; i < 4; i++)
        transpose_parts(v + i, 4);
}

/* Stores a pair for each channel in two bytes of two pixels. Samples of two bytes count from
 * INT16_MIN, so that all 16 bits fit. */
CARVE_INLINE Vector *split_channels(Vector *pairs, Vector words, CarveDepth depth)
{
    if (depth.bytes == 2) {
        *pairs++ = (V(srli_epi16)(words, depth.shift) & V(set1_epi16)((int16_t)depth.max)) ^
                   V(set1_epi16)(INT16_MIN);
    } else {
        *pairs++ = words & V(set1_epi16)(UINT8_MAX);
        *pairs++ = V(srli_epi16)(words, 8);
    }
    return pairs;
}

/* Stores the pairs of two successive cells, and returns their end. */
CARVE_INLINE Vector *split_cells(Vector *pairs, Vector a, Vector b, int size, CarveDepth depth)
{
    const Vector low = V(set1_epi32)(UINT16_MAX);

    if (size == 4) {
        pairs = split_channels(pairs, (a & low) | V(slli_epi32)(b, 16), depth);
        return split_channels(pairs, V(srli_epi32)(a, 16) | (b & ~low), depth);
    }
    if (size == 2)
        return split_channels(split_channels(pairs, a, depth), b, depth);

    const Vector first = repeat(
                     _mm_setr_epi8(0, -1, 1, -1, 4, -1, 5, -1, 8, -1, 9, -1, 12, -1, 13, -1)),
                 second = repeat(
                     _mm_setr_epi8(2, -1, 3, -1, 6, -1, 7, -1, 10, -1, 11, -1, 14, -1, 15, -1));
    *pairs++ = V(shuffle_epi8)(a, first);
    *pairs++ = V(shuffle_epi8)(a, second);
    *pairs++ = V(shuffle_epi8)(b, first);
    *pairs++ = V(shuffle_epi8)(b, second);
    return pairs;
}

/* The last block of the rows overlaps the one before it. */
CARVE_INLINE void read_rows(Vector *first, CarvePlane src, int ahead, int size, CarveDepth depth)
{
    for (int at = 0; at < src.width * size; at += sizeof(Vector)) {
        const ptrdiff_t x = carve_min(at, src.width * size - (int)sizeof(Vector));
        const uint8_t *row = src.data + x;
        Vector *pairs = first + x / 2 / depth.bytes;
        Vector cells[N_LANES];

        CARVE_UNROLL
        for (int y = 0; y < N_LANES; y++, row += src.stride) {
            cells[y] = load(row);
            __builtin_prefetch(row + ahead * src.stride, 0, 2);
        }
        transpose(cells);
        CARVE_UNROLL
        for (int i = 0; i < N_LANES; i += 2)
            pairs = split_cells(pairs, cells[i], cells[i + 1], size, depth);
    }
}

/* Two rows of small pixels make a pair at once. */
CARVE_INLINE void read_columns(Vector *pairs, CarvePlane src, int size, CarveDepth depth)
{
    for (const uint8_t *row = src.data; src.height; src.height -= 2, row += 2 * src.stride) {
        const Vector a = load_pixels(row, size), b = load_pixels(row + src.stride, size);

        __builtin_prefetch(row + PREFETCH_BYTES, 0, 2);
        __builtin_prefetch(row + src.stride + PREFETCH_BYTES, 0, 2);
        if (size == 4)
            pairs = split_cells(pairs, a, b, size, depth);
        else if (size == 2)
            pairs = split_channels(pairs, a | V(slli_epi32)(b, 16), depth);
        else
            *pairs++ = a | V(slli_epi32)(b, 16);
    }
}

/* Repeats the first sample of the pairs `inside` before them, and the last after them. */
CARVE_INLINE void repeat_ends(Vector *pairs, CarveSpan inside, int n_pairs, int n_channels)
{
    const Vector low = V(set1_epi32)(UINT16_MAX);

    for (int i = inside.begin * n_channels - 1; i >= 0; i--)
        pairs[i] = (pairs[i + n_channels] & low) | V(slli_epi32)(pairs[i + n_channels], 16);
    for (int i = inside.end * n_channels; i < n_pairs * n_channels; i++)
        pairs[i] = (pairs[i - n_channels] & ~low) | V(srli_epi32)(pairs[i - n_channels], 16);
}

/* Returns the cell of the first 4 / depth.bytes sums. */
CARVE_INLINE Vector join_sums(const Vector *sums, CarveDepth depth)
{
    const Vector a = V(srai_epi32)(sums[0], CARVE_WEIGHT_BITS),
                 b = V(srai_epi32)(sums[1], CARVE_WEIGHT_BITS);

    if (depth.bytes == 2)
        return V(shuffle_epi8)(
            V(slli_epi16)(V(min_epu16)(V(packus_epi32)(a, b), V(set1_epi16)((int16_t)depth.max)),
                          depth.shift),
            repeat(_mm_setr_epi8(0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15)));

    const Vector c = V(srai_epi32)(sums[2], CARVE_WEIGHT_BITS),
                 d = V(srai_epi32)(sums[3], CARVE_WEIGHT_BITS);
    return V(shuffle_epi8)(
        V(packus_epi16)(V(packs_epi32)(a, b), V(packs_epi32)(c, d)),
        repeat(_mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15)));
}

/* Each writes the sums of N_LANES cells, or of those that `dst` has room for. */
CARVE_INLINE void write_rows(CarvePlane dst, int ahead, const Vector *sums, CarveDepth depth)
{
    Vector cells[N_LANES];

    CARVE_UNROLL
    for (int i = 0; i < N_LANES; i++)
        cells[i] = join_sums(sums + i * 4 / depth.bytes, depth);
    transpose(cells);
    CARVE_UNROLL
    for (int y = 0; y < N_LANES; y++, dst.data += dst.stride) {
        store(dst.data, cells[y]);
        __builtin_prefetch(dst.data + ahead * dst.stride, 0, 2);
    }
}

CARVE_INLINE void write_columns(CarvePlane dst, const Vector *sums, int size, CarveDepth depth)
{
    for (int y = 0; y < dst.height; y += 4 / size, sums += 4 / depth.bytes) {
        const Vector cell = join_sums(sums, depth);

        CARVE_UNROLL
        for (int i = 0; i < 4 / size; i++, dst.data += dst.stride) {
            store_pixels(dst.data, V(srli_epi32)(cell, 8 * size * i), size);
            __builtin_prefetch(dst.data + PREFETCH_BYTES, 0, 2);
        }
    }
}

/*
 * The kinds of pixel that have a loop of their own: X(name, pairs, shift of a centre, is flat).
 * Pairs start at even samples, so n taps lie within n / 2 + 1 pairs while the lanes' centres are
 * within a sample of each other. A short filter is the first, which has only six taps with any
 * weight. A flat pixel has the same weights in all lanes.
 */
/* clang-format off */
#define KINDS(X) \
    X(SHORT,      4, PHASE_SHIFT,     false) \
    X(PLAIN,      5, PHASE_SHIFT,     false) \
    X(WIDE,       9, PHASE_SHIFT + 1, false) \
    X(FLAT_SHORT, 4, PHASE_SHIFT,     true)  \
    X(FLAT_PLAIN, 5, PHASE_SHIFT,     true)  \
    X(FLAT_WIDE,  9, PHASE_SHIFT + 1, true)  \
    X(STEEP,      6, PHASE_SHIFT,     false) /* eight taps, and centres within three samples */
/* clang-format on */

#define KIND_NAME(name, ...) name,
enum {
    KINDS(KIND_NAME) UNUSUAL
};

/* Where the pixels of a tile find their samples and their weights. */
typedef struct Taps {
    int32_t kind[CARVE_MAX_TILE_LENGTH];
    int32_t pair[CARVE_MAX_TILE_LENGTH];   /* the first that is read, in bytes from the tile's */
    int32_t window[CARVE_MAX_TILE_LENGTH]; /* the lowest centre's weights for that pair */
    int32_t range[CARVE_MAX_TILE_LENGTH];  /* phases from there to the highest centre */
    /* These are as in the footprint, but count from the lowest centre's phase. */
    int32_t first[CARVE_MAX_TILE_LENGTH], slope[CARVE_MAX_TILE_LENGTH];
} Taps;

/* Returns where the weights of source sample `s` lie among the curves, for a centre in phases. */
CARVE_INLINE int curve_index(int filter, int centre, int s, int shift)
{
    return (filter >> CARVE_FILTER_BITS) * CARVE_CURVE_SIZE + CARVE_CURVE_LEAD +
           CARVE_FILTER_SIZE / 2 + centre - (int)((uint32_t)s << (16 - shift));
}

static void find_taps(Taps *restrict taps, const CarveTile *tile, int n, int n_channels)
{
    const CarveFootprints *f = tile->footprints;
    const int top = tile->blends[0], bottom = tile->blends[N_LANES - 1],
              origin = tile->sources.begin;

    for (int i = 0; i < n; i++) {
        const int32_t a = f->first[i] + f->slope[i] * top, b = f->first[i] + f->slope[i] * bottom;
        const int n_taps = f->n_taps[i], is_wide = n_taps > CARVE_MIN_TAPS;
        const int shift = PHASE_SHIFT + is_wide, low = carve_min(a, b) >> shift,
                  range = (carve_max(a, b) >> shift) - low;
        const int is_near = range <= CARVE_ONE >> shift, is_short = (f->filter[i] == 0) & is_near;
        /* The second test keeps the kind from changing at every few pixels. */
        const int is_flat = (range == 0) & (abs(a - b) < 1 << (PHASE_SHIFT - 4));
        const int s = (carve_first_tap(carve_min(a, b), n_taps) + is_short) & ~1;
        const int near_kind = PLAIN - is_short + is_wide + is_flat * FLAT_SHORT,
                  far_kind = is_wide | (range > 3 * CARVE_MAX_PHASES) ? UNUSUAL : STEEP;

        taps->kind[i] = is_near & (n_taps <= 2 * CARVE_MIN_TAPS) ? near_kind : far_kind;
        taps->pair[i] = (s - origin) * (n_channels * (int)sizeof(Vector) / 2);
        taps->window[i] = curve_index(f->filter[i], low, s, shift);
        taps->range[i] = range;
        taps->first[i] = f->first[i] - (int32_t)((uint32_t)low << shift);
        taps->slope[i] = f->slope[i];
    }
}

CARVE_INLINE void add_products(Vector *sums, Vector weights, const Vector *pair, int n_channels)
{
    CARVE_UNROLL
    for (int c = 0; c < n_channels; c++)
        sums[c] = V(add_epi32)(sums[c], V(madd_epi16)(weights, pair[c]));
}

/* Adds pixel `i` to the sum of each channel. Where the mesh leans, it takes several windows. */
CARVE_INLINE void filter_usual(Vector *sums, const CarveTile *tile, const Taps *taps, ptrdiff_t i,
                               Lanes blends, int n_pairs, int shift, bool is_flat, int n_channels)
{
    const Vector index = (Vector)((taps->first[i] + taps->slope[i] * blends) >> shift);
    const Vector *pairs = (const Vector *)((const uint8_t *)tile->scratch + taps->pair[i]);
    const uint32_t *window = tile->curves + taps->window[i];
    const ptrdiff_t step = 2 * CARVE_ONE >> shift;
    Vector weights[CARVE_MIN_TAPS + 1];
    Lanes rest = (Lanes)index;

    CARVE_UNROLL
    for (int k = 0; k < n_pairs; k++)
        weights[k] =
            is_flat ? V(set1_epi32)((int32_t)window[-k * step]) : look_up(window - k * step, index);
    for (ptrdiff_t done = N_LANES; !is_flat && done <= taps->range[i]; done += N_LANES) {
        rest -= N_LANES;
        CARVE_UNROLL
        for (int k = 0; k < n_pairs; k++)
            weights[k] = replace(weights[k], look_up(window + done - k * step, index), rest);
    }
    CARVE_UNROLL
    for (int k = 0; k < n_pairs; k++)
        add_products(sums, weights[k], pairs + k * n_channels, n_channels);
}

/* Sets the sums of pixel `i`, whatever its footprint. Each round takes the lowest centre that is
 * left, and those within a window and within a sample of it. */
CARVE_INLINE void filter_unusual(Vector *out, const CarveTile *tile, ptrdiff_t i, Vector zero,
                                 int n_channels)
{
    const CarveFootprints *f = tile->footprints;
    const int n_taps = f->n_taps[i], shift = 16 - CARVE_FILTER_BITS + __builtin_ctz(n_taps);
    const int n_phases = CARVE_ONE >> shift, width = carve_min(N_LANES, n_phases + 1);
    const Lanes centres = (f->first[i] + f->slope[i] * (Lanes)load(tile->blends)) >> shift;
    const int direction = f->slope[i] < 0 ? -1 : 1, last = direction < 0 ? 0 : N_LANES - 1;

    for (int c = 0; c < n_channels; c++)
        out[c] = zero;
    for (int lane = N_LANES - 1 - last;;) {
        const int low = centres[lane], s = carve_first_tap(low * (1 << shift), n_taps) & ~1;
        const Vector *pairs =
            (const Vector *)tile->scratch + (s - tile->sources.begin) / 2 * n_channels;
        const uint32_t *window = tile->curves + curve_index(f->filter[i], low, s, shift);
        Vector sums[4] = {zero, zero, zero, zero};

        for (int k = 0; k <= n_taps / 2; k++, window -= 2 * n_phases, pairs += n_channels)
            add_products(sums, look_up(window, (Vector)(centres - low)), pairs, n_channels);
        CARVE_UNROLL
        for (int c = 0; c < n_channels; c++)
            out[c] = replace(out[c], sums[c], centres - low);
        if (centres[last] < low + width)
            return;
        while (centres[lane] < low + width)
            lane += direction;
    }
}

/* Sets the sums of some pixels, which start as `zero`. */
CARVE_INLINE void filter_pixels(Vector *restrict out, const CarveTile *tile, const Taps *taps,
                                CarveSpan pixels, Vector zero, int n_channels)
{
    const Lanes blends = (Lanes)load(tile->blends);

#define KIND_LOOP(name, n_pairs, shift, is_flat)                                                   \
    case name:                                                                                     \
        do {                                                                                       \
            Vector sums[4] = {zero, zero, zero, zero};                                             \
            filter_usual(sums, tile, taps, i, blends, n_pairs, shift, is_flat, n_channels);        \
            for (int c = 0; c < n_channels; c++)                                                   \
                *out++ = sums[c];                                                                  \
        } while (++i < pixels.end && taps->kind[i] == (name));                                     \
        break;

    for (ptrdiff_t i = pixels.begin; i < pixels.end;)
        switch (taps->kind[i]) {
            KINDS(KIND_LOOP)
        default:
            filter_unusual(out, tile, i++, zero, n_channels);
            out += n_channels;
        }
}

/* Apart from its callers, this has the registers to itself. */
__attribute__((noinline)) static void filter_channels(Vector *sums, const CarveTile *tile,
                                                      const Taps *taps, CarveSpan pixels,
                                                      Vector zero, int n_channels)
{
    if (n_channels == 1)
        filter_pixels(sums, tile, taps, pixels, zero, 1);
    else if (n_channels == 2)
        filter_pixels(sums, tile, taps, pixels, zero, 2);
    else
        filter_pixels(sums, tile, taps, pixels, zero, 4);
}

CARVE_INLINE void filter_tile(const CarveTile *tile, int size, CarveDepth depth)
{
    const int n = tile->vertical ? tile->dst.height : tile->dst.width, run = N_LANES * 4 / size;
    const Vector zero = V(set1_epi32)((1 << (CARVE_WEIGHT_BITS - 1)) +
                                      (depth.bytes == 2 ? -INT16_MIN << CARVE_WEIGHT_BITS : 0));
    const int n_channels = size / depth.bytes,
              n_inside = tile->vertical ? tile->src.height : tile->src.width;
    const CarveSpan inside = {tile->n_before / 2, (tile->n_before + n_inside) / 2};
    CarvePlane dst = tile->dst;
    Vector *pairs = tile->scratch, sums[4 * N_LANES];
    Taps taps;

    if (tile->vertical)
        read_columns(pairs + inside.begin * n_channels, tile->src, size, depth);
    else
        read_rows(pairs + inside.begin * n_channels, tile->src, tile->lines_ahead, size, depth);
    repeat_ends(pairs, inside, (tile->sources.end - tile->sources.begin) / 2, n_channels);
    find_taps(&taps, tile, n, n_channels);
    for (int i = 0; i < n; i += run) {
        filter_channels(sums, tile, &taps, (CarveSpan){i, carve_min(i + run, n)}, zero, n_channels);
        dst.data = tile->dst.data + i * (tile->vertical ? dst.stride : size);
        dst.height = carve_min(run, n - i);
        if (tile->vertical)
            write_columns(dst, sums, size, depth);
        else
            write_rows(dst, tile->lines_ahead, sums, depth);
    }
}

static void filter_lanes(const CarveTile *tile)
{
    if (tile->src.pixel_size == 1)
        filter_tile(tile, 1, (CarveDepth){1, 0, 8, UINT8_MAX});
    else if (tile->src.pixel_size == 2)
        WITH_DEPTH(tile->depth, filter_tile(tile, 2, depth));
    else
        WITH_DEPTH(tile->depth, filter_tile(tile, 4, depth));
}

/* Adds the products of a vector of each of two rows to `sums`, which are in the order that packing
 * undoes. Each lane of `weights` has those of both rows. */
CARVE_INLINE void add_row_pair(Vector sums[4], Vector a, Vector b, Vector weights, CarveDepth depth)
{
    Vector pairs[4];

    if (depth.bytes == 1) {
        const Vector low = V(unpacklo_epi8)(a, b), high = V(unpackhi_epi8)(a, b), zero = {0};
        pairs[0] = V(unpacklo_epi8)(low, zero);
        pairs[1] = V(unpackhi_epi8)(low, zero);
        pairs[2] = V(unpacklo_epi8)(high, zero);
        pairs[3] = V(unpackhi_epi8)(high, zero);
    } else {
        const Vector max = V(set1_epi16)((int16_t)depth.max);
        a = V(srli_epi16)(a, depth.shift) & max;
        b = V(srli_epi16)(b, depth.shift) & max;
        pairs[0] = V(unpacklo_epi16)(a, b);
        pairs[1] = V(unpackhi_epi16)(a, b);
    }
    for (int i = 0; i < 4 / depth.bytes; i++)
        sums[i] = V(add_epi32)(sums[i], V(madd_epi16)(pairs[i], weights));
}

CARVE_INLINE Vector pack_sums(Vector low, Vector high)
{
    return V(packs_epi32)(V(srai_epi32)(low, CARVE_WEIGHT_BITS),
                          V(srai_epi32)(high, CARVE_WEIGHT_BITS));
}

/* The last vector overlaps the one before it. */
CARVE_INLINE void blend_vectors(uint8_t *restrict out, const uint8_t *const *restrict rows,
                                const int16_t *restrict weights, int n_taps, int n_bytes,
                                CarveDepth depth)
{
    const Vector half = V(set1_epi32)(1 << (CARVE_WEIGHT_BITS - 1));

    for (int at = 0; at < n_bytes; at += sizeof(Vector)) {
        const ptrdiff_t x = carve_min(at, n_bytes - (int)sizeof(Vector));
        Vector sums[4] = {half, half, half, half};

#pragma GCC unroll 4
        for (ptrdiff_t tap = 0; tap < n_taps; tap += 2) {
            int32_t both;
            memcpy(&both, weights + tap, sizeof both);
            add_row_pair(sums, load(rows[tap] + x), load(rows[tap + 1] + x), V(set1_epi32)(both),
                         depth);
        }

        Vector result = pack_sums(sums[0], sums[1]);
        if (depth.bytes == 1)
            result = V(packus_epi16)(result, pack_sums(sums[2], sums[3]));
        else
            result = V(slli_epi16)(
                V(min_epi16)(V(max_epi16)(result, (Vector){0}), V(set1_epi16)((int16_t)depth.max)),
                depth.shift);
        store(out + x, result);
    }
}

/* Up to a reduction of four to one, a row has six taps or eight, and these stay in registers. */
static void blend_rows_lanes(uint8_t *out, const uint8_t *const *rows, const int16_t *weights,
                             int n_taps, int n, CarveDepth any_depth)
{
    if (n * any_depth.bytes < (int)sizeof(Vector))
        blend_rows_loop(out, rows, weights, n_taps, n, any_depth);
    else if (n_taps == 6)
        WITH_DEPTH(any_depth, blend_vectors(out, rows, weights, 6, n * depth.bytes, depth));
    else if (n_taps == 8)
        WITH_DEPTH(any_depth, blend_vectors(out, rows, weights, 8, n * depth.bytes, depth));
    else
        WITH_DEPTH(any_depth, blend_vectors(out, rows, weights, n_taps, n * depth.bytes, depth));
}

#endif
