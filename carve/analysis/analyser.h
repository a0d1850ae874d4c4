/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Watches a stream: finds its cuts, and a few times a second, in key frames, what is important. */

#ifndef CARVE_ANALYSIS_ANALYSER_H
#define CARVE_ANALYSIS_ANALYSER_H

#include "carve/analysis/cues/cue.h"
#include "carve/analysis/cut_detect.h"
#include "carve/backend/context.h"

/* What a key comes to. Its findings are these fields, one below the other. */
typedef enum CarveLayer {
    CARVE_LAYER_IMPORTANCE, /* above 0 */
    CARVE_LAYER_LINES,      /* these two are weighted */
    CARVE_LAYER_SLANTS,
    CARVE_N_LAYERS,
} CarveLayer;

static inline CarveFloatPlane carve_take_findings(CarveArena *arena, CarveSize grid)
{
    return carve_take_floats(arena, (CarveSize){grid.width, grid.height * CARVE_N_LAYERS});
}

static inline CarveFloatPlane carve_layer(CarveFloatPlane findings, CarveLayer layer)
{
    findings.height /= CARVE_N_LAYERS;
    findings.data += (int)layer * carve_floats_count(findings);
    return findings;
}

typedef struct CarveSighting {
    CarveCutDecision verdict;
    bool is_key; /* the findings and all they come from are new */
} CarveSighting;

typedef struct CarveAnalyser {
    CarveFloatPlane findings, evidence[CARVE_N_CUES];
    CarveFloatPlane cued; /* the weighted sum of the cues that have a control */
    CarvePlane cells;     /* as the cues saw them */
    CarveThumbnail thumbnail;

    /* Private. */
    const CarveContext *context;
    CarveCutDetector shots;
    CarvePlane diffused[2], diffused_luma[2];
    CarvePlane luma[CARVE_N_LEVELS], colours;
    CarvePlane textures[2][CARVE_N_LEVELS]; /* of the last two keys, in turn */
    CarveFlow flows[CARVE_N_LEVELS];
    void *scratch;
    void *cues[CARVE_N_CUES];
    int turn;
    bool has_textures; /* of the last key, which is in this shot */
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

CarveView carve_cue_view(CarveCueId cue);

/* Whether the controls turn on a cue that has a weight. */
bool carve_uses_cues(const CarveControls *controls, CarveMode mode);

/* `frame` is held by `wide`, and comes `step` nanoseconds after the last. */
CarveSighting carve_analyser_see(CarveAnalyser *analyser, CarveDevice *device,
                                 const CarveImage *frame, const CarveControls *controls,
                                 int64_t step);

#endif
