/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The kernel filter(), for vectors of any width. Each lane is one line of a tile, which goes
 * through these forms:
 *
 *     rows -> cells -> pairs -> sums -> cells -> rows
 *
 * A cell holds four successive bytes of each line. A pair holds two successive samples of one
 * channel, as signed words. Only the way from and to rows depends on the direction.
 */

#ifndef CARVE_DSP_X86_RESAMPLE_TILE_H
#define CARVE_DSP_X86_RESAMPLE_TILE_H

#include "carve/dsp/loops.h"
#include "carve/dsp/x86/resample_sums.h"

enum {
    PREFETCH_BYTES = 128, /* how far ahead in a row a vertical tile fetches for later ones */
};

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
    const int per_cell = 4 / size;

    for (int y = 0; y < dst.height; y += per_cell, sums += 4 / depth.bytes) {
        const Vector cell = join_sums(sums, depth);

        CARVE_UNROLL
        for (int i = 0; i < per_cell; i++, dst.data += dst.stride) {
            store_pixels(dst.data, V(srli_epi32)(cell, 8 * size * i), size);
            __builtin_prefetch(dst.data + PREFETCH_BYTES, 0, 2);
        }
    }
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

#endif
