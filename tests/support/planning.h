/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a planner on its own, with features that a test makes up, and no pixels. */

#ifndef TESTS_PLANNING_H
#define TESTS_PLANNING_H

#include "carve/plan/planner.h"

enum {
    WIDTH = 640,
    HEIGHT = 360,
    GRID_STEP = 8,   /* pixels between the grid's points */
    STEP = 40000000, /* nanoseconds between frames */
    N_FRAMES = 100,
    SUBJECT_WIDTH = 96,
};

typedef struct Stream {
    CarveDsp dsp;
    CarvePlanner *planner;
    CarveSize out;
    CarveOptions options;
    CarveFeatures *frames;
    CarvePlan plan;
} Stream;

Stream *stream_new(CarveMode mode, int out_width, int64_t lookahead);
void stream_free(Stream *s);

/* From `first` on, the frames show a subject whose left edge is at `x`. */
void put_subject(Stream *s, int first, int x);

/* Frames are planned in order. */
const CarvePane *plan_frame(Stream *s, int index);

/* In the last plan, the output's pixels that show the source's row `y` from `x` on for `width`. */
double shown_width(const Stream *s, int x, int y, int width);

/* That over `width`, on the middle row. */
static inline double scale_of(const Stream *s, int x, int width)
{
    return shown_width(s, x, HEIGHT / 2, width) / width;
}

#endif
