/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the benchmarks share: clips, and timing an engine on them. */

#ifndef TESTS_BENCH_H
#define TESTS_BENCH_H

#include "tests/support/picture.h"

typedef struct Clip {
    Picture *frames; /* RGBA */
    int n_frames;
} Clip;

_Noreturn void bench_fail(const char *what, const char *why);

/* Reads binary PPM pictures, one after another, as `ffmpeg -f image2pipe -c:v ppm` writes them. */
Clip clip_read(const char *path);
void clip_free(Clip clip);

double bench_ms(void);

/* For RGBA in exact mode, and on the CPU unless `params` says CUDA. */
CarveEngine *bench_engine(CarveParams params, CarveConfig config);

/* Sends `n_frames` frames, cycling through `inputs`, and drains the engine. Returns the mean time
 * for a frame in milliseconds. */
double bench_stream_frames(CarveEngine *engine, const CarveFrame *inputs, int n_inputs,
                           int n_frames, CarveFrame *output);

/* Does the same with the pictures of a clip. */
double bench_stream(CarveEngine *engine, Clip clip, int n_frames, Picture result);

/* Reorders `values`. */
double bench_median(double *values, int n);

#endif
