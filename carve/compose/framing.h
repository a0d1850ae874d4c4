/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A framing is a pane, together with how its view may move. All of it is upright. */

#ifndef CARVE_COMPOSE_FRAMING_H
#define CARVE_COMPOSE_FRAMING_H

#include "carve/compose/aim.h"
#include "carve/compose/brief.h"

typedef struct CarveFraming {
    CarveBounds to;
    CarveBounds view; /* of the pane's true shape; unless the role is fixed, only its size counts */
    CarveBounds limits; /* within which the view travels */
    CarveBounds kept;   /* what it has to hold; it may be empty */
    CarveBounds person; /* where the head is expected, for CARVE_ROLE_PERSON */
    CarveRole role;
} CarveFraming;

/* Moves both ends of a part of the output to where a pane may end. */
CarveWindow carve_snap(const CarveBrief *brief, CarveWindow to, CarveAxis axis);

/* Returns a fixed framing that shows `wanted` as large as `room` allows, with as much around it as
 * fills the room. If `limits` has too little for that, the pane takes only the room's middle. */
CarveFraming carve_contain(const CarveBrief *brief, CarveBounds room, CarveBounds wanted,
                           CarveBounds limits);

#endif
