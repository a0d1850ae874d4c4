/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reads a plan file, and gives its shots to the engine. */

#ifndef GST_SEAM_CARVE_PLAN_READER_H
#define GST_SEAM_CARVE_PLAN_READER_H

#include <glib.h>

#include "carve/carve.h"

/* What the element needs to know of a plan, to warn of its mistakes. */
typedef struct GstSeamCarvePlanSummary {
    gdouble aspect;       /* the displayed width over height that it was made for, or 0 */
    gboolean has_panes;   /* a shot has panes */
    gboolean has_layouts; /* a shot has a layout and no panes, and so is composed in any mode */
    GPtrArray *warnings;  /* texts that name a shot, but not the file; NULL if there are none */
} GstSeamCarvePlanSummary;

void gst_seam_carve_plan_summary_clear(GstSeamCarvePlanSummary *summary);

/* `summary` must start as all zeros, and be cleared afterwards. An error names the shot and the
 * cause, but not the file. After one, the engine may have some of the shots. */
gboolean gst_seam_carve_plan_read_file(CarveEngine *engine, const gchar *location,
                                       GstSeamCarvePlanSummary *summary, GError **error);

/* The same for a file's contents, which need no terminator. It gives no summary. */
gboolean gst_seam_carve_plan_read_text(CarveEngine *engine, const gchar *text, gsize length,
                                       GError **error);

#endif
