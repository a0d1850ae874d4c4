/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The analyser's work on a sampled frame, which measures the cues and fills the grid. It reads only
 * the thumbnail, and is two tasks that other threads can run while the caller renders:
 *
 *     denoise the luma    ->  flow, camera            \
 *                                                       cues that need the flow  ->  grid
 *     denoise the colour  ->  cues that need no flow  /
 *
 * The task that ends later goes on with the rest.
 */

#ifndef CARVE_ANALYSIS_SAMPLING_H
#define CARVE_ANALYSIS_SAMPLING_H

#include "carve/analysis/analyser.h"

/* Returns false if there is too little memory. It must be closed even then. */
bool carve_sampling_open(CarveAnalyser *analyser);
void carve_sampling_close(CarveAnalyser *analyser);

/* This comes after the thumbnail has been reserved. */
void carve_sampling_reserve(CarveAnalyser *analyser, CarveWorkspace *workspace);

/* Makes `luma` the first level of the pyramid, and fills each other level, of half the size, from
 * the one before.
 */
void carve_build_pyramid(CarveAnalyser *analyser, CarvePlane luma);

/* Until carve_analyser_finish(), the analyser and features->grid belong to the tasks. */
void carve_sampling_start(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                          CarveFeatures *features);

#endif
