/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/detect/face_pose.h"

enum {
    LEFT_EYE,
    RIGHT_EYE,
    NOSE,
    LEFT_CORNER,
    RIGHT_CORNER,
};

/* In profile, the nose is this many of the box's widths from the box's middle. */
static const float profile_offset = 0.45f;

static CarveVector middle(const float a[2], const float b[2])
{
    return (CarveVector){(a[0] + b[0]) / 2, (a[1] + b[1]) / 2};
}

CarveFacePose carve_face_pose(const CarveFace *face)
{
    const CarveVector eyes = middle(face->landmarks[LEFT_EYE], face->landmarks[RIGHT_EYE]),
                      mouth = middle(face->landmarks[LEFT_CORNER], face->landmarks[RIGHT_CORNER]);
    const CarveVector nose = {face->landmarks[NOSE][0] - face->x - face->width / 2,
                              face->landmarks[NOSE][1] - face->y - face->height / 2};

    /* The tilt is that of the line from eyes to mouth, since the eyes coincide in profile. */
    const CarveVector down = {mouth.x - eyes.x, mouth.y - eyes.y};
    const float length = sqrtf(carve_square(down.x) + carve_square(down.y));
    const CarveVector right =
        length >= 1 ? (CarveVector){down.y / length, -down.x / length} : (CarveVector){1, 0};
    const float offset = (nose.x * right.x + nose.y * right.y) / face->width;

    return (CarveFacePose){eyes,
                           mouth,
                           {right.x * face->height, right.y * face->height},
                           carve_clampf(offset / profile_offset, -1, 1)};
}
