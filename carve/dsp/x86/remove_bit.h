/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scalar end of remove_column(), for both instruction sets. */

#ifndef CARVE_DSP_X86_REMOVE_BIT_H
#define CARVE_DSP_X86_REMOVE_BIT_H

#include <immintrin.h>
#include <string.h>

#include "carve/dsp/column_bitmap.h"

/* As carve_remove_bit(), for the set bit that has `n_below` others below it in its word. Nearly
 * always that word also holds all four neighbours, and one deposit finds them. */
CARVE_INLINE void carve_remove_nth_bit(CarveSeamNeighbours *neighbours, uint64_t *alive, int word,
                                       int n_below, int x, int width)
{
    const uint64_t bits = alive[word], bit = _pdep_u64(UINT64_C(1) << n_below, bits);
    /* If fewer than two lie below, the shift wraps, and the top of the pattern is lost. */
    uint64_t near = _pdep_u64(UINT64_C(0x1b) << ((n_below - 2) & 63), bits);

    if (__builtin_expect(__builtin_popcountll(near) < 4, 0)) {
        *neighbours = carve_remove_bit(alive, word, bit, x, width);
        return;
    }
    alive[word] = bits ^ bit;

    uint64_t columns = (uint64_t)word * 64 * (UINT64_MAX / UINT16_MAX);
    CARVE_UNROLL
    for (int i = 0; i < 4; i++, near &= near - 1)
        columns += _tzcnt_u64(near) << 16 * i;
    memcpy(neighbours, &columns, sizeof columns);
}

#endif
