/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The search for guided seams, one step at a time, for every back end. It is slower than seams.h,
 * but takes walls, rewards and tolls that depend on the way a seam comes. */

#ifndef CARVE_SEARCH_H
#define CARVE_SEARCH_H

#include "carve/stencils/tolls.h"

enum {
    CARVE_NO_WAY = 1 << 30, /* the cost behind a wall; no true one reaches it */
};

typedef struct CarveProgress {
    int32_t width, is_over;
} CarveProgress;

/* All planes are in the back end's room, with the guide's size. */
typedef struct CarveSearch {
    CarvePlane guide;
    CarvePlane tolls, columns; /* of what is left of each row; the latter 16-bit, into the guide */
    CarvePlane turns;          /* 1 plus the step to the cell above, if a back end keeps it */
    int32_t *costs;            /* each row and one above, with a cell to spare at both ends */
    int32_t *seam;
    CarveProgress *progress; /* shared */

    CarveEnergy energy;
    int least_width;
    bool clears; /* seams go on only while they take something that is marked for removal */
    int reward;  /* what such a pixel takes off a seam's cost */
} CarveSearch;

CARVE_INLINE int32_t *carve_search_costs(const CarveSearch *s, int y)
{
    return s->costs + (ptrdiff_t)(y + 1) * (s->guide.width + 2) + 1;
}

/* Among equals: straight, then left. */
CARVE_INLINE int32_t carve_search_cell(uint8_t *turn, const int32_t *above, uint32_t toll,
                                       int reward)
{
    const int32_t left = above[-1] + carve_toll_extra(toll, 0),
                  right = above[1] + carve_toll_extra(toll, 1);
    const int32_t first = carve_min(left, *above), best = carve_min(first, right);
    const int base = carve_toll_base(toll);
    const int32_t cost = best + (base == CARVE_TOLL_REMOVE ? -reward : base);

    *turn = (uint8_t)(right < first ? 2 : left >= *above);
    return ((base == CARVE_TOLL_WALL) | (best >= CARVE_NO_WAY)) ? CARVE_NO_WAY : cost;
}

CARVE_INLINE bool carve_search_is_marked(const CarveSearch *s, int x, int y)
{
    return carve_toll_base(carve_pixels(s->tolls, y)[x]) == CARVE_TOLL_REMOVE;
}

/* Once all rows are closed to `width`: renews one of the four tolls around the seam in a row. */
CARVE_INLINE void carve_search_mend(const CarveSearch *s, int y, int which, int width)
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
    carve_pixels(s->tolls, y)[x] = carve_toll(&square, s->energy);
}

#endif
