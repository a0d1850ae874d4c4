/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses how a shot is laid out. A scheme is a layout, together with what it is for. */

#ifndef CARVE_COMPOSE_SCHEME_H
#define CARVE_COMPOSE_SCHEME_H

#include "carve/compose/brief.h"
#include "carve/compose/choice.h"

typedef enum CarveScheme {
    CARVE_SCHEME_WINDOW, /* one view of the lead */
    CARVE_SCHEME_WHOLE,  /* all of the picture, less its margins */
    CARVE_SCHEME_SCREEN, /* a pane for the lead, and one for the rest */
    CARVE_SCHEME_PAIR,   /* a pane each for two people */
    CARVE_SCHEME_GROUP,  /* one view that is wide enough for all the leading heads */
    CARVE_N_SCHEMES,
} CarveScheme;

/* The schemes that the brief's layout allows, for a CarveChoice. They refer to `brief`. */
CarveAlternatives carve_schemes(const CarveBrief *brief);

/* The two alternatives of giving no room to the captions at an edge, and of giving them some. */
CarveAlternatives carve_caption_alternatives(const CarveBrief *brief, CarveEdge edge);

CarveLayout carve_scheme_layout(CarveScheme scheme);

/* Whether it may give captions a band. The others show them along with the rest. */
bool carve_scheme_has_bands(CarveScheme scheme);

#endif
