/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs the element in a GstHarness, and feeds it pictures that are generated from their frame
 * numbers. The element is in its default mode unless the test's properties or TEST_MODE in the
 * environment choose another. Input caps that name no format get I420, as decoders give, or RGBA in
 * exact mode. The detectors are off unless the properties or harness_detect turn them on, so that
 * a result does not depend on which models are installed. */

#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include "tests/support/picture.h"
#include "tests/support/test.h"

#define HARNESS_FRAME (GST_SECOND / 25)
#define HARNESS_PATIENCE (60 * GST_SECOND)
#define HARNESS_CAPS "video/x-raw,width=64,height=48,framerate=25/1"
/* Properties with which the element holds two frames, in any mode. */
#define HARNESS_HOLDING "n-threads=2 max-frame-delay=2 lookahead=80000000"

typedef struct Harness {
    GstHarness *gst;
    GstElement *element;
    GstBus *bus;
} Harness;

/* The detect property of the harnesses that are made from now on. It starts as "none". */
extern const char *harness_detect;

/* `properties` are as in gst-launch. Either caps may be NULL. The source is live. */
Harness harness_new(const char *properties, const char *in_caps, const char *out_caps);
void harness_free(Harness h);

bool harness_is_exact(Harness h);
void harness_set_input_caps(Harness h, const char *text);

/* Frame `number`, for the current input caps, with `padding` unused samples after each row. */
GstBuffer *harness_buffer(Harness h, int number, int padding);
void harness_push(Harness h, int first, int count);

/* Checks that the next buffer out is frame `number` of size `in`, carved to `out`. Exact mode must
 * match the reference in every pixel. The other modes depend on earlier frames, so for them it
 * checks the flat rows of the I420 picture, which no change of width may alter. */
void harness_expect(Harness h, int number, CarveSize in, CarveSize out);
int harness_waiting(Harness h);

GstVideoInfo harness_input_info(Harness h);
GstVideoInfo harness_output_info(Harness h);

/* Takes all messages of a type, checks that each holds `words`, and counts them. */
int harness_messages(Harness h, GstMessageType type, const char *words);

void harness_check_not_error(GstMessage *message);
void harness_run_to_the_end(GstElement *pipeline);

/* Runs the start of a pipeline into a temporary file, and returns its name. */
gchar *harness_write_file(const gchar *description);

/* Starts GStreamer and runs the tests. Warnings from GLib are fatal, and the leak tracer gives one.
 */
int harness_main(const Test *tests, int n_tests, int argc, char **argv);
int harness_main_groups(const TestGroup *groups, int n_groups, int argc, char **argv);

#endif
