/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs one detector beside the stream. Its picture is made at one frame, and its findings are taken
 * at a later one that the timestamps fix, so the output never depends on how long the job takes. */

#ifndef CARVE_ANALYSIS_DETECTOR_JOB_H
#define CARVE_ANALYSIS_DETECTOR_JOB_H

#include "carve/analysis/global_motion.h"
#include "carve/analysis/thumbnail.h"
#include "carve/base/thread_pool.h"
#include "carve/detect/detector.h"
#include "carve/values/features.h"

/* What a job is told of each frame. */
typedef struct CarveDetectorFrame {
    const CarveDeviceImage *image;
    CarvePlane grid_luma; /* at the grid's size, to tell whether the picture has changed */
    /* The motion into the last sampled frame. The flow is NULL if there is none. */
    const CarveFlow *flow;
    CarveGlobalMotion camera;
    int64_t clock;
    CarveOrientation orientation;
    bool starts_shot, is_blank;
    bool has_face; /* that is prominent */
} CarveDetectorFrame;

typedef struct CarveDetectorJob {
    CarveFindings findings;
    CarveOrientation orientation; /* with which they were found */

    /* The rest is private. */
    const CarveDetector *detector;
    void *state;
    CarveDevice *device;
    CarveJob job;
    CarveThumbnail thumbnail;
    CarveMirror probes[CARVE_N_AXES];
    uint8_t *upright;
    CarvePlane reference; /* the grid's luma when it last ran */
    bool starts_shot;
    bool is_refresh; /* the job only refreshes the last findings */
    bool has_run;    /* in this shot */
    bool is_pending; /* its findings have yet to be taken */
    int64_t started; /* on the frames' clock */
} CarveDetectorJob;

/* The job starts as zeros, and is for the input of the device's configuration. It must be closed
 * even if this fails, for lack of memory. */
bool carve_detector_job_open(CarveDetectorJob *job, const CarveDetector *detector,
                             const void *weights, CarveDevice *device, CarveSimd simd);
void carve_detector_job_close(CarveDetectorJob *job);

/* As a CarveReserveFunction, for a job that is open. */
void carve_detector_job_reserve(CarveDetectorJob *job, CarveWorkspace *workspace, CarveSize grid);

/* Waits for a run that is under way, and forgets it. */
void carve_detector_job_reset(CarveDetectorJob *job);

/* Waits for a run that is under way, and keeps its findings. Later runs use `device`. */
void carve_detector_job_move(CarveDetectorJob *job, CarveDevice *device);

/* These two are called for every frame. The first starts a run if one is due. The second returns
 * whether the findings apply from this frame on, and then waits for them. They must be read before
 * the next start. Taking comes after the start in the first frame of a shot, and else before it. */
void carve_detector_job_start(CarveDetectorJob *job, const CarveDetectorFrame *frame);
bool carve_detector_job_take(CarveDetectorJob *job, const CarveDetectorFrame *frame);

#endif
