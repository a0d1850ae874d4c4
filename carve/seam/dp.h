/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The fast path's dynamic programme (DP). It finds one cheapest seam after another in a plane of
 * energies (Avidan and Shamir, 2007). An entry's cost is its energy plus the least of the three
 * costs above it.
 *
 * Only the last row of costs in each band of CARVE_BAND rows is stored. Removing a seam changes the
 * costs in a cone below it, in real pictures about a tenth of the width, and only that is redone.
 * The work goes down the plane in slices of whole bands, so that it stays in the cache:
 *
 *     reset, fill the energies;  for each slice: update
 *     for each seam:  backtrack;  for each slice: remove, renew the energies, update
 */

#ifndef CARVE_SEAM_DP_H
#define CARVE_SEAM_DP_H

#include "carve/base/arena.h"
#include "carve/base/thread_pool.h"
#include "carve/dsp/dsp.h"

enum {
    CARVE_SLICE_BANDS = 8,
    CARVE_SLICE = CARVE_SLICE_BANDS * CARVE_BAND, /* rows */
};

typedef struct CarveDp {
    const CarveDsp *dsp;
    int width, height; /* the width already leaves out the latest seam */
    int n_slices;
    uint16_t **energy; /* points to each row's column 0; values reach CARVE_MAX_ENERGY */
    int16_t *seam;     /* the latest seam's column in each row, before its removal */

    /* The rest is private. Rows of zero energy, from row `top` to row -1, make the first band
     * whole. */
    int n_bands, top;
    int32_t **cost;  /* [b] is above band b, and [b + 1] its last row */
    CarveSpan stale; /* the costs that changed in the last row updated */
    bool fresh;      /* no seam has been found yet, so every cost has to be computed */
    struct {
        int energy_stride, cost_stride; /* in entries */
        uint16_t *energy, **energy_rows;
        int32_t *cost;
        int16_t *seam;
    } store;
} CarveDp;

void carve_dp_reserve(CarveDp *dp, CarveArena *arena, CarveSize size);

/* Starts a new plane. It comes after carve_dp_reserve(), and before the energies are filled in. */
void carve_dp_reset(CarveDp *dp, const CarveDsp *dsp);

/* Returns row `y` of the energies, for the caller to fill. Threads may do different rows at
 * once. */
uint16_t *carve_dp_new_row(CarveDp *dp, int y);

CarveSpan carve_dp_slice_rows(const CarveDp *dp, int slice);

/* Returns how many threads the update of this slice could keep busy. It must be the next in
 * turn. */
int carve_dp_update_threads(const CarveDp *dp, int slice);

/* Brings a slice's costs up to date. Slices go in order. With more than one thread, `loop` must be
 * free. Since the last update, only the two energies beside the seam in each row may have
 * changed. */
void carve_dp_update(CarveDp *dp, int slice, CarveParallelFor *loop, int n_threads);

/* Sets `seam` to the cheapest seam, and lowers `width` by one. Among equals it takes the one that
 * ends furthest left and, going up, prefers straight and then left. */
void carve_dp_backtrack(CarveDp *dp);

/* Closes a slice's rows over the seam. Threads may do different slices at once. */
void carve_dp_remove(CarveDp *dp, int slice);

#endif
