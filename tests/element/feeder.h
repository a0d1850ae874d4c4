/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A source that does all that a source may: it seeks, runs backwards, leaves gaps, changes its caps
 * and asks for its buffers back. Each frame has a serial number as its offset, and is filled with a
 * byte that follows from it. */

#ifndef TESTS_FEEDER_H
#define TESTS_FEEDER_H

#include <gst/gst.h>

GstElement *feeder_new(guint32 seed);

/* For its next frame. Takes the caps. Any thread may call it. */
void feeder_set_caps(GstElement *feeder, GstCaps *caps);

static inline guint8 feeder_byte(guint64 serial)
{
    return (guint8)(serial * 7);
}

#endif
