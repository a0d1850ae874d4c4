/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tells the application which back end is in use. */

#ifndef GST_SEAM_CARVE_BACKEND_H
#define GST_SEAM_CARVE_BACKEND_H

#include "gstseamcarveprivate.h"

/* Logs which back end the engine has chosen, and sets the active-backend property. If the engine
 * has had to do without a GPU, this posts a warning, once in a process for each cause. */
void gst_seam_carve_report_backend(GstSeamCarve *self);

#endif
