/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* For tests of panes and plans. The input is a ramp whose colour tells each pixel's place, so an
 * output pixel shows where it came from. Plans lie in a folder of the test's own. */

#ifndef TESTS_RAMP_H
#define TESTS_RAMP_H

#include "tests/element/harness.h"

enum {
    RAMP_WIDTH = 200,
    RAMP_HEIGHT = 100,
};

#define RAMP_CAPS "video/x-raw,format=RGBA,width=200,height=100,framerate=25/1"
/* Reframe mode, with a window that is a quarter of the ramp's width. */
#define RAMP_WINDOW "n-threads=1 mode=reframe width=50 "
#define RAMP_PLAN(shots) "{\"version\": 1, \"shots\": [" shots "]}"

/* Makes an empty folder the current one. Leaving checks that it holds nothing but plan.json. */
void ramp_enter_folder(void);
void ramp_leave_folder(void);

/* How many files the folder holds, with hidden ones. */
int ramp_count_files(void);

void ramp_write_plan(const char *text);
gchar *ramp_read_plan(void);

/* Red is x, and green is y. */
GstBuffer *ramp_buffer(GstClockTime timestamp);

/* Frame `first` has the timestamp `first` * HARNESS_FRAME. */
void ramp_push(Harness h, int first, int count);

/* Flushes, and starts a segment in which the timestamp `start` is the stream time `time`. */
void ramp_seek(Harness h, GstClockTime start, GstClockTime time);

/* The R, G, B and A of an output pixel. */
void ramp_pixel(Harness h, GstBuffer *output, int x, int y, guint8 pixel[4]);

/* Pulls an output, and returns the x of the input that its middle shows. */
int ramp_pull_middle(Harness h);

#endif
