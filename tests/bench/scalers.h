/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The Lanczos scalers of zimg and swscale, called directly on one thread. */

#ifndef TESTS_BENCH_SCALERS_H
#define TESTS_BENCH_SCALERS_H

#include <gst/video/video.h>

/* Each returns the milliseconds that it takes to scale `n` frames, one after another, into `out`.
 * That leaves out the setting up. It is NAN for a format that the library does not take. */
double time_zimg(GstVideoFrame *out, const GstVideoFrame *frames, int n);
double time_swscale(GstVideoFrame *out, const GstVideoFrame *frames, int n);

#endif
