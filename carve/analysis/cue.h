/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A cue is one reason to keep a part of the picture. Each is a file, and a row in analyser.c. */

#ifndef CARVE_ANALYSIS_CUE_H
#define CARVE_ANALYSIS_CUE_H

#include "carve/analysis/camera.h"
#include "carve/analysis/field.h"
#include "carve/analysis/thumbnail.h"

/* What is known of a key frame. */
typedef struct CarveScene {
    CarveWide *wide;
    CarveEnergy energy;
    CarvePlane cells;      /* the thumbnail's, denoised; shared */
    CarvePlane colours;    /* the same, at the grid's size */
    const CarveFlow *flow; /* since the last key, at the grid's size; NULL if that is of no use */
    CarveCamera camera;
    float step;        /* seconds since the last key */
    CarveField slants; /* for the line cue to set: its evidence, as far as it runs aslant */
    float *scratch;    /* as large as the grid */
} CarveScene;

typedef struct CarveCue {
    size_t size; /* of `self`, which starts as zeros */
    /* May be NULL. It also runs to measure the arena, and must not write to what it takes. */
    void (*layout)(void *self, CarveArena *shared, const CarveThumbnail *thumbnail);
    /* Sets cells of the grid, which start as 0, to at most 1. */
    void (*measure)(void *self, const CarveScene *scene, CarveField evidence);
} CarveCue;

extern const CarveCue carve_edge_cue, carve_saliency_cue, carve_motion_cue, carve_background_cue,
    carve_line_cue;

#endif
