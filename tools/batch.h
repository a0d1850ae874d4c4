/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Many files into one folder. Each is converted by a process of its own, so none can stop the rest.
 */

#ifndef TOOLS_BATCH_H
#define TOOLS_BATCH_H

#include "tools/options.h"

gchar *batch_output_for(const Options *options, const gchar *input);

/* `argv` is the program's own. Returns whether every output is there. */
gboolean batch_run(const Options *options, gchar **argv);

#endif
