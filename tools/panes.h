/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The lines of --post-messages. */

#ifndef TOOLS_PANES_H
#define TOOLS_PANES_H

#include <gst/gst.h>
#include <stdio.h>

/* Prints a message of the carver as "talk.mp4: 4.2 s: window: [0.1, 0, 0.316, 1] -> [0, 0, 1, 1]".
 */
void panes_print(FILE *report, const gchar *input, GstMessage *message);

#endif
