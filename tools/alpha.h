/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transparency. A picture is resized with its colours multiplied by alpha, so that the colour of a
 * clear pixel, which nobody sees, does not bleed into its neighbours. */

#ifndef TOOLS_ALPHA_H
#define TOOLS_ALPHA_H

#include "tools/ffmpeg.h"

/* Whether a decoded frame's format, or its palette, lets it be transparent. */
gboolean alpha_is_possible(const AVFrame *frame);

/* The rest take a frame in RGBA, and those that change it need it to be writable. */
gboolean alpha_is_opaque(const AVFrame *frame);
void alpha_multiply(AVFrame *frame);
void alpha_divide(AVFrame *frame);

/* Lays the picture on a grey from 0 to 255, which makes it opaque. */
void alpha_flatten(AVFrame *frame, gint ground);

#endif
