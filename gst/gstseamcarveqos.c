/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarveqos.h"

#include "carve/carve.h"
#include "gstseamcarveerror.h"

/* If frames have been skipped for this long without an output, the element is overloaded. */
#define OVERLOAD_ONSET (200 * GST_MSECOND)
/* It stays so until it has given up no frame for this long. */
#define OVERLOAD_HOLD (2 * GST_SECOND)
/* After losing frames for this long, it lets one through however late that is. Only a frame that
 * reaches the sink brings a new report. */
#define LONGEST_SILENCE (500 * GST_MSECOND)

/* A sink that has not reported for this long has stopped doing so, or has been removed. */
#define REPORT_LIFE (2 * LONGEST_SILENCE)

/* Time constants of a cost, in frames. It rises quickly and falls slowly, because too low an
 * estimate wastes work on frames that are then too late to show. */
#define COST_RISE_FRAMES 4
#define COST_FALL_FRAMES 16

/* The quality in a QoS message, for frames that are processed in full or not at all. */
#define FULL_QUALITY 1000000

/* A frame, and where playback is as it is judged. */
typedef struct Timing {
    GstClockTimeDiff start, duration; /* of the frame */
    GstClockTimeDiff reported;        /* the sink's position at its last report */
    GstClockTimeDiff position;        /* the same, moved on by the time that has passed since */
    GstClockTime now;                 /* none unless the pipeline is playing */
    gdouble proportion;
    gboolean was_late; /* the frame that the sink has reported on */
    /* How long the last output took to reach the sink; 0 if that has not reported on it. */
    GstClockTimeDiff transit;
} Timing;

static const GstSegment *segment_of(const GstSeamCarveQos *self)
{
    return &GST_BASE_TRANSFORM(self->filter)->segment;
}

static GstClockTime playing_time(const GstSeamCarveQos *self)
{
    GST_OBJECT_LOCK(self->filter);
    const gboolean is_playing = GST_STATE(self->filter) == GST_STATE_PLAYING;
    GST_OBJECT_UNLOCK(self->filter);
    return is_playing ? gst_element_get_current_running_time(GST_ELEMENT(self->filter))
                      : GST_CLOCK_TIME_NONE;
}

/* Turns a span of the stream into one of running time. */
static GstClockTimeDiff at_rate(const GstSeamCarveQos *self, GstClockTime span)
{
    return (GstClockTimeDiff)MIN((gdouble)span / ABS(segment_of(self)->rate),
                                 (gdouble)G_MAXINT64 / 8);
}

/* In exact mode, a frame that upstream drops changes no other, so it may always drop them. */
static void set_overloaded_until(GstSeamCarveQos *self, GstClockTime time)
{
    if (!time != !self->overloaded_until)
        GST_INFO_OBJECT(self->filter, time ? "overloaded, so dropping inputs" : "keeping up again");
    self->overloaded_until = time;
    GST_OBJECT_LOCK(self->filter);
    self->upstream_lead =
        time || self->setup.n_carved_at_once ? at_rate(self, self->setup.lookahead) : 0;
    GST_OBJECT_UNLOCK(self->filter);
}

void gst_seam_carve_qos_reset(GstSeamCarveQos *self)
{
    GST_OBJECT_LOCK(self->filter);
    self->report.position = GST_CLOCK_TIME_NONE;
    GST_OBJECT_UNLOCK(self->filter);
    set_overloaded_until(self, 0);
    self->losing_since = self->last_output = GST_CLOCK_TIME_NONE;
    self->transits[0] = self->transits[1] = 0;
    self->next_input = 0;
    self->n_processed = self->n_dropped = 0;
}

void gst_seam_carve_qos_configure(GstSeamCarveQos *self, GstSeamCarveQosSetup setup)
{
    self->setup = setup;
    self->input_cost = self->output_cost = 0;
    set_overloaded_until(self, self->overloaded_until);
}

GstEvent *gst_seam_carve_qos_take_event(GstSeamCarveQos *self, GstEvent *event)
{
    GstSeamCarveQosReport report = {.received = playing_time(self)};
    GstClockTimeDiff lateness;
    GstClockTime timestamp;
    GstQOSType type;

    gst_event_parse_qos(event, &type, &report.proportion, &lateness, &timestamp);
    if (timestamp > G_MAXINT64 / 4)
        return event;
    /* Earliness is not credited, because the sink has waited for the frame and so used it up. */
    report.position = timestamp + CLAMP(lateness, 0, G_MAXINT64 / 4);
    report.frame = timestamp;
    report.lateness = CLAMP(lateness, -G_MAXINT64 / 4, G_MAXINT64 / 4);

    GST_OBJECT_LOCK(self->filter);
    self->report = report;
    const GstClockTime lead = self->upstream_lead;
    GST_OBJECT_UNLOCK(self->filter);
    if (!lead)
        return event;

    /* Upstream works a look-ahead ahead of the sink, and would never find its own frames late. */
    GstEvent *moved = gst_event_new_qos(type, report.proportion, lateness, timestamp + lead);
    gst_event_set_seqnum(moved, gst_event_get_seqnum(event));
    gst_event_unref(event);
    return moved;
}

