/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Moves overlay compositions, such as subtitles that the sink will draw, with the picture. */

#ifndef GST_SEAM_CARVE_OVERLAY_H
#define GST_SEAM_CARVE_OVERLAY_H

#include "gstseamcarvecrop.h"
#include "gstseamcarvepanes.h"

/* Gives `output` the overlays of `input`. Each rectangle goes to the pane that shows the most of
 * it, and loses the pixels that lie outside that pane. */
void gst_seam_carve_overlay_move(const GstSeamCarvePanes *panes, const GstSeamCarveCrop *crop,
                                 GstBuffer *input, GstBuffer *output);

#endif
