/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Where each block of a picture was in an earlier one, found from coarse to fine. */

#ifndef CARVE_ANALYSIS_FLOW_H
#define CARVE_ANALYSIS_FLOW_H

#include "carve/analysis/highpass.h"
#include "carve/dsp/dsp.h"

enum {
    CARVE_FLOW_STEP = 4, /* pixels between the middles of blocks, which overlap */
};

typedef struct CarveOffset {
    int x, y;
} CarveOffset;

typedef struct CarveMatch {
    CarveOffset whole;
    float x, y;     /* the same, to a fraction of a pixel */
    int difference; /* that is left there */
    int sharpness;  /* how much it grows a pixel away, in the direction where that is least */
} CarveMatch;

/* Of one level. */
typedef struct CarveFlow {
    const CarveDsp *dsp;
    CarvePlane now, before; /* textures */
    CarveMatch *matches;
    int width, height; /* in blocks */
} CarveFlow;

void carve_flow_layout(CarveFlow *flow, CarveArena *arena, CarveSize texture);

/* Tries every offset up to `reach` pixels each way. */
void carve_flow_search(const CarveFlow *flow, int reach);

/* Starts from the flow of the level above. */
void carve_flow_refine(const CarveFlow *flow, const CarveFlow *coarse);

/* The difference between block (x, y) and the earlier picture at an offset. */
int carve_flow_difference(const CarveFlow *flow, int x, int y, CarveOffset offset);

/* The difference between block (x, y) and a flat one. */
int carve_flow_detail(const CarveFlow *flow, int x, int y);

#endif
