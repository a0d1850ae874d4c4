/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves the views of an arrangement, as a camera operator would move each. */

#ifndef CARVE_COMPOSE_CAMERAS_H
#define CARVE_COMPOSE_CAMERAS_H

#include "carve/base/log.h"
#include "carve/compose/arrangement.h"
#include "carve/compose/cast.h"
#include "carve/compose/path.h"
#include "carve/compose/spread.h"

typedef struct CarveCameras {
    CarveHead people[CARVE_MAX_PANES]; /* the head that each view of CARVE_ROLE_PERSON follows */
    CarvePath paths[CARVE_MAX_PANES][CARVE_N_AXES];
    CarveSpread spread; /* of the first view */
    CarveTrellis trellis;
} CarveCameras;

typedef struct CarveCameraInput {
    const CarveArrangement *arrangement;
    const CarveBrief *brief;
    const CarveCast *cast;
    CarveSight sight; /* for as long as the arrangement is expected to stay */
    int64_t clock, timestamp;
    bool is_guarded; /* the caller protects something */
    bool may_spread;
    const CarveLog *log;
} CarveCameraInput;

/* Sets up for an arrangement that follows `before`, which may have no framings. A view jumps only
 * on an axis on which it can no longer travel as it did. */
void carve_cameras_start(CarveCameras *cameras, const CarveCameraInput *input,
                         const CarveArrangement *before);

/* Goes on to the sight's first glimpse. */
void carve_cameras_follow(CarveCameras *cameras, const CarveCameraInput *input, bool has_new_lead);

/* Eases the first view, which must be a fixed one, to where its framing now has it. */
void carve_cameras_draw_back(CarveCameras *cameras, const CarveCameraInput *input);

CarveBounds carve_camera_view(const CarveCameras *cameras, int framing, int64_t clock);

/* Whether a person or a group is larger than its view, and stays so. */
bool carve_cameras_are_outgrown(const CarveCameras *cameras, const CarveCameraInput *input);

#endif
