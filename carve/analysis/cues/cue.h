/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A cue is one reason to keep a part of the picture. Each is a file, and a row in CARVE_CUES. */

#ifndef CARVE_ANALYSIS_CUES_CUE_H
#define CARVE_ANALYSIS_CUES_CUE_H

#include "carve/analysis/global_motion.h"
#include "carve/analysis/thumbnail.h"
#include "carve/values/float_plane.h"

/* What is known of a key frame. */
typedef struct CarveScene {
    CarveDevice *device;
    CarveEnergy energy;
    CarvePlane cells;      /* the thumbnail's, denoised; shared */
    CarvePlane colours;    /* the same, at the grid's size */
    const CarveFlow *flow; /* since the last key, at the grid's size; NULL if that is of no use */
    CarveGlobalMotion camera;
    float step;             /* seconds since the last key */
    CarveFloatPlane slants; /* for the line cue to set: its evidence, as far as it runs aslant */
    float *scratch;         /* as large as the grid */
} CarveScene;

typedef struct CarveCue {
    size_t size; /* of `self`, which starts as zeros */
    /* May be NULL. It also runs to measure the arena, and must not write to what it takes. */
    void (*layout)(void *self, CarveArena *shared, const CarveThumbnail *thumbnail);
    /* Sets cells of the grid, which start as 0, to at most 1. */
    void (*measure)(void *self, const CarveScene *scene, CarveFloatPlane evidence);
} CarveCue;

/*
 * X(name, where CarveControls has its weight, the importance of full evidence at the usual weight,
 *   the view that needs it whatever its weight). Its file defines carve_NAME_cue.
 */
#define CARVE_WEIGHT(name) offsetof(CarveControls, name)
#define CARVE_NO_WEIGHT SIZE_MAX
/* clang-format off */
#define CARVE_CUES(X) \
    X(edge,       CARVE_NO_WEIGHT,               0.4f, CARVE_VIEW_ENERGY) \
    X(saliency,   CARVE_WEIGHT(saliency_weight), 2,    CARVE_N_VIEWS)     \
    X(motion,     CARVE_WEIGHT(motion_weight),   8,    CARVE_VIEW_MOTION) \
    X(background, CARVE_WEIGHT(motion_weight),   5,    CARVE_VIEW_MOTION) \
    X(line,       CARVE_WEIGHT(line_weight),     0.3f, CARVE_VIEW_LINES)
/* clang-format on */

#define CARVE_CUE_DECLARE(name, ...) extern const CarveCue carve_##name##_cue;
#define CARVE_CUE_ID(name, ...) CARVE_CUE_##name,
CARVE_CUES(CARVE_CUE_DECLARE)
typedef enum CarveCueId {
    CARVE_CUES(CARVE_CUE_ID) CARVE_N_CUES
} CarveCueId;
#undef CARVE_CUE_DECLARE
#undef CARVE_CUE_ID

#endif
