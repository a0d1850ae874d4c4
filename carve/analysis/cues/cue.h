/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A cue is one reason to keep a part of the picture. Each is a file, and a row in CARVE_CUES. */

#ifndef CARVE_ANALYSIS_CUES_CUE_H
#define CARVE_ANALYSIS_CUES_CUE_H

#include "carve/analysis/global_motion.h"
#include "carve/analysis/thumbnail.h"
#include "carve/values/features.h"

/* What cues are told of a sampled frame. */
typedef struct CarveScene {
    CarveDevice *device;
    CarveEnergy energy;
    CarveMirror colour;     /* the thumbnail's, denoised; both copies are up to date */
    CarvePlane grid_colour; /* the same, at the grid's size */
    /* The motion since the last sampled frame, at the grid's size. It is NULL in the first of a
     * shot, and unless a cue that is measured needs it. */
    const CarveFlow *flow;
    CarveGlobalMotion camera; /* set if there is a flow */
    float step;               /* seconds since the last sampled frame */
    float *scratch;           /* as large as the grid */
} CarveScene;

/* Where a cue puts what it finds. All of it starts as 0. */
typedef struct CarveCueOutput {
    CarveFloatPlane evidence; /* from 0 to 1; the analyser makes importance of it */
    /* A cue may set the grid's other layers itself, scaled by the weight that the user gave it. */
    CarveGrid *grid;
    float weight;
} CarveCueOutput;

typedef struct CarveCue {
    size_t size; /* of `self`, which starts as zeros */
    /* As a CarveReserveFunction. It may be NULL. */
    void (*reserve)(void *self, CarveWorkspace *workspace, const CarveThumbnail *thumbnail);
    void (*measure)(void *self, const CarveScene *scene, const CarveCueOutput *output);
    bool needs_flow;
} CarveCue;

#define CARVE_UNWEIGHTED CARVE_N_OPTIONS

/* X(name, the option that is its weight, the importance of full evidence at a weight of 1). The
 * cue's file defines carve_NAME_cue. */
/* clang-format off */
#define CARVE_CUES(X) \
    X(edge,       CARVE_UNWEIGHTED,             0.4f) \
    X(saliency,   CARVE_OPTION_SALIENCY_WEIGHT, 2)    \
    X(motion,     CARVE_OPTION_MOTION_WEIGHT,   8)    \
    X(background, CARVE_OPTION_MOTION_WEIGHT,   5)    \
    X(line,       CARVE_OPTION_LINE_WEIGHT,     0.3f)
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
