/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's instance struct. Only files in gst/ include this. */

#ifndef GST_SEAM_CARVE_PRIVATE_H
#define GST_SEAM_CARVE_PRIVATE_H

#include "gstseamcarve.h"
#include "gstseamcarveprops.h"
#include "gstseamcarvequeue.h"
#include "gstseamcarvewatchdog.h"

struct _GstSeamCarve {
    GstVideoFilter parent;

    /* Under the object lock, as is setting queue.engine. */
    GstSeamCarveProps props;
    guint frame_delay;
    GstClockTime latency;
    gchar *last_refusal;   /* the text of the last negotiation error, or NULL */
    GstClockTimeDiff pace; /* how long the streaming thread waits for the engine, a frame */

    GstSeamCarveRoi roi;

    /* The streaming thread's. */
    GstSeamCarveQueue queue;
    GstFlowReturn drain_flow; /* from a drain that had no buffer to return it for */
    gboolean dropped;         /* QoS dropped the last input */
    gboolean discont_pending; /* the base class will flag the next buffer that it is given */
    CarveView view;           /* this and the next as configured */
    gboolean removes;
    guint64 assured_bytes; /* of buffers, for which there was found to be room */
    gboolean warned_of_shape, warned_of_fields;
    GstSeamCarveWatchdog watchdog; /* for input that stops before the first result */
    gboolean starved;              /* it did, so no frames are held unless properties ask */
};

static inline GstSeamCarveProps gst_seam_carve_current_props(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    const GstSeamCarveProps props = self->props;
    GST_OBJECT_UNLOCK(self);
    return props;
}

#endif
