/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* All of an engine's detectors, and what their findings mean for a frame's features. */

#ifndef CARVE_ANALYSIS_DETECTION_H
#define CARVE_ANALYSIS_DETECTION_H

#include "carve/analysis/detector_job.h"
#include "carve/analysis/tracker.h"
#include "carve/detect/detector_set.h"

typedef struct CarveDetections {
    /* As last found in this shot. */
    CarveSpan picture[CARVE_N_AXES]; /* between black bars, or the whole frame */
    CarveFloatPlane subject;         /* from 0 to 1, at the grid's size; set if `has_subject` */
    bool has_subject;

    /* The rest is private. */
    CarveSize frame;
    int n_jobs;
    CarveDetectorJob jobs[CARVE_N_DETECTORS];
    float *scratch;
} CarveDetections;

/* As for a CarveDetectorJob. */
bool carve_detections_open(CarveDetections *detections, const CarveDetectorSet *set,
                           CarveDevice *device, CarveSimd simd);
void carve_detections_close(CarveDetections *detections);
void carve_detections_reserve(CarveDetections *detections, CarveWorkspace *workspace,
                              CarveSize grid);
void carve_detections_reset(CarveDetections *detections);
void carve_detections_move(CarveDetections *detections, CarveDevice *device);

/* Starts the detectors that are due, and takes the findings that are. Adds their boxes to `seen`.
 */
void carve_detect(CarveDetections *detections, const CarveDetectorFrame *frame,
                  CarveObservations *seen);

/* Changes a plane of evidence at the grid's size by what has been found: the subject map sharpens
 * it, people and text add to it, and bars have none. */
void carve_weigh_detections(CarveFloatPlane evidence, const CarveDetections *detections,
                            const CarveTracks *tracks, CarveOrientation orientation);

#endif
