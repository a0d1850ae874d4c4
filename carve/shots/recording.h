/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Plans over whole shots. It keeps each shot's glimpses until the shot ends or a minute has passed,
 * has a composer of its own go through them, and turns what that shows into shots with few keys. */

#ifndef CARVE_SHOTS_RECORDING_H
#define CARVE_SHOTS_RECORDING_H

#include "carve/compose/brief.h"
#include "carve/compose/glimpse.h"
#include "carve/shots/shot_list.h"
#include "carve/values/features.h"

typedef struct CarveRecording CarveRecording;

typedef struct CarveRecordedFrame {
    CarveFrameTime time;
    bool starts_shot;
    const CarveShot *given; /* the caller's shot that it lies in, or NULL */
    /* NULL if the frame is not composed. Otherwise it is the frame's own if that `is_sampled`, and
     * else the latest. */
    const CarveGlimpse *glimpse;
    bool is_sampled;
    CarveBrief brief;
} CarveRecordedFrame;

/* It keeps the pointer to the caller's shots. Returns NULL if out of memory. */
CarveRecording *carve_recording_new(const CarveRecorder *recorder, const CarveShotList *shots);
void carve_recording_free(CarveRecording *recording);

void carve_record(CarveRecording *recording, const CarveRecordedFrame *frame);

/* Writes all that it holds, and the rest of the caller's shots. `recording` may be NULL. */
void carve_recording_finish(CarveRecording *recording);

#endif
