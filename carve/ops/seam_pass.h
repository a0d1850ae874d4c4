/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode's way from one length to another. It narrows in one round. It widens by doubling the
 * seams that narrowing would remove, at most half of the columns in a round, so that what is dear
 * is never stretched. A new pixel is the mean of the seam's and the one to its right. */

#ifndef CARVE_OPS_SEAM_PASS_H
#define CARVE_OPS_SEAM_PASS_H

#include "carve/base/common.h"

CARVE_INLINE int carve_pass_length(int length, int target)
{
    return carve_min(target, length + carve_max(length / 2, 1));
}

/* The columns that the round's seams leave alone. A single one needs no seam to be doubled. */
CARVE_INLINE int carve_pass_kept(int length, int target)
{
    return target <= length ? target : carve_max(2 * length - carve_pass_length(length, target), 1);
}

/* The last of `n` kept whose column, plus `spread` for each seam on its left, is at most `x`;
 * or -1. */
CARVE_INLINE int carve_last_kept(const uint16_t *kept, int n, int x, int spread)
{
    int last = -1;

    for (int after = n; after - last > 1;) {
        const int middle = (last + after) / 2;
        if (kept[middle] + spread * (kept[middle] - middle) <= x)
            last = middle;
        else
            after = middle;
    }
    return last;
}

/* Where column `x` of a widened row comes from, in half pixels. */
CARVE_INLINE int carve_inserted_source(const uint16_t *kept, int n, int x)
{
    const int last = carve_last_kept(kept, n, x, 1);
    return last >= 0 && x == 2 * kept[last] - last ? 2 * kept[last] : x + last + 1;
}

/* For a place in a column that has `rank` kept on its left. */
CARVE_INLINE int carve_place_after_pass(int place, int rank, bool survives, bool widens)
{
    const int narrowed = rank * CARVE_PLACE_UNIT + (survives ? place % CARVE_PLACE_UNIT : 0);
    return widens ? 2 * place - narrowed : narrowed;
}

/* The largest frame on the way, before the height is changed and after. */
CARVE_INLINE CarveSize carve_largest_across(const CarveConfig *config)
{
    const CarveSize size = {carve_max(config->in.width, config->out.width), config->in.height};
    return size;
}

/* This one is transposed. */
CARVE_INLINE CarveSize carve_largest_down(const CarveConfig *config)
{
    const CarveSize size = {carve_max(config->in.height, config->out.height),
                            config->out.height == config->in.height ? 0 : config->out.width};
    return size;
}

CARVE_INLINE size_t carve_largest_area(const CarveConfig *config)
{
    const CarveSize across = carve_largest_across(config), down = carve_largest_down(config);
    return carve_max(across.width * across.height, down.width * down.height);
}

#endif
