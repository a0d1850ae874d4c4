/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Paints a clip, runs it through an engine, and measures what became of it.
 *
 * The clip has the pixel format of the running test's variant, which must come from one of the
 * lists below. If the format has alpha, each pixel's alpha holds the number of its input column.
 * Alpha moves with its pixel and never steers, so the output shows where each column really went.
 * In the other formats, positions are read from carve_last_map(). */

#ifndef TESTS_CLIP_H
#define TESTS_CLIP_H

#include "tests/support/scene.h"
#include "tests/support/test.h"

extern const TestVariant clip_common_formats[]; /* RGBA, I420, NV12 and P010 */
extern const TestVariant clip_alpha_formats[];  /* RGBA and A420 */
extern const TestVariant clip_rgba_only[];

/* Returns the common formats, or I420 alone where test_amount() asks for brief tests. Long clips
 * spend their time in the analysis of thumbnails, which is the same code for every format. */
const TestVariant *clip_formats_for_long_clips(void);

/* Says what to paint and how to carve it. Every member but `data` may be left zero. */
typedef struct ClipSpec {
    /* Paints the RGBA frame at `time`, in seconds. The default is scene_paint(). */
    void (*paint)(Picture picture, double time, const void *data);
    const void *data; /* It is passed to both callbacks. */
    double seconds;   /* A clip has at least one frame. */
    int rate;         /* The default is 25 frames a second. */
    bool irregular;   /* Frames come at uneven times, and the engine is told no rate. */
    bool live;        /* The engine gets no look-ahead. */
    CarveMode mode;
    CarveSize in, out; /* Sides are even. The defaults are 320x180, and half the input's width. */
    double pixel_stretch;
    unsigned detectors; /* By default there are none, so that the cues decide alone. */
    int orientation;    /* The default is upright. */
    int n_threads;      /* The default is one. */
    CarveView view;
    const CarveMask *masks[CARVE_N_MASKS];
    const CarveControls *controls;
    /* Runs before each frame is sent, for example to add regions to it. */
    void (*before_send)(CarveFrame *frame, double time);
} ClipSpec;

/* Holds the output, the reported map and the time in seconds of each frame. */
typedef struct CarvedClip {
    CarveFormat format;
    CarveSize in, out;
    int n_frames;
    CarveFrame *frames;
    CarveMap *maps;
    double *times;
} CarvedClip;

/* Each channel runs from 0 to 255. */
typedef struct Rgb {
    int r, g, b;
} Rgb;

/* Any error of the engine fails the test. The result must be released. */
CarvedClip clip_carve(ClipSpec spec);
void clip_release(CarvedClip clip);

/* Returns the first frame at or after `time`, or the last frame if there is none. */
int clip_frame_at(CarvedClip clip, double time);

/* Returns the colour of an output pixel, converted to RGB if need be. */
Rgb clip_colour(CarvedClip clip, int frame, int x, int y);

/* Says whether two output frames have the same bytes. */
bool clip_frames_equal(CarvedClip clip, int frame_a, int frame_b);

/* Returns the input column that output pixel (x, y) shows. */
double clip_source_x(CarvedClip clip, int frame, int x, int y);

/* Returns the output column to which input column `x` went, on output row `y`. A column that was
 * cropped away gives the nearer edge. */
double clip_output_x(CarvedClip clip, int frame, double x, int y);

/* Returns a disc's width in the output, divided by its width in the input. */
double clip_kept_width(CarvedClip clip, int frame, const Disc *disc);

/* Returns the mean distance, in input pixels, between what two frames show at the same place. */
double clip_map_distance(CarvedClip a, int frame_a, CarvedClip b, int frame_b);

#endif