void gst_seam_carve_qos_add_cost(GstClockTimeDiff *cost, GstClockTime start)
{
    const GstClockTimeDiff change = GST_CLOCK_DIFF(start, gst_util_get_timestamp()) - *cost;
    *cost += change / (change > 0 ? COST_RISE_FRAMES : COST_FALL_FRAMES);
}

gboolean gst_seam_carve_qos_is_overloaded(const GstSeamCarveQos *self)
{
    return self->overloaded_until != 0;
}

static GstClockTime duration_of(const GstSeamCarveQos *self, const GstBuffer *buffer)
{
    const GstVideoInfo *info = &self->filter->in_info;

    if (GST_BUFFER_DURATION_IS_VALID(buffer))
        return GST_BUFFER_DURATION(buffer);
    return info->fps_n > 0 ? gst_util_uint64_scale_int(GST_SECOND, info->fps_d, info->fps_n)
                           : GST_SECOND / CARVE_DEFAULT_FRAME_RATE;
}

/* Returns FALSE if the frame cannot be judged, or QoS is off. */
static gboolean find_timing(const GstSeamCarveQos *self, const GstBuffer *buffer, Timing *timing)
{
    const GstSegment *segment = segment_of(self);
    const GstClockTime pts = GST_BUFFER_PTS(buffer), duration = duration_of(self, buffer);
    guint64 first, last;

    GST_OBJECT_LOCK(self->filter);
    const GstSeamCarveQosReport report = self->report;
    GST_OBJECT_UNLOCK(self->filter);
    if (!GST_CLOCK_TIME_IS_VALID(report.position) || segment->format != GST_FORMAT_TIME ||
        !GST_CLOCK_TIME_IS_VALID(pts) ||
        !gst_base_transform_is_qos_enabled(GST_BASE_TRANSFORM(self->filter)) ||
        !gst_segment_clip(segment, GST_FORMAT_TIME, pts, pts + duration, &first, &last))
        return FALSE;

    /* In reverse play, a frame is shown from its end. */
    const GstClockTime start =
        gst_segment_to_running_time(segment, GST_FORMAT_TIME, segment->rate < 0 ? last : first);
    if (start > G_MAXINT64 / 4)
        return FALSE;

    *timing = (Timing){.start = (GstClockTimeDiff)start,
                       .duration = at_rate(self, duration),
                       .reported = (GstClockTimeDiff)report.position,
                       .position = (GstClockTimeDiff)report.position,
                       .now = playing_time(self),
                       .proportion = report.proportion,
                       .was_late = report.lateness > 0};
    if (!GST_CLOCK_TIME_IS_VALID(timing->now))
        return TRUE;
    if (report.frame == self->last_output)
        timing->transit = GST_CLOCK_DIFF(self->last_output_time, report.frame) + report.lateness;

    const GstClockTimeDiff age =
        timing->now > report.received ? GST_CLOCK_DIFF(report.received, timing->now) : 0;
    if (!self->setup.is_live)
        timing->position += age;
    return age < REPORT_LIFE + timing->duration;
}

static gboolean has_been_losing_for(const GstSeamCarveQos *self, const Timing *timing,
                                    GstClockTime span)
{
    return GST_CLOCK_TIME_IS_VALID(timing->now) && timing->now > self->losing_since &&
           timing->now - self->losing_since >= span;
}

static void post_message(const GstSeamCarveQos *self, const GstBuffer *buffer, const Timing *timing)
{
    const GstClockTime pts = GST_BUFFER_PTS(buffer);
    GstMessage *message =
        gst_message_new_qos(GST_OBJECT(self->filter), FALSE, timing->start,
                            gst_segment_to_stream_time(segment_of(self), GST_FORMAT_TIME, pts), pts,
                            GST_BUFFER_DURATION(buffer));

    gst_message_set_qos_values(message, timing->position - timing->start, timing->proportion,
                               FULL_QUALITY);
    gst_message_set_qos_stats(message, GST_FORMAT_BUFFERS, self->n_processed, self->n_dropped);
    gst_element_post_message(GST_ELEMENT(self->filter), message);
}

/* Skipping a frame saves little if its analysis has taken most of its time already. */
static gboolean skipping_is_not_enough(const GstSeamCarveQos *self, const Timing *timing)
{
    return self->input_cost > timing->duration / 2 ||
           has_been_losing_for(self, timing, OVERLOAD_ONSET);
}

