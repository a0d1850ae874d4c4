/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How far each cell must keep its shape, from 0 to 1. Protection covers every row of cells that a
 * protected pixel is interpolated from, and fades over a few more, so that the picture does not
 * shear. */

#ifndef CARVE_PLAN_PROTECTION_H
#define CARVE_PLAN_PROTECTION_H

#include "carve/plan/outlook.h"

/* A cell with this much protection holds something protected, and is not just near it. */
#define CARVE_FIRM 0.95f

/* How boxes and masks lie on the cells. */
typedef struct CarveCellGeometry {
    CarveSize frame;
    CarveAxis axis;
    /* NULL, or where the frame's pixels have gone since an object was removed from it. */
    const CarveMap *removal;
    bool crops; /* true in reframe mode, where a face could crowd out what the caller protects */
} CarveCellGeometry;

typedef enum CarveTrackState {
    CARVE_TRACKS_SEEN,  /* the boxes as they were seen, for the plan to head for */
    CARVE_TRACKS_EASED, /* their eased edges and weights, for the frame's own mesh */
} CarveTrackState;

/* The pixels along the axis, and the columns of cells, that a box of the frame touches. */
CarveSpan carve_box_pixels(const CarveCellGeometry *geometry, CarveBox box);
CarveSpan carve_box_columns(const CarveCellGeometry *geometry, CarveBox box);

/* Raises the cells under a box to `weight`, with `extra` more columns on each side. */
void carve_cover_box(CarveCells *cells, const CarveCellGeometry *geometry, CarveBox box,
                     float extra, float weight);

/* The same for a track, with its eased edges. */
void carve_cover_eased_track(CarveCells *cells, const CarveCellGeometry *geometry,
                             const CarveTrack *track, float weight);

/* Adds the tracks of objects and, if it could be cropped, of the caller's text. It leaves out those
 * which the tracks of a `later` frame show to be false positives. */
void carve_protect_tracks(CarveCells *protection, const CarveCellGeometry *geometry,
                          const CarveTracks *tracks, const CarveTracks *later,
                          CarveTrackState state);

/* Adds a mask of any size, which may have no data. */
void carve_protect_mask(CarveCells *protection, const CarveCellGeometry *geometry, CarvePlane mask);

#endif
