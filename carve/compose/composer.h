/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Composes the frames of a shot, from the glimpses in sight:
 *
 *     scheme, captions and lead -> needs -> arrangement -> a path for each view -> panes
 *
 * The same code serves a live stream, which sees one glimpse, a stream with look-ahead, and a plan
 * that is made over whole shots. Views move smoothly. Panes change by a cut, except that
 * a band for captions may slide in.
 */

#ifndef CARVE_COMPOSE_COMPOSER_H
#define CARVE_COMPOSE_COMPOSER_H

#include "carve/compose/cameras.h"

/* It starts as zeros, but for the first two members. */
typedef struct CarveComposer {
    const CarveLog *log; /* may be NULL */
    bool slides_bands;   /* otherwise they appear at once, as the panes of a plan must */

    CarveBrief asked, brief; /* the latter has the layout that the other options leave */
    bool is_guarded;         /* the caller protects something, or has of late */
    int64_t guarded_at;      /* the clock when that was last in sight */
    bool is_passing;         /* the shot is too short to be composed */
    CarveChoice scheme, captions[CARVE_N_EDGES];
    CarveCast cast;

    CarveNeeds needs;
    CarveArrangement arrangement;
    int64_t cut_at, jumped_at; /* the clock when any pane last changed, and when all did */
    CarveBounds last_captions; /* the lower ones, which may outlast a shot */
    CarveCameras cameras;
} CarveComposer;

typedef struct CarveComposerInput {
    CarveBrief brief;
    CarveSight sight;
    int64_t clock, timestamp; /* of the frame, as in CarveFrameTime */
    bool starts_shot;
    int64_t next_cut; /* its clock, or INT64_MAX if none is in sight */
} CarveComposerInput;

/* Forgets the shots before, as after a seek. */
void carve_composer_reset(CarveComposer *composer);

/* Whether a frame that has no glimpse of its own must be composed too, for its options. */
bool carve_composer_is_stale(const CarveComposer *composer, const CarveBrief *brief);

/* Goes on to a frame. Returns whether the panes jump there. */
bool carve_compose(CarveComposer *composer, const CarveComposerInput *input);

/* The panes of that frame, or of one before the next that is composed. */
CarveComposition carve_composer_show(const CarveComposer *composer, int64_t clock, double position);

#endif
