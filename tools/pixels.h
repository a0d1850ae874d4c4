/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* How pixels are stored and what their numbers mean, and the filters that convert them. */

#ifndef TOOLS_PIXELS_H
#define TOOLS_PIXELS_H

#include "tools/ffmpeg.h"

typedef struct Pixels {
    enum AVPixelFormat format;
    enum AVColorSpace matrix; /* AVCOL_SPC_RGB for RGB, and never unspecified */
    enum AVColorRange range;  /* never unspecified */
    enum AVColorPrimaries primaries;
    enum AVColorTransferCharacteristic transfer;
    enum AVChromaLocation chroma_location;
    gboolean is_guessed; /* the source names no matrix, so this is the one that players assume */
} Pixels;

/* Describes a decoded frame. This changes a format that implies the full range, such as yuvj420p,
 * into the plain one. */
Pixels pixels_of(AVFrame *frame);

/* Writes the description into a frame. */
void pixels_label(const Pixels *pixels, AVFrame *frame);

/* The matrix that players assume for a video of this height that names none. */
enum AVColorSpace pixels_usual_matrix(gint height);

gboolean pixels_are_hdr(const Pixels *pixels);
gboolean pixels_are_grey(const Pixels *pixels);

/* The bits of a channel. */
gint pixels_depth(const Pixels *pixels);

/* Returns the same colours in another format. From RGB to YUV, `height` picks the matrix. */
Pixels pixels_in_format(const Pixels *pixels, enum AVPixelFormat format, gint height);

/* Returns the same picture in the range of an ordinary screen. */
Pixels pixels_without_hdr(const Pixels *pixels);

/* Whether this FFmpeg has the filters for that. Without them, such a picture looks dull. */
gboolean pixels_can_map_tones(void);

/* Appends filters, each after a comma, that convert the pixels. Unless `width` is 0, they also
 * scale the picture to that width. */
void pixels_append_conversion(GString *filters, const Pixels *from, const Pixels *to, gint width);

#endif
