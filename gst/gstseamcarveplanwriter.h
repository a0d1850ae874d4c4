/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Writes a plan file, shot by shot. The text goes to a temporary file in the same folder, which
 * gets the plan's name only when it is whole. Errors give the cause, but do not name the file. */

#ifndef GST_SEAM_CARVE_PLAN_WRITER_H
#define GST_SEAM_CARVE_PLAN_WRITER_H

#include <glib.h>

#include "carve/carve.h"

typedef struct GstSeamCarvePlanWriter GstSeamCarvePlanWriter;

/* Returns NULL if no plan could be saved at `location`. */
GstSeamCarvePlanWriter *gst_seam_carve_plan_writer_new(const gchar *location, GError **error);

/* Fails if the file cannot be written, or would be beyond the reader's limits. After that, the
 * writer can only be freed. */
gboolean gst_seam_carve_plan_writer_add(GstSeamCarvePlanWriter *self, const CarveShot *shot,
                                        GError **error);

/* Ends the file with `aspect`, the output's displayed width over its height, and gives it its name.
 * After that, the writer can only be freed. */
gboolean gst_seam_carve_plan_writer_commit(GstSeamCarvePlanWriter *self, gdouble aspect,
                                           GError **error);

/* Removes the temporary file, unless it has been committed. */
void gst_seam_carve_plan_writer_free(GstSeamCarvePlanWriter *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(GstSeamCarvePlanWriter, gst_seam_carve_plan_writer_free)

#endif
