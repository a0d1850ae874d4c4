/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Chooses the faces that keep their shape: the most prominent first, for as long as there is room.
 */

#ifndef CARVE_PLAN_FACES_H
#define CARVE_PLAN_FACES_H

#include "carve/plan/protection.h"

enum {
    CARVE_MAX_KEPT_FACES = 32,
};

typedef struct CarveKeptFace {
    unsigned id; /* of its track */
    bool is_chosen;
    float excess; /* cells by which it is too large, which only the leading face can be */
    float level;  /* eases towards 1 while it is chosen and has no excess, and else towards 0 */
} CarveKeptFace;

/* It starts each shot as zeros. */
typedef struct CarveKeptFaces {
    int count, n_chosen;
    CarveKeptFace items[CARVE_MAX_KEPT_FACES];
    float margin; /* cells on each side, in which each may move unnoticed */
} CarveKeptFaces;

/* Chooses among the faces ahead. The output has `room` cells at their true size, of which
 * `protection` has taken some. With no room, none is chosen. */
void carve_choose_faces(CarveKeptFaces *faces, CarveAhead ahead, const CarveCellGeometry *geometry,
                        const CarveCells *protection, float room);

/* Eases the levels. `progress` is the time that has passed, over that of a whole change. */
void carve_ease_faces(CarveKeptFaces *faces, float progress);

/* Protects the chosen faces wherever they are seen ahead, with a margin in cells. If a window has
 * to crop a face, only its middle is protected, so that the window centres on it. */
void carve_protect_faces_ahead(CarveCells *protection, const CarveCellGeometry *geometry,
                               const CarveKeptFaces *faces, CarveAhead ahead, float margin);

/* Protects the faces where they are in the first frame, each as far as its level says. This matters
 * where the smoothed compressibility has not caught up with a face. */
void carve_protect_faces(CarveCells *protection, CarveCells *compressibility,
                         const CarveCellGeometry *geometry, const CarveKeptFaces *faces,
                         CarveAhead ahead);

/* Gives all the rows through a face the same compressibility, so that it does not lean. That is
 * their mean, or that of a row among them which `is_fixed`. The rows from there to the next fixed
 * one change evenly, so that an upright line tilts but does not curve. */
void carve_keep_faces_upright(CarveCells *compressibility, const CarveCells *protection,
                              const bool is_fixed[CARVE_MAP_ROWS]);

#endif
