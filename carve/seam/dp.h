/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Finds one cheapest seam after another in a plane of energies.
 *
 * Only the last row of costs in each band of CARVE_BAND rows is stored. Removing a seam changes the
 * costs in a cone below it, in real pictures about a tenth of the width, and only that is redone.
 * The work goes down the plane in slices of whole bands, so that it stays in the cache:
 *
 *     reset, fill the energies;  for each slice: update
 *     for each seam:  trace;  for each slice: remove, mend the energies, update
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
    int width, height; /* the width is that which the last seam traced leaves */
    int n_slices;
    uint16_t **energy; /* each row's column 0; at most CARVE_MAX_ENERGY */
    int16_t *seam;     /* its column in each row, before its removal */

    /* Private. Rows of zero energy above row 0 make the first band whole. */
    int n_bands, top;
    int32_t **cost;  /* [b] is above band b, and [b + 1] its last row */
    CarveSpan stale; /* the costs that changed in the last row updated */
    bool fresh;      /* no seam has been traced, so all costs are to do */
    struct {
        int energy_stride, cost_stride; /* cells */
        uint16_t *energy, **energy_rows;
        int32_t *cost;
        int16_t *seam;
    } store;
} CarveDp;

void carve_dp_layout(CarveDp *dp, CarveArena *arena, CarveSize size);

/* Readies a layout for its energies. */
void carve_dp_reset(CarveDp *dp, const CarveDsp *dsp);

/* Makes row `y` ready and returns it, for the caller to fill. Rows may be done side by side. */
uint16_t *carve_dp_new_row(CarveDp *dp, int y);

CarveSpan carve_dp_slice_rows(const CarveDp *dp, int slice);

/* How many threads an update of this slice, the next in turn, could keep busy. */
int carve_dp_update_threads(const CarveDp *dp, int slice);

/* Brings a slice's costs up to date. Slices go in order. With more than one thread, `loop` must be
 * free. Since the last update, energies may have changed in the two cells beside the seam alone. */
void carve_dp_update(CarveDp *dp, int slice, CarveParallelFor *loop, int n_threads);

/* Sets `seam` to the cheapest: the one that ends leftmost, and going up prefers straight, then
 * left. `width` falls by one. */
void carve_dp_backtrack(CarveDp *dp);

/* Closes a slice's rows over the seam. Slices may be done side by side. */
void carve_dp_remove(CarveDp *dp, int slice);

#endif
