/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element's instance struct. Only files in gst/ include this. */

#ifndef GST_SEAM_CARVE_PRIVATE_H
#define GST_SEAM_CARVE_PRIVATE_H

#include "gstseamcarve.h"
#include "gstseamcarvememory.h"
#include "gstseamcarveprops.h"
#include "gstseamcarvequeue.h"
#include "gstseamcarvewatchdog.h"

struct _GstSeamCarve {
    GstVideoFilter parent;

    /* The object lock guards these, and must also be held to set queue.engine. */
    GstSeamCarveProps props;
    guint frame_delay;     /* the most frames that are held */
    GstClockTime latency;  /* the longest that a frame is held */
    gchar *last_refusal;   /* the text of the last negotiation error, or NULL */
    CarveMode active_mode; /* of the last configuration */
    gboolean can_use_cuda; /* once started: the engine and GStreamer have both found a GPU */
    GstSeamCarveCuda cuda;

    GstSeamCarveQos qos;
    GstSeamCarveRoi roi;
    GstSeamCarve *next_partner; /* in the ring of those that share analysis; itself if alone */

    /* The sink pad's stream lock guards the rest. */
    GstSeamCarveQueue queue;
    GstSeamCarvePlan plan;
    GstSeamCarvePools pools;
    GstFlowReturn drain_flow; /* a drain's failure, to be returned for the next buffer */
    gboolean dropped;         /* QoS dropped the last input */
    gboolean discont_pending; /* the base class will set DISCONT on the next output */
    CarveView view;           /* the view at the last configuration */
    gboolean removes;         /* there was a remove mask at the last configuration */
    GstCaps *opaque_caps;     /* the input's, if its frames can only pass through, or NULL */
    GstSeamCarveMemoryRequest memory_request;
    CarveSize cropped; /* the picture's size if crop metas make it differ from the caps', else 0 */
    guint64 checked_bytes; /* the buffer memory that was last found to be available */
    gboolean warned_of_par, warned_of_interlacing, warned_of_layout, warned_of_stereo;
    GstSeamCarveWatchdog watchdog; /* fires if the input stops before the first output */
    gboolean stalled;              /* it has fired, so frames are held only if a property says so */
};

/* Returns a shallow copy. Its strings and its regions must not be used, as another thread may free
 * them. */
static inline GstSeamCarveProps gst_seam_carve_current_props(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    const GstSeamCarveProps props = self->props;
    GST_OBJECT_UNLOCK(self);
    return props;
}

#endif
