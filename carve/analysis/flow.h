/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Motion estimation by block matching, from coarse to fine in a pyramid. A flow says where each
 * block of a picture was in an earlier one. Blocks are compared by the sum of absolute differences
 * (SAD). */

#ifndef CARVE_ANALYSIS_FLOW_H
#define CARVE_ANALYSIS_FLOW_H

#include "carve/analysis/highpass.h"
#include "carve/dsp/dsp.h"

enum {
    CARVE_N_LEVELS = 4,  /* of the pyramid; each is half the size of the one before */
    CARVE_FLOW_STEP = 4, /* pixels between the middles of blocks, which overlap */
};

typedef struct CarveOffset {
    int x, y;
} CarveOffset;

typedef struct CarveMatch {
    CarveOffset whole; /* in whole pixels */
    float x, y;        /* the same, to a fraction of a pixel */
    int sad;
    int sharpness; /* how much the SAD grows a pixel away, in the direction where that is least */
} CarveMatch;

/* The flow at one level of the pyramid. */
typedef struct CarveFlow {
    const CarveDsp *dsp;
    CarvePlane now, before; /* high-pass pictures, which the caller sets */
    CarveMatch *matches;
    int width, height; /* in blocks */
} CarveFlow;

void carve_flow_reserve(CarveFlow *flow, CarveArena *arena, const CarveDsp *dsp, CarveSize picture);

/* A full search, of every offset up to `range` pixels each way. `range` is at most 15. */
void carve_flow_search(const CarveFlow *flow, int range);

/* A local search around the flow of the next coarser level. */
void carve_flow_refine(const CarveFlow *flow, const CarveFlow *coarse);

/* The SAD between block (x, y) and the earlier picture at an offset. */
int carve_flow_sad(const CarveFlow *flow, int x, int y, CarveOffset offset);

/* The SAD between block (x, y) and a flat one. */
int carve_flow_detail(const CarveFlow *flow, int x, int y);

#endif
