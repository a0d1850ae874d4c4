/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How far each cell must keep its shape, from 0 to 1. Protection covers every row of cells that a
 * protected pixel is interpolated from, and fades over a few more, so that the picture does not
 * shear. */

#ifndef CARVE_PLAN_PROTECTION_H
#define CARVE_PLAN_PROTECTION_H

#include "carve/plan/cells.h"
#include "carve/values/features.h"

/* How boxes and masks lie on the cells. */
typedef struct CarveCellGeometry {
    CarveSize frame;
    CarveAxis axis;
    /* NULL, or where the frame's pixels have gone since an object was removed from it. */
    const CarveMap *removal;
} CarveCellGeometry;

typedef enum CarveTrackState {
    CARVE_TRACKS_SEEN,  /* the boxes as they were seen, for the plan to head for */
    CARVE_TRACKS_EASED, /* their eased edges and weights, for the frame's own mesh */
} CarveTrackState;

/* Adds the tracks, but not those which the tracks of a `later` frame show to be false positives. */
void carve_protect_tracks(CarveCells *protection, const CarveCellGeometry *geometry,
                          const CarveTracks *tracks, const CarveTracks *later,
                          CarveTrackState state);

/* Adds a mask of any size, which may have no data. */
void carve_protect_mask(CarveCells *protection, const CarveCellGeometry *geometry, CarvePlane mask);

#endif
