/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* From importance to slack: how much of the change in length each cell takes, 1 being its fair
 * share. It comes from the order in which seams would remove the cells, and from what they cost. */

#ifndef CARVE_PLAN_COMPRESSIBILITY_H
#define CARVE_PLAN_COMPRESSIBILITY_H

#include "carve/plan/seam_order.h"
#include "carve/plan/shape.h"

/* How many of the seams a change by `ratio` would remove or insert. */
int carve_slack_seams(float ratio);

void carve_slack_from_order(CarveCells *slack, const CarveSeamOrder *order, CarveShape shape);

#endif
