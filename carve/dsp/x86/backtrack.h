/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The scalar end of backtrack(), for both instruction sets. */

#ifndef CARVE_DSP_X86_BACKTRACK_H
#define CARVE_DSP_X86_BACKTRACK_H

#include "carve/dsp/dsp.h"

/* Each has a bit for each lane of a row: whether a seam there goes straight up and, if it does not,
 * whether it goes right. */
typedef struct CarveTurns {
    uint32_t straight, right;
} CarveTurns;

CARVE_INLINE void carve_follow_turns(int16_t *path, const CarveTurns *turns, int left)
{
    unsigned lane = 0;
#pragma GCC unroll 16
    for (int y = CARVE_BAND - 1; y >= 0; y--) {
        const uint32_t right = turns[y].right & ~turns[y].straight;
        lane += (turns[y].straight >> lane & 1) + 2 * (right >> lane & 1);
        path[y] = (int16_t)(left + y + (int)lane);
    }
}

#endif
