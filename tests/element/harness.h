/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element in a GstHarness, fed with pictures that follow from their frame numbers. */

#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include "tests/support/picture.h"
#include "tests/support/test.h"

#define HARNESS_FRAME (GST_SECOND / 25)
#define HARNESS_PATIENCE (60 * GST_SECOND)
#define HARNESS_CAPS "video/x-raw,format=RGBA,width=64,height=48,framerate=25/1"
#define HARNESS_HOLDING "n-threads=2 max-frame-delay=2"

typedef struct Harness {
    GstHarness *gst;
    GstElement *element;
    GstBus *bus;
} Harness;

/* `properties` are as in gst-launch. Either caps may be NULL. The source is live. */
Harness harness_new(const char *properties, const char *in_caps, const char *out_caps);
void harness_free(Harness h);

/* Frame `number`, for the current input caps, with `padding` bytes more in each row. */
GstBuffer *harness_buffer(Harness h, int number, int padding);
void harness_push(Harness h, int first, int count);

/* Checks that the next buffer out is frame `number` of size `in`, carved to `out`. */
void harness_expect(Harness h, int number, CarveSize in, CarveSize out);
int harness_waiting(Harness h);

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

#endif
