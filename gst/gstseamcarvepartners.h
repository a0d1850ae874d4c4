/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Keeps the ring of elements that gst_seam_carve_share_analysis() has joined, and joins the engines
 * that they open. Such elements are used from one thread, so no lock guards the ring. */

#ifndef GST_SEAM_CARVE_PARTNERS_H
#define GST_SEAM_CARVE_PARTNERS_H

#include "gstseamcarveprivate.h"

/* Joins the element's new engine to those of its partners that are started. */
void gst_seam_carve_partners_start(GstSeamCarve *self);

/* Takes the element out of its ring. */
void gst_seam_carve_partners_leave(GstSeamCarve *self);

#endif
