/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells which faces are talking, by how their mouths change from one picture to the next. */

#ifndef CARVE_DETECT_MOUTHS_H
#define CARVE_DETECT_MOUTHS_H

#include "carve/detect/face_pose.h"

enum {
    CARVE_MAX_MOUTHS = 16,
    CARVE_PATCH_SIDE = 8, /* samples */
};

/* A square of a face, in levels of green less their mean. */
typedef struct CarveFacePatch {
    float levels[CARVE_PATCH_SIDE * CARVE_PATCH_SIDE];
} CarveFacePatch;

typedef struct CarveSeenFace {
    CarveFacePose pose;
    CarveFacePatch mouth, bridge; /* the bridge of the nose */
} CarveSeenFace;

/* The faces of the last picture. With a count of 0, there is nothing to compare with. */
typedef struct CarveMouths {
    int count;
    CarveSeenFace faces[CARVE_MAX_MOUTHS];
} CarveMouths;

/* Sets the `speech` of up to CARVE_MAX_MOUTHS faces, from 0 to 1, and remembers them. It is 0 for a
 * face that the last picture did not have, or whose mouth is out of sight. Pictures should be about
 * 0.2 s apart, so that a talker's mouth has another shape in each. They are as for
 * carve_yunet_run(). */
void carve_watch_mouths(CarveMouths *mouths, CarvePlane rgbx, const CarveFacePose *poses, int n,
                        float *speech);

#endif
