/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The path of a view along one axis. A Viterbi pass over the glimpses in sight pays for bad
 * framing, for every second of a pan, and most for setting off or turning back. So the view is
 * locked off when it can be. Its steps are taken half a pan early, and a CarveGlide then smooths
 * them. */

#ifndef CARVE_COMPOSE_PATH_H
#define CARVE_COMPOSE_PATH_H

#include "carve/compose/aim.h"
#include "carve/compose/glide.h"

typedef enum CarveHeading {
    CARVE_HEADING_NONE,
    CARVE_HEADING_BACK,
    CARVE_HEADING_ON,
    CARVE_N_HEADINGS,
} CarveHeading;

typedef struct CarveStep {
    uint8_t place, heading;
} CarveStep;

/* Scratch, which paths may share: the best step into each glimpse, from each state before it. */
typedef struct CarveTrellis {
    CarveStep steps[CARVE_MAX_SIGHT][CARVE_N_HEADINGS][CARVE_N_PLACES];
} CarveTrellis;

typedef struct CarvePath {
    CarveGlide glide;
    CarveStep last;         /* that was taken, with the heading of the last that moved */
    int64_t taken_until;    /* the clock of its glimpse */
    int64_t moved_at;       /* the same for the last that moved */
    int n_planned, n_taken; /* of `places`, which has one for each glimpse */
    uint8_t places[CARVE_MAX_SIGHT];
} CarvePath;

typedef struct CarvePathInput {
    const CarveAim *aim;
    CarveSight sight;
    int64_t clock;  /* of the frame that is being planned */
    float pan_time; /* seconds */
    CarveTrellis *trellis;
} CarvePathInput;

/* Jumps to the best place. */
void carve_path_start(CarvePath *path, const CarvePathInput *input);

/* Goes on by a glimpse. Returns whether the view was at rest, and now sets off. */
bool carve_path_follow(CarvePath *path, const CarvePathInput *input);

/* Drops the steps that were planned, since the aim has changed. */
static inline void carve_path_rethink(CarvePath *path)
{
    path->n_planned = path->n_taken = 0;
}

#endif
