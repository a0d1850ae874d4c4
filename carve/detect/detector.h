/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A detector finds one kind of thing in a picture of its own, a few times a second. It runs as a
 * job beside the stream, so it touches nothing but its arguments. A new detector is a file that
 * fills a CarveDetector, a flag in CarveDetect, and a row in detector_set.c. */

#ifndef CARVE_DETECT_DETECTOR_H
#define CARVE_DETECT_DETECTOR_H

#include "carve/base/arena.h"
#include "carve/base/orientation.h"
#include "carve/nn/model.h"

enum {
    CARVE_MAX_FOUND_BOXES = 32,
    CARVE_MAX_MAP_AREA = 160,
    CARVE_MAX_DETECTOR_SIDE = 1024, /* pixels of a detector's picture */
};

typedef enum CarvePictureKind {
    CARVE_PICTURE_RGB,  /* upright, with four bytes a pixel: R, G, B and one unused */
    CARVE_PICTURE_LUMA, /* upright */
    /* For each axis of the stored frame, evenly spaced lines along it at their full length, as the
     * rows of a plane. A byte is the luma, or the brightest of R, G and B. */
    CARVE_PICTURE_PROBES,
} CarvePictureKind;

typedef struct CarveDetectorInput {
    CarvePlane picture, probes[CARVE_N_AXES];
    bool starts_shot;
} CarveDetectorInput;

typedef struct CarveFoundBox {
    CarveRect rect; /* in the upright picture */
    CarveClass kind;
    float score;        /* as in CarveDetection */
    float gaze, speech; /* of a face, as in CarveTrack but not smoothed */
} CarveFoundBox;

/* A detector sets one of these three things. They start as zeros. */
typedef struct CarveFindings {
    int n_boxes;
    CarveFoundBox boxes[CARVE_MAX_FOUND_BOXES];

    CarveSize map_size;
    float map[CARVE_MAX_MAP_AREA]; /* where the subject is in the upright picture, in any unit */

    CarveSpan picture[CARVE_N_AXES]; /* the stored frame's pixels between black bars */
} CarveFindings;

typedef struct CarveDetector {
    const char *name; /* as users choose it */
    CarveDetect flag;
    const CarveModelSpec *model; /* may be NULL */
    /* Nanoseconds between its runs: as a rule, and while a prominent face is in the picture. */
    int64_t interval, interval_with_face;
    /* Its last findings stand while no more than this share of the picture has changed. */
    float max_change;

    CarvePictureKind kind;
    /* The size of its picture for a frame, with even sides; transposing one transposes the other.
     * For probes, this is how many lines run down the frame and across it. */
    CarveSize (*picture_size)(CarveSize frame);

    /* Returns its state, for pictures of up to `area` pixels; or NULL if out of memory. */
    void *(*open)(const void *weights, CarveSimd simd, int area);
    void (*close)(void *self);
    void (*run)(void *self, const CarveDetectorInput *input, CarveFindings *findings);
    /* If not NULL, this is called in place of `run` while its last findings stand and have boxes.
     * It brings up to date what a small change can alter. */
    void (*refresh)(void *self, const CarveDetectorInput *input, CarveFindings *findings);
} CarveDetector;

extern const CarveDetector carve_face_detector, carve_subject_detector, carve_text_detector,
    carve_bar_detector;

/* The frame's shape at about `area` pixels and no more, with sides that are multiples of `unit` and
 * from `min_side` to CARVE_MAX_DETECTOR_SIDE. */
CarveSize carve_fit_area(CarveSize frame, int area, int unit, int min_side);

#endif
