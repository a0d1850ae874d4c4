/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Captions that a view cannot hold get a band, which is taken off the picture and scaled to the
 * output's width:
 *
 *     +-----------------------+        +-------+
 *     |     +---+   +---+     |        | left  |
 *     |     |   |   |   |     |   ->   +-------+
 *     |     +---+   +---+     |        | right |
 *     |  [ caption's band ]   |        +-------+
 *     +-----------------------+        | band  |
 *                                      +-------+
 */

#ifndef CARVE_COMPOSE_BANDS_H
#define CARVE_COMPOSE_BANDS_H

#include "carve/compose/framing.h"
#include "carve/compose/needs.h"
#include "carve/compose/scheme.h"

/* Whether lower captions are centred, so that others of any length may follow. */
bool carve_are_subtitles(CarveBounds captions, CarveBounds picture);

/* While more may follow, makes room for a second line above a single one. */
void carve_allow_for_subtitles(CarveNeeds *needs);

/* The rest are for an edge that has captions. This returns them with a margin. */
CarveBounds carve_padded_captions(const CarveNeeds *needs, CarveEdge edge);

/* They need no band if the view can hold them, and get none if it would cut a head. */
bool carve_needs_band(const CarveBrief *brief, CarveScheme scheme, const CarveNeeds *needs,
                      CarveEdge edge);

/* The rows of the output that their band takes, at that edge. They may be none. */
CarveWindow carve_band_rows(const CarveBrief *brief, const CarveNeeds *needs, CarveEdge edge);

/* What the band leaves of some rows of the picture. */
CarveWindow carve_rows_beside_band(CarveWindow rows, const CarveNeeds *needs, CarveEdge edge);

/* Shows the band in some rows of the output, which must not be empty. */
CarveFraming carve_place_band(const CarveBrief *brief, const CarveNeeds *needs, CarveEdge edge,
                              CarveWindow rows);

#endif
