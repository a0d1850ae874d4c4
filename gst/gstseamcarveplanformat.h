/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the reader and the writer of plan files share: names, precision and limits. docs/plans.md
 * describes the format. */

#ifndef GST_SEAM_CARVE_PLAN_FORMAT_H
#define GST_SEAM_CARVE_PLAN_FORMAT_H

#include <gst/gst.h>

#include "carve/carve.h"

enum {
    GST_SEAM_CARVE_PLAN_VERSION = 1,
    GST_SEAM_CARVE_PLAN_MAX_BYTES = 16 << 20,
    /* json-glib takes up to 300 bytes of memory for a value, and recurses for each level. */
    GST_SEAM_CARVE_PLAN_MAX_VALUES = 1000000,
    GST_SEAM_CARVE_PLAN_MAX_DEPTH = 32,
    /* So that a double holds any time to well within a tick. */
    GST_SEAM_CARVE_PLAN_MAX_SECONDS = 1000000000,
};

/* Times are rounded down to a multiple of this, so a shot that starts at a frame's time still
 * includes that frame, and one that ends there still does not. */
#define GST_SEAM_CARVE_PLAN_TICK GST_USECOND
/* The end of a shot that has none. */
#define GST_SEAM_CARVE_PLAN_FOR_EVER G_MAXINT64

/* Returns the name that files, messages and the layout property use. CARVE_LAYOUT_SINGLE has none,
 * and gives NULL. */
const gchar *gst_seam_carve_layout_name(CarveLayout layout);

/* Returns CARVE_LAYOUT_SINGLE if no layout has that name. */
CarveLayout gst_seam_carve_layout_named(const gchar *name);

/* Returns whether a plan of this size is within the limits, and else sets `error`. Values are
 * counted as the commas and opening brackets outside strings. */
gboolean gst_seam_carve_plan_check_size(guint64 n_bytes, guint64 n_values, guint64 n_shots,
                                        GError **error);

/* Sets `error` to a cause, which is a whole sentence, and returns FALSE. */
gboolean gst_seam_carve_plan_fail(GError **error, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Does the same with the text for errno. */
gboolean gst_seam_carve_plan_fail_with_errno(GError **error);

#endif
