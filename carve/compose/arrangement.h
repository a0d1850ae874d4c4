/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Divides the output into panes, and sizes the view of each. Captions that a view cannot hold get a
 * band, which is taken off the picture and scaled to the output's width:
 *
 *     +-----------------------+        +-------+
 *     |     +---+   +---+     |        | left  |
 *     |     |   |   |   |     |   ->   +-------+
 *     |     +---+   +---+     |        | right |
 *     |  [ caption's band ]   |        +-------+
 *     +-----------------------+        |caption|
 *                                      +-------+
 */

#ifndef CARVE_COMPOSE_ARRANGEMENT_H
#define CARVE_COMPOSE_ARRANGEMENT_H

#include "carve/compose/aim.h"
#include "carve/compose/needs.h"
#include "carve/compose/scheme.h"

/* A pane, and how its view may move. All is upright. */
typedef struct CarveSlot {
    CarveBounds to;
    CarveBounds view; /* of the pane's true shape; unless the role is fixed, only its size counts */
    CarveBounds limits; /* within which the view travels */
    CarveBounds kept;   /* what it has to hold; it may be empty */
    CarveBounds person; /* where the head is expected, for CARVE_ROLE_PERSON */
    CarveRole role;
} CarveSlot;

/* The main pane comes first. */
typedef struct CarveArrangement {
    int n_slots;
    CarveSlot slots[CARVE_MAX_PANES];
    /* What it shows whole of each edge's captions, and of a slide. */
    CarveBounds captions[CARVE_N_EDGES], content;
    int bands[CARVE_N_EDGES]; /* the slot of each edge's band, or 0 */
} CarveArrangement;

/* If it `keeps_scale`, a window is not enlarged to fill the room that a band leaves, so that it
 * stays as it was when a caption appears. */
CarveArrangement carve_arrange(const CarveBrief *brief, CarveScheme scheme, const CarveNeeds *needs,
                               bool keeps_scale);

/* Makes a band hold wider captions, without moving any other pane. */
void carve_widen_band(CarveArrangement *arrangement, const CarveBrief *brief, CarveEdge edge,
                      const CarveNeeds *needs);

#endif
