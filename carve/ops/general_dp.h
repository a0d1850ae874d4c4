/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The general dynamic programme (DP) for seams, which takes protected pixels, pixels to be removed,
 * and forward energy. Its steps here define it, and a GPU runs them. The CPU finds the same seams
 * in seam/general_dp.c. */

#ifndef CARVE_OPS_GENERAL_DP_H
#define CARVE_OPS_GENERAL_DP_H

#include "carve/ops/pixel_cost.h"

enum {
    CARVE_UNREACHABLE = 1 << 30, /* the cost where every seam is blocked; no true cost reaches it */
};

typedef struct CarveGeneralDpParams {
    CarveEnergy energy;
    int min_width;            /* seams stop when this many columns are left */
    CarveFlag removes_object; /* they also stop at the first seam that misses the object */
    int reward;               /* what each pixel of the object takes off a seam's cost */
} CarveGeneralDpParams;

/* All planes have the working image's size. */
typedef struct CarveGeneralDp {
    CarvePlane working; /* never changes */
    /* As seams go, the rows of these two close up. `columns` holds, in 16 bits, the column of the
     * working image that each entry stands for. */
    CarvePlane pixel_costs, columns;
    CarveGeneralDpParams params;

    /* A back end that runs the steps below provides this scratch memory. */
    /* The rows of costs that it stores, and one above them. Each has a spare entry at both ends. */
    CARVE_GLOBAL int32_t *costs;
    CARVE_GLOBAL int32_t *seam; /* the latest seam's column in each row */
} CarveGeneralDp;

CARVE_INLINE CARVE_GLOBAL int32_t *carve_general_costs(const CarveGeneralDp *s, int y)
{
    return s->costs + (ptrdiff_t)(y + 1) * (s->working.width + 2) + 1;
}

/* Returns the cost of the cheapest seam to a pixel. `turn` gets 0 if that comes from the left, 1 if
 * from straight above and 2 if from the right. Among equals, straight wins, and then left. */
CARVE_INLINE int32_t carve_general_step(uint8_t *turn, const int32_t *above, uint32_t pixel_cost,
                                        int reward)
{
    const int32_t left = above[-1] + carve_cost_extra(pixel_cost, 0),
                  right = above[1] + carve_cost_extra(pixel_cost, 1);
    const int32_t first = carve_min(left, *above), best = carve_min(first, right);
    const int base = carve_cost_base(pixel_cost);
    const int32_t cost = best + (base == CARVE_PIXEL_COST_REMOVE ? -reward : base);

    *turn = (uint8_t)(right < first ? 2 : left >= *above);
    return ((base == CARVE_PIXEL_COST_WALL) | (best >= CARVE_UNREACHABLE)) ? CARVE_UNREACHABLE
                                                                           : cost;
}

/* Returns whether an entry belongs to the object that is to be removed. */
CARVE_INLINE bool carve_general_is_object(const CarveGeneralDp *s, int x, int y)
{
    return carve_cost_base(carve_pixels(s->pixel_costs, y)[x]) == CARVE_PIXEL_COST_REMOVE;
}

/* A seam gives new neighbours to four pixels around it in each row. This updates the pixel cost of
 * one of them, which `which` counts from 0 to 3. This row and those next to it must have been
 * closed up to `width` entries. */
CARVE_INLINE void carve_general_update_cost(const CarveGeneralDp *s, int y, int which, int width)
{
    const int x = s->seam[y] - 2 + which;
    CarveSquare square;

    if (x < 0 || x >= width)
        return;
    CARVE_UNROLL
    for (int i = 0; i < 9; i++) {
        const int row = carve_nearest_row(s->working, y + i / 3 - 1);
        const int column = carve_words(s->columns, row)[carve_clamp(x + i % 3 - 1, 0, width - 1)];
        square.at[i / 3][i % 3] = carve_pixels(s->working, row)[column];
    }
    carve_pixels(s->pixel_costs, y)[x] = carve_pixel_cost(&square, s->params.energy);
}

#endif
