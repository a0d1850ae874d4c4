/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Transparency. A picture is resized with its colours multiplied by alpha, so that the colour of a
 * clear pixel, which nobody sees, does not bleed into its neighbours. */

#ifndef TOOLS_ALPHA_H
#define TOOLS_ALPHA_H

#include "tools/ffmpeg.h"

/* Whether a decoded frame's format, or its palette, lets it be transparent. */
gboolean alpha_is_possible(const AVFrame *frame);

/* Whether it is one of the formats in which pictures with alpha are carved: RGBA of 8 or 16 bits.
 */
gboolean alpha_is_carved(enum AVPixelFormat format);

/* The rest take a frame in such a format, and those that change it need it to be writable. */
gboolean alpha_is_opaque(const AVFrame *frame);
void alpha_multiply(AVFrame *frame);
void alpha_divide(AVFrame *frame);

/* Lays the picture on a grey from 0 to 255, which makes it opaque. */
void alpha_flatten(AVFrame *frame, gint ground);

#endif
