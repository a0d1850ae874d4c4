/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds the parts of the output that no pane covers. */

#ifndef CARVE_RENDER_GAPS_H
#define CARVE_RENDER_GAPS_H

#include "carve/values/plan.h"

/* The panes' upper and lower edges cut the output into bands, and the panes cut each band. */
typedef struct CarveGaps {
    int count;
    CarveBox boxes[(2 * CARVE_MAX_PANES + 1) * (CARVE_MAX_PANES + 1)];
} CarveGaps;

/* The boxes do not overlap, and none is empty. */
CarveGaps carve_find_gaps(const CarvePlan *plan, CarveSize out);

#endif
