/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A timer that runs a function in the streaming thread's place, if that thread stays away. */

#ifndef GST_SEAM_CARVE_WATCHDOG_H
#define GST_SEAM_CARVE_WATCHDOG_H

#include <gst/base/gstbasetransform.h>

/* All of it is under the sink pad's stream lock, as is the call of `bark`. */
typedef struct GstSeamCarveWatchdog {
    GstBaseTransform *trans;
    void (*bark)(GstBaseTransform *trans);
    GstClockID timer; /* repeats, in case it finds the lock taken */
    GstClockTime deadline;
} GstSeamCarveWatchdog;

/* Starts the wait afresh. */
void gst_seam_carve_watchdog_arm(GstSeamCarveWatchdog *watchdog, GstClockTime timeout);
void gst_seam_carve_watchdog_disarm(GstSeamCarveWatchdog *watchdog);

#endif
