/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The CPU's dynamic programme (DP). It finds one cheapest seam after another in a plane of
 * energies (Avidan and Shamir, 2007). An entry's cost is its energy plus the least of the three
 * costs above it. The general carver's planes may also hold walls, an object that rewards the seams
 * through it, and the extras of forward energy.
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

/* What a plane holds. All zeros stand for energies up to CARVE_MAX_ENERGY, and nothing else. */
typedef struct CarveDpRules {
    CarveEntryKind kind;
    bool has_walls; /* inside the plane */
    int reward;     /* for each entry of the object; a seam's sum is at most CARVE_COST_WALL / 2 */
} CarveDpRules;

typedef struct CarveDp {
    const CarveDsp *dsp;
    CarveDpRules rules;
    int width, height; /* the width already leaves out the latest seam */
    int n_slices;
    void **rows;   /* points to each row's entry in column 0 */
    int16_t *seam; /* the latest seam's column in each row, before its removal */

    /* The rest is private. Rows of zero energy, from row `top` to row -1, make the first band
     * whole. */
    int n_bands, top;
    int32_t **cost;  /* [b] is above band b, and [b + 1] its last row */
    CarveSpan stale; /* the costs that changed in the last row updated */
    bool fresh;      /* no seam has been found yet, so every cost has to be computed */
    struct {
        int entry_stride, cost_stride; /* in entries */
        uint8_t *entries;
        void **rows;
        int32_t *cost;
        int16_t *seam;
    } store;
} CarveDp;

void carve_dp_reserve_with(CarveDp *dp, CarveArena *arena, CarveSize size, CarveDpRules rules);

static inline void carve_dp_reserve(CarveDp *dp, CarveArena *arena, CarveSize size)
{
    carve_dp_reserve_with(dp, arena, size, (CarveDpRules){0});
}

/* Starts a new plane. It comes after carve_dp_reserve(), and before the energies are filled in. */
void carve_dp_reset(CarveDp *dp, const CarveDsp *dsp);

/* Returns row `y` of the entries, for the caller to fill. Threads may do different rows at once. */
void *carve_dp_new_row(CarveDp *dp, int y);

CarveSpan carve_dp_slice_rows(const CarveDp *dp, int slice);

/* Returns how many threads the update of this slice could keep busy. It must be the next in
 * turn. */
int carve_dp_update_threads(const CarveDp *dp, int slice);

/* Brings a slice's costs up to date. Slices go in order. With more than one thread, `loop` must be
 * free. Since the last update, only the two entries on each side of the seam in each row may have
 * changed. */
void carve_dp_update(CarveDp *dp, int slice, CarveParallelFor *loop, int n_threads);

/* Sets `seam` to the cheapest seam, and lowers `width` by one. Among equals it takes the one that
 * ends furthest left and, going up, prefers straight and then left. Returns false, and does
 * nothing, if walls block every seam. */
bool carve_dp_backtrack(CarveDp *dp);

/* Closes a slice's rows over the seam. Threads may do different slices at once. */
void carve_dp_remove(CarveDp *dp, int slice);

#endif
