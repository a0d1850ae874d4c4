/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Generated footage: discs before a landscape, seen by a camera. */

#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "tests/support/picture.h"

/* Lengths are in pixels and times in seconds. */
typedef struct Disc {
    double x, y, radius;
    double speed, sway; /* to the right; and the reach of a swing that takes a second */
    double stops_at;    /* 0: never */
    bool camouflaged;   /* it looks like the landscape, and only its motion gives it away */
} Disc;

typedef struct Scene {
    uint32_t seed; /* of the landscape */
    double pan;
    Disc discs[2];
    int grain; /* the most that is added to a colour, or taken from it */
} Scene;

double disc_x(const Disc *disc, double time);

/* The colours of an RGBA picture. `data` is a Scene. */
void scene_paint(Picture picture, double time, const void *data);

#endif
