/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Counts the frames that all engines analyse. One file of a program includes this, and the program
 * is linked with --wrap=carve_analyse. */

#ifndef TESTS_ANALYSES_H
#define TESTS_ANALYSES_H

#include "carve/analysis/analyser.h"

static int n_analyses;

void real_analyse(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                  CarveFeatures *features) __asm__("__real_carve_analyse");
void count_analysis(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                    CarveFeatures *features) __asm__("__wrap_carve_analyse");

void count_analysis(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                    CarveFeatures *features)
{
    n_analyses++;
    real_analyse(analyser, input, features);
}

#endif
