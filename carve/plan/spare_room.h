/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Once the subject is known, decides who gets the room that it does not need. `speed` is as
 * in CarveOutlook. */

#ifndef CARVE_PLAN_SPARE_ROOM_H
#define CARVE_PLAN_SPARE_ROOM_H

#include "carve/plan/cells.h"

/* While the picture moves, the room goes to the subject's surroundings, into which it may move, and
 * to the middle. Left to the passing background, it would wander. While the picture rests, and in a
 * still, it is shared more evenly, out to the borders, so that nobody in a group is crushed. */
void carve_allot_spare_room(CarveCells *importance, CarveAxis axis, float speed);

/* While the picture rests, spares narrow things that stand alone, such as a distant figure. They
 * are too small to count for much, but need little room. */
void carve_spare_narrow_things(CarveCells *compressibility, const CarveCells *importance,
                               float speed);

#endif
