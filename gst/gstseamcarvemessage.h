/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Reports the panes to the application, as the post-messages property asks. */

#ifndef GST_SEAM_CARVE_MESSAGE_H
#define GST_SEAM_CARVE_MESSAGE_H

#include <gst/base/gstbasetransform.h>

#include "gstseamcarvepanes.h"
#include "gstseamcarveprops.h"

/* What a message says about a frame, apart from its time. All zeros stand for no message. */
typedef struct GstSeamCarveReport {
    CarveLayout layout;
    gint n_panes;
    CarveArea from[CARVE_MAX_PANES], to[CARVE_MAX_PANES];
} GstSeamCarveReport;

/* If messages are on, posts one about `buffer`, unless it would repeat `last`, which is then
 * updated. `panes` is NULL for a buffer that passes through. It takes the element's object lock to
 * use `props`. */
void gst_seam_carve_message_post(GstBaseTransform *trans, GstSeamCarveProps *props,
                                 GstSeamCarveReport *last, const GstSeamCarvePanes *panes,
                                 const GstBuffer *buffer);

#endif
