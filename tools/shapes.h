/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The sizes that the options ask for, and the names of their outputs. */

#ifndef TOOLS_SHAPES_H
#define TOOLS_SHAPES_H

#include "gst/gstseamcarvesize.h"
#include "tools/values.h"

/* What is 0 was not given. */
typedef struct Shape {
    Length width, height;
    gint aspect_n, aspect_d;
    gchar *label; /* as in 9x16; NULL if it is the only shape */
} Shape;

/* The box of --crop. A width of 0 stands for the whole picture. */
typedef struct Box {
    Length x, y, width, height;
} Box;

/* Returns an array of one Shape that asks for nothing. */
GArray *shapes_new(void);

/* Applies --width, --height, --size or --aspect to all shapes. With a list, the one shape becomes
 * several. */
gboolean shapes_apply(GArray *shapes, const gchar *option, const gchar *text, GError **error);

/* Returns the output's size in `w` and `h`, for a picture that is shown at `width` x `height`. */
GstVideoRectangle shape_size(const Shape *shape, gint width, gint height);

/* Returns a file's name with the shape's label before its extension. NULL gives NULL. */
gchar *shape_name(const Shape *shape, const gchar *path);

/* Reads X,Y,W,H, or WxH+X+Y. */
gboolean read_box(Box *box, const gchar *text);
GstVideoRectangle box_within(const Box *box, gint width, gint height);

#endif
