/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How a face lies in the picture, by its landmarks. */

#ifndef CARVE_DETECT_FACE_POSE_H
#define CARVE_DETECT_FACE_POSE_H

#include "carve/nn/yunet.h"

/* In pixels of the picture. */
typedef struct CarveVector {
    float x, y;
} CarveVector;

typedef struct CarveFacePose {
    CarveVector eyes, mouth; /* the middle of each */
    CarveVector across; /* to the right, tilted with the head, and as long as the face is high */
    float gaze;         /* from -1 in profile to the picture's left, to 1 in profile to its right */
} CarveFacePose;

CarveFacePose carve_face_pose(const CarveFace *face);

#endif
