/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Exact mode on the CPU, for one frame at a time: the width, then the height, as the width of the
 * transposed frame. */

#ifndef CARVE_EXACT_H
#define CARVE_EXACT_H

#include <stdbool.h>

#include "carve/narrow.h"

typedef struct CarveExact {
    CarveCrew crew;   /* the caller sets this once, */
    CarvePlane input; /* and this for each frame; it must stay as it is until rendered */

    CarvePlaces places[2]; /* across and down, of the sides that change */

    CarveConfig config;
    CarveArena arena;
    CarvePlane upright, transposed; /* four-byte pixels; only those that the config needs */
    CarveArena across, down;        /* where each direction lays out `narrow` */
    CarveNarrow narrow;

    /* To enlarge, each step reads one of two frames and writes the other, in the room of `across`.
     */
    uint8_t *frames[2];
    CarvePlane result;
} CarveExact;

/* The bytes that carve_exact_init() allocates. */
size_t carve_exact_memory(const CarveConfig *config);

/* How many threads, of those available, one frame can keep busy. */
int carve_exact_threads(const CarveConfig *config, int available);

bool carve_exact_init(CarveExact *exact, const CarveConfig *config);
void carve_exact_clear(CarveExact *exact);

/* Finds the seams of the input. `context` is a CarveExact, so that this can be a team's job. */
void carve_exact_analyse(void *context);

/* Writes the result of an analysis that was not interrupted. */
void carve_exact_render(CarveExact *exact, CarvePlane output);

#endif
