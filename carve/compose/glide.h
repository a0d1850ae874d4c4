/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves a window smoothly. Each change of its target is eased on its own, and the window is the sum
 * of them. So its speed never jumps, and it comes wholly to rest when the last has run out. */

#ifndef CARVE_COMPOSE_GLIDE_H
#define CARVE_COMPOSE_GLIDE_H

#include "carve/values/bounds.h"

enum {
    CARVE_MAX_MOVES = 64,
};

typedef struct CarveMove {
    int64_t start, duration; /* nanoseconds */
    CarveWindow change;      /* of each end */
} CarveMove;

/* It starts at rest, as zeros but for the target. */
typedef struct CarveGlide {
    CarveWindow target;
    int n_moves;
    CarveMove moves[CARVE_MAX_MOVES];
} CarveGlide;

/* Sets off for a new target at `start`. With too many moves under way, it stays with the old one,
 * and returns false. */
bool carve_glide_to(CarveGlide *glide, CarveWindow target, int64_t start, int64_t duration);

/* `clock` must not be earlier than the start of any move. */
CarveWindow carve_glide_at(const CarveGlide *glide, int64_t clock);

#endif
