/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The search for guided seams, one step at a time, for every back end. It is slower than seams.h,
 * but takes walls, rewards and pixel_costs that depend on the way a seam comes. */

#ifndef CARVE_OPS_GENERAL_DP_H
#define CARVE_OPS_GENERAL_DP_H

#include "carve/ops/pixel_cost.h"

enum {
    CARVE_UNREACHABLE = 1 << 30, /* the cost behind a wall; no true one footprints it */
};

typedef struct CarveDpProgress {
    int32_t width, is_over;
} CarveDpProgress;

/* All planes are in the back end's room, with the guide's size. */
typedef struct CarveGeneralDp {
    CarvePlane guide;
    CarvePlane pixel_costs,
        columns;      /* of what is left of each row; the latter 16-bit, into the guide */
    CarvePlane turns; /* 1 plus the step to the cell above, if a back end keeps it */
    int32_t *costs;   /* each row and one above, with a cell to spare at both ends */
    int32_t *seam;
    CarveDpProgress *progress; /* shared */

    CarveEnergy energy;
    int min_width;
    bool removes_object; /* seams go on only while they take something that is marked for removal */
    int reward;          /* what such a pixel takes off a seam's cost */
} CarveGeneralDp;

CARVE_INLINE int32_t *carve_general_costs(const CarveGeneralDp *s, int y)
{
    return s->costs + (ptrdiff_t)(y + 1) * (s->guide.width + 2) + 1;
}

/* Among equals: straight, then left. */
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

CARVE_INLINE bool carve_general_is_object(const CarveGeneralDp *s, int x, int y)
{
    return carve_cost_base(carve_pixels(s->pixel_costs, y)[x]) == CARVE_PIXEL_COST_REMOVE;
}

/* Once all rows are closed to `width`: renews one of the four pixel_costs around the seam in a row.
 */
CARVE_INLINE void carve_general_update_cost(const CarveGeneralDp *s, int y, int which, int width)
{
    const int x = s->seam[y] - 2 + which;
    CarveSquare square;

    if (x < 0 || x >= width)
        return;
    CARVE_UNROLL
    for (int i = 0; i < 9; i++) {
        const int row = carve_nearest_row(s->guide, y + i / 3 - 1);
        square.at[i / 3][i % 3] = carve_pixels(
            s->guide, row)[carve_words(s->columns, row)[carve_clamp(x + i % 3 - 1, 0, width - 1)]];
    }
    carve_pixels(s->pixel_costs, y)[x] = carve_pixel_cost(&square, s->energy);
}

#endif
