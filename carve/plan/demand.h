/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Says when the planner needs a frame's features. It needs none where the caller's plan has panes
 * that are only scaled, which is in most of a saved plan. */

#ifndef CARVE_PLAN_DEMAND_H
#define CARVE_PLAN_DEMAND_H

#include "carve/base/arena.h"
#include "carve/shots/shot_list.h"

/* Analysis starts this many nanoseconds before its features are needed. In that time a face comes
 * to count in full, and the planner's filters settle. */
#define CARVE_WARM_UP INT64_C(2000000000)

typedef struct CarveDemand {
    const CarveShotList *shots;
    const CarveConfig *config;
    CarveAxis axis; /* that is carved */

    /* For each shot, the first timestamp from its start on at which features are needed. */
    int64_t *needed_from;
} CarveDemand;

/* For a demand that has its first three members. They must stay as they are from here on. */
void carve_demand_reserve(CarveDemand *demand, CarveArena *arena);

/* Reads the shots, once it has its memory. */
void carve_demand_survey(CarveDemand *demand);

/* The nanoseconds from a frame's timestamp until features are needed; 0 if its own are. */
int64_t carve_time_until_demand(const CarveDemand *demand, int64_t timestamp);

#endif
