/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts one file, and says how that went. */

#ifndef TOOLS_CONVERT_H
#define TOOLS_CONVERT_H

#include <signal.h>

#include "tools/options.h"

/* The signal that has asked the program to end, or 0. */
extern volatile sig_atomic_t caught_signal;

/* `output` may be NULL, for a preview alone. */
gboolean convert(const Options *options, const gchar *input, const gchar *output);

#endif
