/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the faces that keep their shape: the most prominent first, for as long as there is room.
 */

#ifndef CARVE_PLAN_FACES_H
#define CARVE_PLAN_FACES_H

#include "carve/plan/protection.h"

typedef struct CarveFaceChoice {
    int count;
    unsigned ids[CARVE_MAX_REGIONS]; /* of their tracks */
    bool fits;                       /* false if the one that is chosen is too large by itself */
    float margin;                    /* cells on each side, in which each may move unnoticed */
} CarveFaceChoice;

/* Chooses among the faces ahead. The output has `room` cells at their true size, of which
 * `protection` has taken some. */
CarveFaceChoice carve_choose_faces(CarveAhead ahead, const CarveCellGeometry *geometry,
                                   const CarveCells *protection, float room);

/* Adds the chosen faces wherever they are seen ahead, with a margin in cells. */
void carve_protect_faces_ahead(CarveCells *protection, const CarveCellGeometry *geometry,
                               const CarveFaceChoice *choice, CarveAhead ahead, float margin);

/* Adds them as they are in one frame, eased. */
void carve_protect_faces(CarveCells *protection, const CarveCellGeometry *geometry,
                         const CarveFaceChoice *choice, const CarveTracks *tracks);

#endif
