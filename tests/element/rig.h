/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element in a GstHarness, fed with pictures that follow from their frame numbers. */

#ifndef TESTS_RIG_H
#define TESTS_RIG_H

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

#include "tests/support/picture.h"
#include "tests/support/test.h"

#define RIG_FRAME (GST_SECOND / 25)
#define RIG_PATIENCE (60 * GST_SECOND)
#define RIG_CAPS "video/x-raw,format=RGBA,width=64,height=48,framerate=25/1"
#define RIG_HOLDING "n-threads=2 max-frame-delay=2"

typedef struct Rig {
    GstHarness *harness;
    GstElement *element;
    GstBus *bus;
} Rig;

/* `properties` are as in gst-launch. Either caps may be NULL. The source is live. */
Rig rig_new(const char *properties, const char *in_caps, const char *out_caps);
void rig_free(Rig rig);

/* Frame `number`, for the current input caps, with `padding` bytes more in each row. */
GstBuffer *rig_buffer(Rig rig, int number, int padding);
void rig_push(Rig rig, int first, int count);

/* Checks that the next buffer out is frame `number` of size `in`, carved to `out`. */
void rig_expect(Rig rig, int number, CarveSize in, CarveSize out);
int rig_waiting(Rig rig);

GstVideoInfo rig_output_info(Rig rig);

/* Takes all messages of a type, checks that each holds `words`, and counts them. */
int rig_messages(Rig rig, GstMessageType type, const char *words);

void rig_check_not_error(GstMessage *message);
void rig_run_to_the_end(GstElement *pipeline);

/* Runs the start of a pipeline into a temporary file, and returns its name. */
gchar *rig_write_file(const gchar *description);

/* Starts GStreamer and runs the tests. Warnings from GLib are fatal, and the leak tracer gives one.
 */
int rig_main(const Test *tests, int n_tests, int argc, char **argv);

#endif
