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
    const CarveThumbnail *thumbnail;
    CarvePlane colours;    /* cells, at the grid's size */
    const CarveFlow *flow; /* since the last key, at the grid's size; NULL in a shot's first */
    CarveCamera camera;
    float step;     /* seconds since the last key */
    float *scratch; /* as large as the grid */
} CarveScene;

typedef struct CarveCue {
    size_t size; /* of `self`, which starts as zeros */
    /* May be NULL. It also runs to measure the arena, and must not write to what it takes. */
    void (*layout)(void *self, CarveArena *shared, const CarveThumbnail *thumbnail);
    /* Sets each cell of the grid, from 0 to 1. */
    void (*measure)(void *self, const CarveScene *scene, CarveField evidence);
} CarveCue;

extern const CarveCue carve_edge_cue, carve_saliency_cue, carve_motion_cue;

#endif
