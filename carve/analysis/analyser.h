/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches a stream: finds its cuts, and a few times a second, in key frames, what is important. */

#ifndef CARVE_ANALYSIS_ANALYSER_H
#define CARVE_ANALYSIS_ANALYSER_H

#include "carve/analysis/cue.h"
#include "carve/analysis/shots.h"
#include "carve/context.h"

typedef enum CarveCueId {
    CARVE_CUE_EDGES,
    CARVE_CUE_SALIENCY,
    CARVE_CUE_MOTION,
    CARVE_N_CUES,
} CarveCueId;

typedef struct CarveSighting {
    CarveVerdict verdict;
    bool is_key; /* the importance and the evidence are new */
} CarveSighting;

typedef struct CarveAnalyser {
    CarveField importance; /* above 0 */
    CarveField evidence[CARVE_N_CUES];
    CarveThumbnail thumbnail;

    /* Private. */
    CarveShots shots;
    CarvePlane luma[CARVE_N_LEVELS], colours;
    CarvePlane textures[2][CARVE_N_LEVELS]; /* of the last two keys, in turn */
    CarveFlow flows[CARVE_N_LEVELS];
    void *scratch;
    void *cues[CARVE_N_CUES];
    int turn;
    int n_keys;        /* in this shot, counted up to 2 */
    int64_t since_key; /* nanoseconds */
} CarveAnalyser;

/* Needs zeros, and may be repeated. Must be cleared even if it fails, for lack of memory. */
bool carve_analyser_init(CarveAnalyser *analyser);
void carve_analyser_clear(CarveAnalyser *analyser);

/* With the same input and arena as before, what the analyser remembers stays. */
void carve_analyser_layout(CarveAnalyser *analyser, CarveArena *shared,
                           const CarveContext *context);

/* Makes the next frame a stream's first. */
void carve_analyser_reset(CarveAnalyser *analyser);

/* Makes the next frame a key, unless it is blind. */
static inline void carve_analyser_want_key(CarveAnalyser *analyser)
{
    analyser->n_keys = carve_min(analyser->n_keys, 1);
}

/* `frame` is held by `wide`, and comes `step` nanoseconds after the last. */
CarveSighting carve_analyser_see(CarveAnalyser *analyser, CarveWide *wide, const CarveImage *frame,
                                 int64_t step);

#endif
