/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Turns frames into CarveFeatures. It looks for a cut and follows boxes in every frame, runs the
 * detectors when they are due, and measures the cues in about 15 frames a second, which are called
 * sampled. */

#ifndef CARVE_ANALYSIS_ANALYSER_H
#define CARVE_ANALYSIS_ANALYSER_H

#include <stdatomic.h>

#include "carve/analysis/cues/cue.h"
#include "carve/analysis/cut_detect.h"
#include "carve/analysis/detection.h"
#include "carve/base/options.h"

typedef struct CarveAnalysisInput {
    CarveDeviceImage image;
    CarveFrameTime time;
    CarveCallerBoxes boxes;
    CarveOptions options; /* resolved for the mode */
    unsigned extra_cues;  /* a bit for each CarveCueId that is measured even if it has no weight */
    bool finds_margins;   /* otherwise the grid's `detail` and `flat_share` are not set */
    bool may_linger;      /* the grid need not be complete before carve_analyser_finish() */
} CarveAnalysisInput;

enum {
    CARVE_N_SAMPLING_TASKS = 2,
};

/* The work of sampling.h that is under way. */
typedef struct CarveSampling {
    CarveFeatures *features;  /* NULL if there is none */
    CarveAnalysisInput input; /* its image and boxes are not valid */
    CarveDevice *device;
    CarveParallelFor *loop;
    atomic_int n_ended;
    atomic_bool has_failed;
} CarveSampling;

typedef struct CarveAnalyser {
    /* These are of the last sampled frame, and may be read while `n_sampled` is not 0. */
    CarveGrid grid;
    CarveFloatPlane evidence[CARVE_N_CUES];
    CarveFloatPlane
        weighted; /* the part of the importance that is from detectors, and cues with a weight */
    CarveMirror colour; /* as the cues saw it */
    int n_sampled;      /* frames in this shot, counted up to 2 */

    CarveDetections detections;

    /* The rest is private. */
    CarveWorkspace workspace;
    CarveDsp dsp; /* a copy, as the analyser may outlive the engine that made it */
    CarveFormat format;
    CarveSize size;

    CarveThumbnail thumbnail;
    CarveCutDetector cut_detector;
    const CarveFlow *flow; /* these two are as the cues last saw them */
    CarveGlobalMotion camera;
    CarveTracker tracker;
    void *cues[CARVE_N_CUES];
    int64_t clock, since_sampled; /* nanoseconds since it was reset, and since the last sample */

    CarveDevicePlane diffused_colour[2], diffused_luma[2];
    CarvePlane denoised_colour, denoised_luma, grid_colour;
    CarvePlane pyramid[CARVE_N_LEVELS];
    CarvePlane highpass[2][CARVE_N_LEVELS]; /* of the last two sampled frames */
    int newest;                             /* which of those two is the later */
    bool has_highpass;                      /* of the last sampled frame, which is in this shot */
    CarveFlow flows[CARVE_N_LEVELS];
    void *scratch[CARVE_N_SAMPLING_TASKS];
    CarveSampling sampling;
} CarveAnalyser;

/* Readies an analyser, which must be all zeros, for the input of the device's configuration. */
CarveStatus carve_analyser_configure(CarveAnalyser *analyser, CarveDevice *device,
                                     const CarveDsp *dsp, const CarveDetectorSet *detectors);

/* Frees its memory, also after a failure. */
void carve_analyser_release(CarveAnalyser *analyser);

/* Whether it is ready for the input of a configuration. */
bool carve_analyser_suits(const CarveAnalyser *analyser, const CarveConfig *config);

/* Finishes its work on its device, and goes on with another, which can share that one's buffers. */
void carve_analyser_move(CarveAnalyser *analyser, CarveDevice *device);

/* Has the next frame sampled, whether or not that is due. */
void carve_analyser_sample_next(CarveAnalyser *analyser);

/* Makes the next frame the first of a stream. */
void carve_analyser_reset(CarveAnalyser *analyser);

/* Whether resolved options give any cue a weight. */
bool carve_uses_cues(const CarveOptions *options);

/* Whether two sets of resolved options agree in all that analysis reads. */
bool carve_analyse_alike(const CarveOptions *a, const CarveOptions *b);

/* The analyser's `weighted`, or a plane without data if nothing of this shot has been sampled. */
static inline CarveFloatPlane carve_weighted_importance(const CarveAnalyser *analyser)
{
    return analyser->n_sampled ? analyser->weighted : (CarveFloatPlane){0};
}

/* This goes between the device's begin() and end(). If the device fails, the frame counts as blank.
 */
void carve_analyse(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                   CarveFeatures *features);

/* Returns when the last frame's grid is complete. The other calls that change the analyser start
 * with this. */
void carve_analyser_finish(CarveAnalyser *analyser);

#endif