static void give_up(GstSeamCarveQos *self, const GstBuffer *buffer, const Timing *timing)
{
    GST_DEBUG_OBJECT(self->filter,
                     "giving up %" GST_STIME_FORMAT ", with the sink at %" GST_STIME_FORMAT,
                     GST_STIME_ARGS(timing->start), GST_STIME_ARGS(timing->position));
    if (!GST_CLOCK_TIME_IS_VALID(self->losing_since))
        self->losing_since = timing->now;
    if (GST_CLOCK_TIME_IS_VALID(timing->now) &&
        (self->overloaded_until || skipping_is_not_enough(self, timing)))
        set_overloaded_until(self, timing->now + OVERLOAD_HOLD);
    self->last_loss = timing->now;
    self->n_dropped++;
    post_message(self, buffer, timing);
}

/* The sink reports nothing while no frame reaches it, so this tells upstream in its place. It adds
 * the time that upstream takes for a frame, or the next would be as late as this one. */
static void report_upstream(const GstSeamCarveQos *self, const Timing *timing,
                            GstClockTimeDiff lateness)
{
    const GstClockTimeDiff step =
        has_been_losing_for(self, timing, 0) ? GST_CLOCK_DIFF(self->last_loss, timing->now) : 0;

    gst_pad_push_event(GST_BASE_TRANSFORM_SINK_PAD(self->filter),
                       gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, timing->proportion,
                                         lateness + MAX(step, 0), timing->start));
}

/* How late the frame would be that this input makes due, or the input itself if that is more. */
static GstClockTimeDiff lateness_of_input(const GstSeamCarveQos *self, const Timing *timing,
                                          GstClockTimeDiff cost)
{
    return timing->position + cost - timing->start +
           MAX(at_rate(self, self->setup.lookahead), cost * self->setup.n_carved_at_once);
}

/* An input is worth its cost if the frame that it makes due can be on time. Dropping a cheap one
 * gains little, so that may be later. Inputs must also come no closer together than they can be
 * dealt with, which spreads the losses evenly. */
static gboolean is_worth(const GstSeamCarveQos *self, const Timing *timing, GstClockTimeDiff cost)
{
    const GstClockTimeDiff tolerance = timing->duration / 2;

    return lateness_of_input(self, timing, cost) <
               (cost > tolerance ? tolerance : OVERLOAD_ONSET) &&
           timing->start + tolerance >= self->next_input;
}

gboolean gst_seam_carve_qos_drops_input(GstSeamCarveQos *self, const GstBuffer *buffer)
{
    const GstClockTimeDiff cost = self->input_cost + self->output_cost;
    Timing timing;

    if (!self->overloaded_until)
        return FALSE;
    if (!find_timing(self, buffer, &timing) || timing.now >= self->overloaded_until) {
        set_overloaded_until(self, 0);
        return FALSE;
    }

    const GstClockTimeDiff lateness = lateness_of_input(self, &timing, cost);
    if (lateness >= timing.duration / 2)
        report_upstream(self, &timing, lateness);
    if (is_worth(self, &timing, cost) || has_been_losing_for(self, &timing, LONGEST_SILENCE)) {
        self->next_input = timing.start + cost;
        return FALSE;
    }
    give_up(self, buffer, &timing);
    return TRUE;
}

/* A video sink shows a frame that comes before its own end. But if the last frame was late, some of
 * that time is probably lost downstream, so this one must leave before its start. That does not
 * follow if the element or a live source has made it late. Where the time to the sink is known, it
 * counts too: the shorter of the last two, so that a single hitch does not. */
static gboolean is_late(const GstSeamCarveQos *self, const Timing *timing)
{
    const gboolean is_strict = timing->was_late && !self->setup.is_live && !self->overloaded_until;
    const GstClockTimeDiff end = timing->start + timing->duration;

    return timing->start <= timing->reported ||
           (is_strict ? timing->start : end) <= timing->position + self->output_cost ||
           end <= timing->position + MIN(self->transits[0], self->transits[1]);
}

gboolean gst_seam_carve_qos_skips_output(GstSeamCarveQos *self, const GstBuffer *buffer)
{
    Timing timing;

    if (find_timing(self, buffer, &timing)) {
        self->transits[0] = timing.transit;
        if (is_late(self, &timing) && !has_been_losing_for(self, &timing, LONGEST_SILENCE)) {
            give_up(self, buffer, &timing);
            return TRUE;
        }
        self->transits[1] = self->transits[0];
        self->last_output =
            GST_CLOCK_TIME_IS_VALID(timing.now) ? (GstClockTime)timing.start : GST_CLOCK_TIME_NONE;
        self->last_output_time = timing.now;
    }
    self->losing_since = GST_CLOCK_TIME_NONE;
    self->n_processed++;
    return FALSE;
}
