/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A timer that calls a function from another thread, with the stream lock held, if the streaming
 * thread has not come back by a deadline. */

#ifndef GST_SEAM_CARVE_WATCHDOG_H
#define GST_SEAM_CARVE_WATCHDOG_H

#include <gst/base/gstbasetransform.h>

/* The sink pad's stream lock guards all fields, and is held while `on_timeout` runs. */
typedef struct GstSeamCarveWatchdog {
    GstBaseTransform *trans;
    void (*on_timeout)(GstBaseTransform *trans);
    GstClockID timer; /* periodic, so that it tries again if the lock was taken */
    GstClockTime deadline;
} GstSeamCarveWatchdog;

/* Sets the deadline to `timeout` from now, in place of any earlier one. */
void gst_seam_carve_watchdog_arm(GstSeamCarveWatchdog *watchdog, GstClockTime timeout);
void gst_seam_carve_watchdog_disarm(GstSeamCarveWatchdog *watchdog);

#endif
