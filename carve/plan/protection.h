/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Protection in the cells of a map, from 0 to 1. It covers all rows that a protected pixel is
 * interpolated from, and fades over a few more, so that they do not shear. */

#ifndef CARVE_PLAN_PROTECTION_H
#define CARVE_PLAN_PROTECTION_H

#include "carve/plan/cells.h"

/* `edges` are left, top, right and bottom, in pixels of a frame of `size`. */
void carve_guard_box(CarveCells *guard, const float edges[4], CarveSize size, float grip,
                     bool vertical);

/* `moved` may be NULL, or else says where the frame's pixels have gone. */
void carve_guard_mask(CarveCells *guard, CarvePlane mask, const CarveMap *moved, bool vertical);

#endif
