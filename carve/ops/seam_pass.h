/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The arithmetic of one pass of seams, for every back end.
 *
 * A pass finds seams, and so which columns of each row are kept clear of them. Narrowing drops the
 * seams, and takes one pass. Widening doubles them instead (Avidan and Shamir, 2007): a new pixel
 * is the mean of the seam's and the one to its right. A pass doubles at most half of the columns,
 * so that it never reaches the important ones, and so widening may take several.
 */

#ifndef CARVE_OPS_SEAM_PASS_H
#define CARVE_OPS_SEAM_PASS_H

#include "carve/base/common.h"

/* Returns the length after the next pass from `length` towards `target`, in pixels. */
CARVE_INLINE int carve_pass_length(int length, int target)
{
    return carve_min(target, length + carve_max(length / 2, 1));
}

/* Returns how many columns that pass keeps clear of seams. A lone column is doubled without one. */
CARVE_INLINE int carve_pass_kept(int length, int target)
{
    return target <= length ? target : carve_max(2 * length - carve_pass_length(length, target), 1);
}

/* A binary search in `n` rising columns. Returns the index of the last one that is at most `x`,
 * once it has moved right by `shift` for each seam on its left; or -1 if there is none. */
CARVE_INLINE int carve_last_kept(CARVE_GLOBAL const uint16_t *kept, int n, int x, int shift)
{
    int last = -1;

    for (int after = n; after - last > 1;) {
        const int middle = (last + after) / 2;
        if (kept[middle] + shift * (kept[middle] - middle) <= x)
            last = middle;
        else
            after = middle;
    }
    return last;
}

/* Returns where column `x` of a widened row comes from, in half pixels. */
CARVE_INLINE int carve_inserted_source(CARVE_GLOBAL const uint16_t *kept, int n, int x)
{
    const int last = carve_last_kept(kept, n, x, 1);
    return last >= 0 && x == 2 * kept[last] - last ? 2 * kept[last] : x + last + 1;
}

/* Returns where a pass moves a point of a row that keeps `n` columns. The point and the result are
 * in units of 1 / CARVE_PLACE_UNIT pixel. */
CARVE_INLINE int carve_place_after_pass(int place, CARVE_GLOBAL const uint16_t *kept, int n,
                                        bool widens)
{
    const int x = place / CARVE_PLACE_UNIT, n_before = carve_last_kept(kept, n, x - 1, 0) + 1;
    const bool is_kept = n_before < n && kept[n_before] == x;
    const int narrowed = n_before * CARVE_PLACE_UNIT + (is_kept ? place % CARVE_PLACE_UNIT : 0);

    return widens ? 2 * place - narrowed : narrowed;
}

#endif
