/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Changes of an arrangement that make room for more text, and need no cut. */

#ifndef CARVE_COMPOSE_AMENDMENTS_H
#define CARVE_COMPOSE_AMENDMENTS_H

#include "carve/compose/arrangement.h"

/* Adds the lower band, or makes it anew, by cropping the pane above it. Nothing else changes its
 * place or its scale, so it looks much as when a caption appears in the source. Returns false, and
 * changes nothing, if that cannot be done. */
bool carve_insert_band(CarveArrangement *arrangement, const CarveBrief *brief, CarveScheme scheme,
                       const CarveNeeds *needs);

/* Takes back a share of that insertion from the arrangement's upright panes, so that a band can
 * slide in from below. */
void carve_retract_band(CarveComposition *panes, const CarveArrangement *arrangement,
                        const CarveBrief *brief, double share);

/* Enlarges the view of CARVE_SCHEME_WHOLE for more content, within the same pane. Returns false,
 * and changes nothing, if the picture has too little for that. */
bool carve_draw_back(CarveArrangement *arrangement, const CarveBrief *brief,
                     const CarveNeeds *needs);

#endif
