/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The default mode for a still picture. Real seams keep small figures that steady mode's mesh
 * squeezes thin, and a still cannot shimmer. docs/command.md compares the two. */

#ifndef TOOLS_STILLS_H
#define TOOLS_STILLS_H

#include "tools/options.h"

/* Turns an element that has been given the options to exact mode, if that suits a still picture in
 * RGB that goes from size `in` to size `out`. */
void stills_choose_mode(GstElement *element, const Options *options, GstVideoRectangle in,
                        GstVideoRectangle out);

#endif
