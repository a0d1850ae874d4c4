/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Widens a window beyond a plain crop, so that carving can fit in subjects that lie apart. It does
 * so for what the caller protects, and otherwise only where no face or text would be warped. */

#ifndef CARVE_COMPOSE_SPREAD_H
#define CARVE_COMPOSE_SPREAD_H

#include "carve/compose/aim.h"
#include "carve/compose/choice.h"

typedef struct CarveSpread {
    CarveChoice choice;
    CarveWindow window; /* empty while the crop is enough */
    bool crops_guarded; /* more is protected than any window can hold */
} CarveSpread;

/* Goes on to the sight's first glimpse, or starts with it. `aim` describes the plain crop.
 * `strength` is how far the window may widen, from 0 for not at all to 1 for the whole picture. */
void carve_spread_renew(CarveSpread *spread, const CarveAim *aim, CarveSight sight, float strength,
                        bool starts);

/* The seconds until a face or text is in the picture, or infinity if none is in sight. */
float carve_time_until_face_or_text(CarveSight sight);

#endif
