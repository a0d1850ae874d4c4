/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Finds cuts. A frame starts a shot if block matching cannot predict it from the frame before, and
 * that comes suddenly or with a new colour histogram. Flashes and blank frames are passed over. */

#ifndef CARVE_ANALYSIS_CUT_DETECT_H
#define CARVE_ANALYSIS_CUT_DETECT_H

#include "carve/analysis/flow.h"

enum {
    CARVE_HISTOGRAM_BINS = 8 * 8 * 8,
};

typedef enum CarveCutDecision {
    CARVE_SAME_SHOT,
    CARVE_NEW_SHOT, /* against the last frame that was not blank */
    CARVE_BLANK,    /* it shows nothing, or is lost in a flash */
} CarveCutDecision;

/* What is compared between frames. */
typedef struct CarveSignature {
    CarvePlane highpass;
    float histogram[CARVE_HISTOGRAM_BINS]; /* shares of the picture */
    float brightness;                      /* the mean luma */
    int darkest, chroma_range;
} CarveSignature;

typedef struct CarveCutDetector {
    CarveSignature now, last; /* the last that was not blank */
    bool has_last;
    CarvePlane luma; /* without its black bars, and stretched to the full range */
    int16_t *scratch;
    CarveFlow flow;
    float flash_time;      /* seconds for which frames have been brighter than `last` */
    bool flash_hides_cut;  /* the first of those looked like a cut */
    float recent_mismatch; /* a fading maximum */
} CarveCutDetector;

/* `size` is that of the top of the luma's pyramid. */
void carve_cut_detector_reserve(CarveCutDetector *detector, CarveArena *arena, const CarveDsp *dsp,
                                CarveSize size);

/* Makes the next frame that is not blank start a shot. */
void carve_cut_detector_reset(CarveCutDetector *detector);

/* Takes the top of the pyramid and the colour thumbnail, `step` seconds after the last frame. */
CarveCutDecision carve_detect_cut(CarveCutDetector *detector, CarvePlane luma, CarvePlane colour,
                                  float step);

#endif
