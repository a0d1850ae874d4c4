/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Converts one file, and says how that went. */

#ifndef TOOLS_CONVERT_H
#define TOOLS_CONVERT_H

#include "tools/job.h"

/* `output` may be NULL, for a preview or a plan alone. Several shapes add their labels to it. */
gboolean convert(const Options *options, const gchar *input, const gchar *output);

#endif
