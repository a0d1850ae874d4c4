/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a plan file, and gives its shots to the engine. */

#ifndef GST_SEAM_CARVE_PLAN_READER_H
#define GST_SEAM_CARVE_PLAN_READER_H

#include <glib.h>

#include "carve/carve.h"

/* An error names the shot and the cause, but not the file. After one, the engine may have some of
 * the shots. */
gboolean gst_seam_carve_plan_read_file(CarveEngine *engine, const gchar *location, GError **error);

/* The same for a file's contents, which need no terminator. */
gboolean gst_seam_carve_plan_read_text(CarveEngine *engine, const gchar *text, gsize length,
                                       GError **error);

#endif
