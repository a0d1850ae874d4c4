/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs generated footage through an engine, and reads the maps off the results: alpha, which moves
 * with its pixel and never steers, carries each source column's number. */

#ifndef TESTS_FILM_H
#define TESTS_FILM_H

#include "tests/support/scene.h"

typedef struct Script {
    void (*paint)(Picture picture, double time, const void *data); /* NULL: scene_paint() */
    const void *data;
    double seconds;
    int rate;       /* 0: 25 frames a second */
    bool irregular; /* frames come at uneven times, at no declared rate */
    bool live;
    CarveMode mode;
    CarveSize in, out; /* zeros: 320x180, and half as wide */
    CarveView view;
    const CarveMask *masks[CARVE_N_MASKS];
    const CarveControls *controls;
    /* May be NULL. It runs before each frame is sent. */
    void (*direct)(CarveEngine *engine, CarveFrame *frame, double time, const void *data);
} Script;

typedef struct Film {
    CarveSize in;
    int n_frames;
    Picture *frames;
    CarveMap *maps;
    double *times;
} Film;

Film film_shoot(Script script);
void film_free(Film film);

/* The first at or after a time, or else the last. */
int film_frame_at(Film film, double time);

/* The source column of an output column, and the other way round, near row `y`. */
double film_origin(Film film, int frame, int x, int y);
double film_place(Film film, int frame, double x, int y);

/* The share of its width that a disc keeps. */
double film_kept(Film film, int frame, const Disc *disc);

/* How far apart the maps of two frames are, in source pixels on average. */
double film_distance(Film a, int frame_a, Film b, int frame_b);

#endif
