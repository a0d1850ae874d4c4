/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A cell's compressibility is how much of the change in length it takes, where 1 is its even share.
 * It comes from the cost of the seam that would remove the cell. Unlike seams, it can be smoothed.
 */

#ifndef CARVE_PLAN_COMPRESSIBILITY_H
#define CARVE_PLAN_COMPRESSIBILITY_H

#include "carve/plan/seam_order.h"
#include "carve/plan/shape.h"

void carve_find_compressibility(CarveCells *compressibility, const CarveSeamOrder *order,
                                CarveShape shape);

#endif
