/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds cuts: a frame starts a shot if no motion explains it and its colours are new. */

#ifndef CARVE_ANALYSIS_CUT_DETECT_H
#define CARVE_ANALYSIS_CUT_DETECT_H

#include "carve/analysis/flow.h"
#include "carve/analysis/histogram.h"

typedef enum CarveCutDecision {
    CARVE_SAME_SHOT,
    CARVE_NEW_SHOT, /* since the last frame that was not blind */
    CARVE_BLANK,    /* blank, or lost in a flash: it tells nothing */
} CarveCutDecision;

typedef struct CarveSignature {
    CarvePlane texture;
    float histogram[CARVE_HISTOGRAM_BINS]; /* shares of the picture */
    float brightness;                      /* the mean luma */
    int darkest, colour_range;
} CarveSignature;

typedef struct CarveCutDetector {
    CarveSignature now, last; /* the last that was not blind */
    CarvePlane luma;          /* without its black bars, and stretched to the full range */
    int16_t *scratch;
    CarveFlow flow;
    bool has_last;
    float flash_time; /* seconds for which it has been brighter than `last` */
    bool flash_hides; /* its first frame looked like a cut */
    float unrest;     /* how much has lately been unexplained between frames */
} CarveCutDetector;

/* For the top of the pyramid. */
void carve_cut_detector_layout(CarveCutDetector *shots, CarveArena *arena, const CarveDsp *dsp,
                               CarveSize size);

/* `luma` is the top of the pyramid, and `step` is in seconds since the frame before. */
CarveCutDecision carve_detect_cut(CarveCutDetector *shots, CarvePlane luma, CarvePlane cells,
                                  float step);

#endif
