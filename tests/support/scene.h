/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints synthetic footage: up to two discs, which are the subjects, on a textured background. */

#ifndef TESTS_SCENE_H
#define TESTS_SCENE_H

#include "tests/support/picture.h"

/* Lengths are in pixels and times in seconds. A disc with no radius is not painted. */
typedef struct Disc {
    double x, y, radius; /* The centre is at (x, y) at time 0. */
    double speed;        /* It moves this far to the right in a second. */
    double sway;         /* It also swings this far to each side, once a second. */
    double stops_at;     /* It stands still from this time on, unless this is 0. */
    bool camouflaged;    /* It looks like the background, so only its motion gives it away. */
} Disc;

typedef struct Scene {
    uint32_t seed; /* It picks the background's colour and all textures. */
    double pan;    /* The background moves this many pixels to the left in a second. */
    Disc discs[2]; /* The first is red, and the second blue. */
    int grain;     /* Each frame gets new uniform noise of up to this many levels either way. */
} Scene;

/* Returns the column of a disc's centre at a time. */
double disc_x(const Disc *disc, double time);

/* Paints the Scene that `data` points to into an RGB picture, and leaves its alpha alone. It keeps
 * a cache, so only one thread may call it at a time. */
void scene_paint(Picture picture, double time, const void *data);

#endif
