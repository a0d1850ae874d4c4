/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The detectors that an engine uses, with their models. */

#ifndef CARVE_DETECT_DETECTOR_SET_H
#define CARVE_DETECT_DETECTOR_SET_H

#include "carve/detect/detector.h"

enum {
    CARVE_N_DETECTORS = 4,
};

/* It may start as zeros. */
typedef struct CarveDetectorSet {
    int count;
    const CarveDetector *detectors[CARVE_N_DETECTORS];
    CarveModelFile *files[CARVE_N_DETECTORS];
    unsigned missing; /* as carve_missing_detectors() */
} CarveDetectorSet;

/* As carve_set_detectors(). The set must be empty, and is so after a failure. */
CarveStatus carve_detector_set_open(CarveDetectorSet *set, unsigned flags, CarveMode mode,
                                    const char *directory, CarveLog *log);
void carve_detector_set_close(CarveDetectorSet *set);

/* Whether two sets have the same detectors, with the same models. */
bool carve_same_detectors(const CarveDetectorSet *a, const CarveDetectorSet *b);

#endif
