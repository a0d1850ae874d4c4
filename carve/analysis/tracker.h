/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Follows boxes from frame to frame by their overlap, so that a detector's gaps, jitter and false
 * positives do not show in the output. */

#ifndef CARVE_ANALYSIS_TRACKER_H
#define CARVE_ANALYSIS_TRACKER_H

#include "carve/base/orientation.h"
#include "carve/values/features.h"

/* A box that is seen in one frame. The members are as in CarveTrack. */
typedef struct CarveObservation {
    CarveBox box;
    CarveClass kind;
    float trust;
    bool is_detected, is_callers;
    float gaze, speech;
} CarveObservation;

typedef struct CarveObservations {
    float speed; /* of the whole picture, in widths of the frame a second; 0 if it is not known */
    int count;
    CarveObservation items[CARVE_MAX_TRACKS];
} CarveObservations;

/* The boxes that the caller gives with a frame. */
typedef struct CarveCallerBoxes {
    const CarveRegion *regions;
    const CarveDetection *detections;
    int n_regions, n_detections;
} CarveCallerBoxes;

/* Sets the observations to the caller's boxes. */
void carve_observe_caller(CarveObservations *seen, CarveCallerBoxes boxes, CarveSize frame,
                          CarveOrientation orientation);

/* Adds a detector's box, and returns it, or NULL if there is no room. That of a face grows to the
 * whole head. */
CarveObservation *carve_observe_detection(CarveObservations *seen, CarveBox box, CarveClass kind,
                                          float score, CarveSize frame,
                                          CarveOrientation orientation);

/* It may start as zeros. */
typedef struct CarveTracker {
    CarveTracks tracks;
    unsigned next_id;
    float action; /* from 0 to 1, by the recent speed of the picture */
    bool has_started;
} CarveTracker;

/* Forgets all tracks, as at a cut. The boxes of the next frame are then confirmed at once. */
void carve_tracker_reset(CarveTracker *tracker);

/* Takes the observations of a frame of `size`, which comes `step` seconds after the last. */
void carve_tracker_update(CarveTracker *tracker, const CarveObservations *seen, CarveSize size,
                          float step);

#endif
