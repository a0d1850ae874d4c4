/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * Guided carving: seams at a frame's own size that heed masks, regions, cues and any energy. Seams
 * are taken from a guide, and the frame's pixels then follow the origins that this leaves.
 *
 *     ready;  start;  for each side:  carve;  remap and places
 *
 * All calls go between the back end's begin() and end(), which reports any failure.
 */

#ifndef CARVE_EXACT_GENERAL_CARVER_H
#define CARVE_EXACT_GENERAL_CARVER_H

#include "carve/analysis/tracker.h"
#include "carve/backend/context.h"
#include "carve/backend/device.h"
#include "carve/values/float_plane.h"

typedef struct CarveGuided {
    const CarveContext *context;
    CarveDevice *device;
    CarveSize largest;

    CarvePlane guide, origins; /* as they are now, with the seams running down */
    bool vertical;             /* so their rows are the frame's columns */
    int source_length;
    bool clears_down;      /* what is to be removed goes with the height, not the width */
    CarveGeneralDp search; /* the last one */

    /* Shared. */
    CarvePlane cue_marks;
    CarveMesh *knots;

    /* In the back end's room, which is reserved on first use. */
    CarvePlane marks;
    uint8_t *guides[2], *origin_planes[2], *images[2];
    uint8_t *host; /* on the host: four bytes a pixel */
    bool has_marks;
    unsigned mask_version;
} CarveGuided;

/* After each prepare(). No frame on the way may exceed `largest`. */
void carve_guided_layout(CarveGuided *guided, CarveArena *shared, const CarveContext *context,
                         CarveSize largest, CarveSize grid);

/* Gets its memory, and reads the masks. */
bool carve_guided_ready(CarveGuided *guided, CarveDevice *device);

/* Makes the guide. `cued` is as the analyser's, or has no data. */
void carve_guided_start(CarveGuided *guided, const CarveImage *held, const CarveControls *controls,
                        CarveFloatPlane cued, const CarveTracker *tracker);

/* Turns the guide, if need be. */
void carve_guided_face(CarveGuided *guided, bool vertical);

/* Sets search.pixel_costs, for the whole guide. */
void carve_guided_tolls(CarveGuided *guided);

/* Searches for one round's seams, and returns how many columns they leave alone. */
int carve_guided_search(CarveGuided *guided, int min_width, bool removes_object);

/* Takes out what is marked for removal if `removes_object`, and goes on to `length`. It stops short
 * of that where every seam would cross what is protected. */
void carve_guided_carve(CarveGuided *guided, int length, bool removes_object);

/* Makes up for what carving fell short of `length`, by spreading the origins. */
void carve_guided_stretch(CarveGuided *guided, int length);

/* Gives image `index` of two, which may also be used for other things. */
CarveImage carve_guided_image(const CarveGuided *guided, int index, CarveSize size);
CarveImage carve_guided_remap(const CarveGuided *guided, int index, const CarveImage *source);

/* With the side then scaled to `length`. */
void carve_guided_places(const CarveGuided *guided, CarvePlaces places, int length);

/* Copies one of its planes to the host, until the next call. It is empty on failure. */
CarvePlane carve_guided_fetch(const CarveGuided *guided, CarvePlane plane);

#endif
