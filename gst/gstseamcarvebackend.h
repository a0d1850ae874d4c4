/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The back end and the CUDA context that the engine runs on. */

#ifndef GST_SEAM_CARVE_BACKEND_H
#define GST_SEAM_CARVE_BACKEND_H

#include "gstseamcarveprivate.h"

/* Logs which back end the engine has chosen, and sets the active-backend property. If the engine
 * has had to do without a GPU, this posts a warning, once in a process for each cause. */
void gst_seam_carve_report_backend(GstSeamCarve *self);

/* Moves to the CUDA context of a stream's first frame, which upstream may not have announced. Later
 * frames from other contexts are copied instead, since the engine would forget those before. Posts
 * an error if it fails. */
gboolean gst_seam_carve_follow_context(GstSeamCarve *self, GstBuffer *buffer);

#endif
