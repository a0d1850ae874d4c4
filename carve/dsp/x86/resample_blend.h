/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernel blend_rows(), for vectors of any width. */

#ifndef CARVE_DSP_X86_RESAMPLE_BLEND_H
#define CARVE_DSP_X86_RESAMPLE_BLEND_H

#include "carve/dsp/resample_tmpl.h"
#include "carve/dsp/x86/lanes.h"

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
