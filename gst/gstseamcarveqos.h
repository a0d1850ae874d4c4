/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Quality of service (QoS): which frames to give up when playback is behind.
 *
 * The base class judges an input as it arrives, which is a whole look-ahead before it leaves. So
 * the element judges for itself, in two steps:
 *
 *  1. A frame that is late when it is due is skipped. It has been analysed and planned, so no other
 *     frame changes.
 *  2. If skipping does not catch up, the element is overloaded, and also drops inputs before it
 *     analyses them. The engine then sees a lower frame rate.
 *
 * Times are running times, unless a comment says otherwise. */

#ifndef GST_SEAM_CARVE_QOS_H
#define GST_SEAM_CARVE_QOS_H

#include <gst/video/gstvideofilter.h>

/* What the sink has last said. */
typedef struct GstSeamCarveQosReport {
    GstClockTime position;     /* what it should have been showing; none if there is no report */
    GstClockTime received;     /* the pipeline's running time then; none unless it was playing */
    GstClockTime frame;        /* the start of the frame that it is about */
    GstClockTimeDiff lateness; /* of that frame; negative if it was early */
    gdouble proportion;
} GstSeamCarveQosReport;

/* How the engine is configured. */
typedef struct GstSeamCarveQosSetup {
    GstClockTime lookahead; /* for which frames are held, in stream time */
    guint n_carved_at_once; /* held frames of exact mode, whose carving a new input waits for */
    gboolean is_live;       /* so no frame can come early, however many are given up */
} GstSeamCarveQosSetup;

typedef struct GstSeamCarveQos {
    GstVideoFilter *filter;

    /* The filter's object lock guards these. */
    GstSeamCarveQosReport report;
    GstClockTime upstream_lead; /* added to the timestamps of the events that go on upstream */

    /* The sink pad's stream lock guards the rest. */
    GstSeamCarveQosSetup setup;
    GstClockTimeDiff input_cost, output_cost; /* mean times to send a frame, and to take one */
    /* The start of the last frame that was let through, and when that was. */
    GstClockTime last_output, last_output_time;
    GstClockTimeDiff transits[2];  /* from then to the sink, for the last two such frames */
    GstClockTime losing_since;     /* when the first frame since an output was lost */
    GstClockTime last_loss;        /* when the latest one was */
    GstClockTime overloaded_until; /* 0 if it is not overloaded */
    GstClockTimeDiff next_input;   /* the earliest that is affordable under overload */
    guint64 n_processed, n_dropped;
} GstSeamCarveQos;

/* Forgets the sink's reports and the statistics, as at a start or a flush. */
void gst_seam_carve_qos_reset(GstSeamCarveQos *self);

/* Takes note of a new configuration, and forgets the costs of the old one. */
void gst_seam_carve_qos_configure(GstSeamCarveQos *self, GstSeamCarveQosSetup setup);

/* Takes ownership of a QoS event, and returns the one to send upstream. Any thread may call it. */
GstEvent *gst_seam_carve_qos_take_event(GstSeamCarveQos *self, GstEvent *event);

/* Adds the time since `start`, which is from gst_util_get_timestamp(), to one of the costs. */
void gst_seam_carve_qos_add_cost(GstClockTimeDiff *cost, GstClockTime start);

gboolean gst_seam_carve_qos_is_overloaded(const GstSeamCarveQos *self);

/* These judge a frame as it arrives, and when it is due. If they return TRUE, they have posted a
 * QoS message, and the caller must give the frame up. */
gboolean gst_seam_carve_qos_drops_input(GstSeamCarveQos *self, const GstBuffer *buffer);
gboolean gst_seam_carve_qos_skips_output(GstSeamCarveQos *self, const GstBuffer *buffer);

#endif
