/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The queue of input buffers that the element holds, with the serialized events between them. It
 * sends the buffers through the engine, and keeps outputs and events in their original order. The
 * sink pad's stream lock guards all of it. */

#ifndef GST_SEAM_CARVE_QUEUE_H
#define GST_SEAM_CARVE_QUEUE_H

#include <gst/video/gstvideofilter.h>

#include "gstseamcarvemessage.h"
#include "gstseamcarveorientation.h"
#include "gstseamcarveplan.h"
#include "gstseamcarvepools.h"
#include "gstseamcarveqos.h"
#include "gstseamcarveroi.h"

typedef struct GstSeamCarveQueue {
    GstVideoFilter *filter;
    CarveEngine *engine;
    GstSeamCarveProps *props; /* guarded by the filter's object lock */
    GstSeamCarveQos *qos;
    GstSeamCarveRoi *roi;
    GstSeamCarvePlan *plan;
    GstSeamCarvePools *pools;
    GQueue items;         /* buffers and events, oldest first */
    GQueue mapped;        /* a SentFrame for each buffer that the engine has, oldest first */
    gboolean has_skipped; /* a frame was skipped since the last output, which gets DISCONT */
    gboolean has_output;  /* a buffer has gone out since the last flush */
    /* As the events that have gone downstream left it. Those in `items` are still to be applied. */
    GstSeamCarveOrientation orientation;
    GstSeamCarveReport report; /* the last message since a flush */
} GstSeamCarveQueue;

gboolean gst_seam_carve_queue_is_empty(const GstSeamCarveQueue *queue);

/* These take ownership of the buffer or event. Unless it passes through, a buffer's picture must
 * have the size for which the engine is configured. */
GstFlowReturn gst_seam_carve_queue_add_buffer(GstSeamCarveQueue *queue, GstBuffer *buffer);
void gst_seam_carve_queue_add_event(GstSeamCarveQueue *queue, GstEvent *event);

/* Pushes the events at the head of the queue. Then sets `result` to the next output buffer, or to
 * NULL if the engine needs more input first. */
GstFlowReturn gst_seam_carve_queue_next(GstSeamCarveQueue *queue, GstBuffer **result);

/* Pushes all buffers and events downstream. If that fails, it flushes the rest. */
GstFlowReturn gst_seam_carve_queue_drain(GstSeamCarveQueue *queue);

/* Takes all buffers back from the engine. They stay queued, and are sent again under its next
 * configuration. */
void gst_seam_carve_queue_reclaim(GstSeamCarveQueue *queue);

/* Drops all buffers, and all events but the sticky ones, which go out before the next buffer. */
void gst_seam_carve_queue_flush(GstSeamCarveQueue *queue);

/* Drops all buffers and events, and forgets the orientation. */
void gst_seam_carve_queue_clear(GstSeamCarveQueue *queue);

#endif
