/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the lead among the people of a shot: whoever speaks, and else the most prominent. */

#ifndef CARVE_COMPOSE_CAST_H
#define CARVE_COMPOSE_CAST_H

#include "carve/compose/choice.h"

/* It starts each shot as zeros. */
typedef struct CarveCast {
    CarveHead people[CARVE_MAX_ALTERNATIVES]; /* as last seen; a place without a weight is free */
    CarveChoice lead;
} CarveCast;

/* Goes on to the sight's first glimpse. Returns whether there is a new lead. Unless it
 * `may_switch`, there is one only if the old lead has gone. */
bool carve_cast_renew(CarveCast *cast, CarveSight sight, bool may_switch);

/* It has no weight if nobody is there. */
static inline CarveHead carve_lead(const CarveCast *cast)
{
    return cast->people[cast->lead.taken];
}

#endif
