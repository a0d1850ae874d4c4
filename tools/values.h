/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads the numbers that people type. */

#ifndef TOOLS_VALUES_H
#define TOOLS_VALUES_H

#include <gst/gst.h>

/* Pixels, or per cent of a side of the picture. */
typedef struct Length {
    gdouble value;
    gboolean is_percent;
} Length;

/* These two move `text` past what they read. Neither takes a sign, and the number is NAN if there
 * is none. */
gdouble read_number(const gchar **text);
Length read_length(const gchar **text);

gint length_in_pixels(Length length, gint side);

/* Reads [[H:]M:]S, or a number with a unit. */
gboolean read_time(const gchar *text, GstClockTime *time);

/* Sets an error that says what an option takes, and returns FALSE. */
gboolean refuse(GError **error, const gchar *option, const gchar *text, const gchar *wanted);

#endif
