/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells whether a part of the input is missing. FFmpeg's demuxers mostly just end early. */

#ifndef TOOLS_TRUNCATION_H
#define TOOLS_TRUNCATION_H

#include "tools/input.h"

/* Once it is open: fails the job if its index lists frames of the part that the file lacks. */
gboolean check_index(const Input *input);

/* Once av_read_frame() has given `result`: fails the job unless that is the file's true end. */
gboolean check_end(const Input *input, gint result);

#endif
