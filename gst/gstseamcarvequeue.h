/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The buffers that the element holds, and the events between them, on their way through the engine.
 * All of it belongs to the streaming thread. */

#ifndef GST_SEAM_CARVE_QUEUE_H
#define GST_SEAM_CARVE_QUEUE_H

#include <gst/video/gstvideofilter.h>

#include "gstseamcarveroi.h"

typedef struct GstSeamCarveQueue {
    GstVideoFilter *filter;
    CarveEngine *engine;
    GstSeamCarveProps *props; /* guarded by the filter's object lock */
    GstSeamCarveRoi *roi;
    GQueue items;  /* buffers and events, oldest first */
    GQueue mapped; /* a GstVideoFrame for each of the first buffers: those that the engine has */
    GstClockTimeDiff busy; /* time spent in the engine for the next result; the caller resets it */
    gboolean flowing;      /* a result has left since the last flush */
} GstSeamCarveQueue;

gboolean gst_seam_carve_queue_is_empty(const GstSeamCarveQueue *queue);

/* These take ownership. */
void gst_seam_carve_queue_add_buffer(GstSeamCarveQueue *queue, GstBuffer *buffer);
void gst_seam_carve_queue_add_event(GstSeamCarveQueue *queue, GstEvent *event);

/* Pushes the events whose turn has come, and gives the next result, or NULL if none is due. */
GstFlowReturn gst_seam_carve_queue_next(GstSeamCarveQueue *queue, GstBuffer **result);

/* Pushes everything, or else flushes what is left. */
GstFlowReturn gst_seam_carve_queue_drain(GstSeamCarveQueue *queue);

/* Takes the buffers back from the engine, to be carved again under its next configuration. */
void gst_seam_carve_queue_recall(GstSeamCarveQueue *queue);

/* Drops everything but sticky events, which go out ahead of the next buffer. */
void gst_seam_carve_queue_flush(GstSeamCarveQueue *queue);

/* Drops everything. */
void gst_seam_carve_queue_clear(GstSeamCarveQueue *queue);

#endif
