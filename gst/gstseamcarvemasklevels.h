/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Decides what a mask's pixels mark, by the rules in docs/steering.md, and turns them upright. */

#ifndef GST_SEAM_CARVE_MASK_LEVELS_H
#define GST_SEAM_CARVE_MASK_LEVELS_H

#include "gstseamcarvemaskreader.h"

typedef struct GstSeamCarveMaskLevels {
    guint8 *data; /* as in a CarveMask, with no padding between rows; for g_free() */
    CarveSize size;
    guint8 peak; /* the highest level */
} GstSeamCarveMaskLevels;

/* Returns the levels of the pixels that have been decoded. Their data are NULL if it fails. */
GstSeamCarveMaskLevels gst_seam_carve_mask_to_levels(GstSeamCarveMaskReader *reader);

#endif
