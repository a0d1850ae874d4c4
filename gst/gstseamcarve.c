/* SPDX-License-Identifier: LGPL-2.1-or-later */

/**
 * SECTION:element-seamcarve
 * @title: seamcarve
 *
 * Resizes video without distorting its subjects, by seam carving. A seam is a connected path of
 * pixels from one edge of the frame to the opposite one. The element shrinks or stretches the frame
 * along the least important seams, and leaves the rest at its true size.
 *
 * The output size comes from #GstSeamCarve:width, #GstSeamCarve:height and
 * #GstSeamCarve:aspect-ratio, or else from downstream. The element may hold frames back, to look
 * ahead or to work on several at once, and reports that as latency.
 *
 * Frames may be in system memory or in CUDA memory, on either side.
 *
 * For a large change of shape, reframe mode composes each shot from panes, as #GstSeamCarve:layout
 * says. #GstSeamCarve:save-plan-location writes that plan to a file, which can be edited, and
 * #GstSeamCarve:plan-location follows one. With #GstSeamCarve:post-messages, the element posts a
 * message named `seamcarve` whenever the panes change. Its fields are:
 *
 * * #guint64 `timestamp`, `stream-time` and `running-time`: those of the frame.
 * * #gchararray `layout`: the frame's layout, `single` if it has none, or `auto` for a plan's
 * panes that have no label.
 * * #GstValueArray `panes`: a #GstStructure for each pane, whose `from` and `to` are arrays of x,
 * y, width and height, as shares of the input and the output.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 filesrc location=in.mp4 ! decodebin ! videoconvert ! seamcarve width=640 !
 * autovideosink
 * ]|
 */

#include "gstseamcarve.h"

#include "gstseamcarvebackend.h"
#include "gstseamcarvecaps.h"
#include "gstseamcarveconfig.h"
#include "gstseamcarvedetect.h"
#include "gstseamcarveerror.h"
#include "gstseamcarvemask.h"
#include "gstseamcarvememory.h"
#include "gstseamcarvepartners.h"

#define parent_class gst_seam_carve_parent_class
G_DEFINE_TYPE(GstSeamCarve, gst_seam_carve, GST_TYPE_VIDEO_FILTER)
GST_ELEMENT_REGISTER_DEFINE(seamcarve, "seamcarve", GST_RANK_NONE, GST_TYPE_SEAM_CARVE)

/* Wakes the streaming thread if it is waiting for the engine. */
static void interrupt(GstSeamCarve *self)
{
    GST_OBJECT_LOCK(self);
    if (self->queue.engine)
        carve_interrupt(self->queue.engine);
    GST_OBJECT_UNLOCK(self);
}

/* Pushes all held frames. The callers handle events, queries or caps and cannot return a
 * GstFlowReturn, so a failure is kept and returned for the next buffer. */
static void drain(GstSeamCarve *self)
{
    const GstFlowReturn flow = gst_seam_carve_queue_drain(&self->queue);
    if (self->drain_flow == GST_FLOW_OK)
        self->drain_flow = flow;
}

/* Pushes all held frames, after renegotiating if downstream has changed its caps since the last
 * buffer. */
static void renegotiate_and_drain(GstSeamCarve *self)
{
    if (gst_seam_carve_queue_is_empty(&self->queue))
        return;
    if (gst_base_transform_reconfigure(GST_BASE_TRANSFORM(self))) {
        drain(self);
    } else {
        gst_seam_carve_queue_flush(&self->queue);
        self->drain_flow = GST_PAD_IS_FLUSHING(GST_BASE_TRANSFORM_SRC_PAD(self))
                               ? GST_FLOW_FLUSHING
                               : GST_FLOW_NOT_NEGOTIATED;
    }
}

static void set_started(GstSeamCarve *self, gboolean is_started)
{
    GST_OBJECT_LOCK(self);
    self->props.is_started = is_started;
    GST_OBJECT_UNLOCK(self);
}

/* Opens an engine, and gives it the files that the properties name. Posts an error if it fails.
 * Even then, the engine must be closed. */
static gboolean open_engine(GstSeamCarve *self, CarveEngine **engine)
{
    GstSeamCarveProps props = gst_seam_carve_current_props(self);

    if (gst_seam_carve_props_allow_cuda(&props))
        gst_seam_carve_cuda_start(&self->cuda, props.cuda_device_id);
    props.params.cuda_device =
        1 + (props.params.backend == CARVE_BACKEND_OPENCL ? props.opencl_device_id
                                                          : props.cuda_device_id);
    props.params.cuda_context = gst_seam_carve_cuda_get_handle(&self->cuda);

    const CarveStatus status = carve_open(engine, &props.params);
    if (status != CARVE_OK) {
        gst_seam_carve_post_error(GST_ELEMENT(self), *engine, status);
        return FALSE;
    }
    gst_seam_carve_forward_log(GST_ELEMENT(self), *engine);
    return gst_seam_carve_mask_start(GST_ELEMENT(self), &self->props, *engine) &&
           gst_seam_carve_plan_start(&self->plan, &self->props, *engine) &&
           gst_seam_carve_detect_start(GST_ELEMENT(self), &self->props, *engine);
}

static void close_engine(GstSeamCarve *self, CarveEngine *engine)
{
    carve_close(engine);
    gst_seam_carve_cuda_stop(&self->cuda);
    gst_seam_carve_plan_stop(&self->plan);
    set_started(self, FALSE);
}

static gboolean gst_seam_carve_start(GstBaseTransform *trans)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);
    CarveEngine *engine;

    set_started(self, TRUE);
    if (!open_engine(self, &engine)) {
        close_engine(self, engine);
        return FALSE;
    }

    const gboolean can_use_cuda =
        carve_active_backend(engine) == CARVE_BACKEND_CUDA && gst_seam_carve_cuda_load();

    GST_OBJECT_LOCK(self);
    self->queue.engine = engine;
    self->can_use_cuda = can_use_cuda;
    self->latency = self->frame_delay = 0;
    GST_OBJECT_UNLOCK(self);
    gst_seam_carve_partners_start(self);
    gst_seam_carve_qos_reset(&self->qos);
    gst_seam_carve_roi_reset(&self->roi);
    self->drain_flow = GST_FLOW_OK;
    self->checked_bytes = 0;
    self->dropped = self->warned_of_par = self->warned_of_interlacing = self->stalled = FALSE;
    self->warned_of_layout = self->warned_of_stereo = FALSE;
    self->cropped = (CarveSize){0};
    gst_seam_carve_report_backend(self);
    return TRUE;
}

static gboolean gst_seam_carve_stop(GstBaseTransform *trans)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);

    GST_PAD_STREAM_LOCK(trans->sinkpad);
    gst_seam_carve_watchdog_disarm(&self->watchdog);
    if (self->queue.engine)
        gst_seam_carve_queue_clear(&self->queue);
    gst_seam_carve_pools_clear(&self->pools);
    GST_PAD_STREAM_UNLOCK(trans->sinkpad);
    GST_OBJECT_LOCK(self);
    CarveEngine *engine = g_steal_pointer(&self->queue.engine);
    GST_OBJECT_UNLOCK(self);
    close_engine(self, engine);
    gst_seam_carve_memory_set_caps(self, NULL, NULL);
    gst_seam_carve_forget_refusal(self);
    gst_seam_carve_set_active_backend(G_OBJECT(self), CARVE_BACKEND_AUTO);
    return TRUE;
}

static GstStateChangeReturn gst_seam_carve_change_state(GstElement *element, GstStateChange change)
{
    if (change == GST_STATE_CHANGE_PAUSED_TO_READY)
        interrupt(GST_SEAM_CARVE(element));
    return GST_ELEMENT_CLASS(parent_class)->change_state(element, change);
}

static void gst_seam_carve_set_context(GstElement *element, GstContext *context)
{
    gst_seam_carve_cuda_set_context(&GST_SEAM_CARVE(element)->cuda, context);
    GST_ELEMENT_CLASS(parent_class)->set_context(element, context);
}

static GstCaps *gst_seam_carve_transform_caps(GstBaseTransform *trans, GstPadDirection direction,
                                              GstCaps *caps, GstCaps *filter)
{
    return gst_seam_carve_memory_transform_caps(GST_SEAM_CARVE(trans), direction, caps, filter);
}

static GstCaps *gst_seam_carve_fixate_caps(GstBaseTransform *trans, GstPadDirection direction,
                                           GstCaps *caps, GstCaps *othercaps)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);
    const GstSeamCarveSize size = gst_seam_carve_current_props(self).size;
    GstVideoRectangle wanted;
    GstVideoInfo in;

    if (direction == GST_PAD_SRC || !gst_video_info_from_caps(&in, caps))
        return gst_caps_fixate(othercaps);
    if (gst_seam_carve_memory_is_opaque(self, caps) &&
        !gst_seam_carve_memory_keeps_size(&size, caps)) {
        gst_seam_carve_refuse_opaque(self, caps);
        gst_caps_unref(othercaps);
        return gst_caps_new_empty();
    }
    /* While the source pad is unlinked, the base class offers only the input's caps. */
    if (!gst_pad_is_linked(trans->srcpad)) {
        gst_caps_unref(othercaps);
        othercaps = gst_seam_carve_caps_any_size(caps);
    }

    g_autoptr(GstCaps) preferred = gst_seam_carve_memory_prefer(self, caps, othercaps);
    GstCaps *fixed = gst_seam_carve_caps_fixate(&size, &in, preferred, &wanted);
    if (!fixed)
        fixed = gst_seam_carve_caps_fixate(&size, &in, othercaps, &wanted);
    if (MAX(wanted.w, wanted.h) > CARVE_MAX_SIDE &&
        (wanted.w != in.width || wanted.h != in.height)) {
        GST_SEAM_CARVE_REFUSE(self, CORE, NEGOTIATION,
                              ("Cannot carve %dx%d to %dx%d: the limit is %d pixels a side.",
                               in.width, in.height, wanted.w, wanted.h, CARVE_MAX_SIDE),
                              (NULL));
        gst_clear_caps(&fixed);
    } else if (!fixed) {
        GST_SEAM_CARVE_REFUSE(
            self, CORE, NEGOTIATION,
            ("The properties ask for %dx%d, which downstream does not accept.", wanted.w, wanted.h),
            ("It accepts %" GST_PTR_FORMAT, othercaps));
    } else {
        gst_seam_carve_caps_keep_colorimetry(fixed, &in);
    }
    gst_caps_unref(othercaps);
    return fixed ? fixed : gst_caps_new_empty();
}

static gboolean gst_seam_carve_set_info(GstVideoFilter *filter, GstCaps *incaps, GstVideoInfo *in,
                                        GstCaps *outcaps, GstVideoInfo *out)
{
    GstSeamCarve *self = GST_SEAM_CARVE(filter);

    /* New input caps have drained the queue already, so frames are still held only if the output
     * caps alone change. They leave at the old size if downstream still accepts it. Otherwise they
     * are carved again at the new size. */
    if (!gst_seam_carve_queue_is_empty(&self->queue)) {
        g_autoptr(GstCaps) old = gst_pad_get_current_caps(GST_BASE_TRANSFORM_SRC_PAD(self));
        if (old && gst_pad_peer_query_accept_caps(GST_BASE_TRANSFORM_SRC_PAD(self), old))
            drain(self);
        else
            gst_seam_carve_queue_reclaim(&self->queue);
    }
    gst_seam_carve_memory_set_caps(self, incaps, outcaps);
    return gst_seam_carve_configure(self, in, out);
}

/* Configures the engine again if the view has changed, or a remove mask has been set or cleared.
 * The caps stay the same then, so the base class does not call set_info(). */
static GstFlowReturn apply_changed_props(GstSeamCarve *self)
{
    GstVideoFilter *filter = GST_VIDEO_FILTER(self);

    if (!filter->negotiated || !gst_seam_carve_config_is_stale(self))
        return GST_FLOW_OK;
    renegotiate_and_drain(self);
    if (!gst_seam_carve_configure(self, &filter->in_info, &filter->out_info))
        return GST_FLOW_ERROR;
    /* This may have ended passthrough, in which no output pool is negotiated. */
    gst_base_transform_reconfigure_src(GST_BASE_TRANSFORM(self));
    return GST_FLOW_OK;
}

/* Configures the engine again if a buffer's crop meta gives the picture a new size. */
static GstFlowReturn follow_crop(GstSeamCarve *self, GstBuffer *buffer)
{
    GstVideoFilter *filter = GST_VIDEO_FILTER(self);
    const GstVideoInfo *in = &filter->in_info;
    GstSeamCarveCrop crop;
    CarveSize cropped = {0};

    if (gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(self)))
        return GST_FLOW_OK;
    if (!gst_seam_carve_crop_find(&crop, buffer, in)) {
        const GstVideoCropMeta *meta = gst_buffer_get_video_crop_meta(buffer);

        GST_ELEMENT_ERROR(self, STREAM, FORMAT,
                          ("A crop of %ux%u at %u, %u reaches outside its frame.", meta->width,
                           meta->height, meta->x, meta->y),
                          (NULL));
        return GST_FLOW_ERROR;
    }
    if (crop.stored.width != in->width || crop.stored.height != in->height)
        cropped = (CarveSize){crop.stored.width, crop.stored.height};
    if (cropped.width == self->cropped.width && cropped.height == self->cropped.height)
        return GST_FLOW_OK;

    drain(self);
    self->cropped = cropped;
    return gst_seam_carve_configure(self, in, &filter->out_info) ? GST_FLOW_OK : GST_FLOW_ERROR;
}

/* Called by the watchdog, to break a deadlock behind a tee: another branch's queue is full, and it
 * cannot empty until this branch prerolls, which needs more input. From here on the element holds
 * no frames, as with a live source. */
static void stop_holding(GstBaseTransform *trans)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);
    GstVideoFilter *filter = GST_VIDEO_FILTER(trans);

    if (self->queue.has_output || gst_seam_carve_queue_is_empty(&self->queue))
        return;
    GST_ELEMENT_WARNING(
        self, STREAM, FAILED,
        ("The input stopped while frames were held, so they no longer are. After a "
         "tee, give the other branches larger queues. Otherwise set stall-timeout=0."),
        (NULL));
    self->stalled = TRUE;
    gst_seam_carve_queue_reclaim(&self->queue);
    if (gst_seam_carve_configure(self, &filter->in_info, &filter->out_info))
        drain(self);
    else
        self->drain_flow = GST_FLOW_ERROR;
}

/* Crop and overlay metas are honoured, but not offered. Upstream would go on attaching crop metas
 * for a while after a switch to passthrough, where downstream may ignore them. Subtitles that are
 * drawn into the picture are protected and laid out, which overlays are not. */
static gboolean gst_seam_carve_propose_allocation(GstBaseTransform *trans, GstQuery *decide_query,
                                                  GstQuery *query)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);
    const gboolean is_forwarded = !decide_query && self->pools.in == self->pools.out;
    GstCaps *caps;

    gst_query_parse_allocation(query, &caps, NULL);
    if (!is_forwarded && self->pools.in == CARVE_MEMORY_CUDA &&
        !(caps && gst_seam_carve_memory_is_cuda(self, caps) &&
          gst_seam_carve_pools_propose_cuda(&self->pools, query)))
        return FALSE;
    /* Downstream's pools are no use for frames that pass into another kind of memory. */
    if ((decide_query || is_forwarded) &&
        !GST_BASE_TRANSFORM_CLASS(parent_class)->propose_allocation(trans, decide_query, query))
        return FALSE;
    gst_seam_carve_pools_ask_for_more(&self->pools, query, self->frame_delay);
    return TRUE;
}

static gboolean gst_seam_carve_decide_allocation(GstBaseTransform *trans, GstQuery *query)
{
    GstSeamCarvePools *pools = &GST_SEAM_CARVE(trans)->pools;

    return pools->out == CARVE_MEMORY_CUDA
               ? gst_seam_carve_pools_decide_cuda(pools, query)
               : GST_BASE_TRANSFORM_CLASS(parent_class)->decide_allocation(trans, query);
}

static void gst_seam_carve_before_transform(GstBaseTransform *trans, GstBuffer *buffer)
{
    if (trans->segment.format != GST_FORMAT_TIME)
        return;
    const GstClockTime time =
        gst_segment_to_stream_time(&trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS(buffer));
    if (GST_CLOCK_TIME_IS_VALID(time))
        gst_object_sync_values(GST_OBJECT(trans), time);
}

static GstFlowReturn gst_seam_carve_submit_input_buffer(GstBaseTransform *trans,
                                                        gboolean is_discont, GstBuffer *input)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);

    /* The base class keeps `is_discont` set until a buffer goes out, which takes several calls
     * while frames are held. So this tests the buffer's own flag. Under overload, upstream sets
     * that whenever it drops a frame, which is no reason to lose the look-ahead. */
    if (GST_BUFFER_IS_DISCONT(input) && !gst_seam_carve_qos_is_overloaded(&self->qos))
        renegotiate_and_drain(self);

    if ((!gst_seam_carve_memory_awaits_upstream(self) &&
         apply_changed_props(self) != GST_FLOW_OK) ||
        !gst_seam_carve_follow_context(self, input)) {
        gst_buffer_unref(input);
        return GST_FLOW_ERROR;
    }

    /* The base class renegotiates if need be. */
    GstFlowReturn flow =
        GST_BASE_TRANSFORM_CLASS(parent_class)->submit_input_buffer(trans, is_discont, input);
    g_autoptr(GstBuffer) buffer = g_steal_pointer(&trans->queued_buf);
    if (flow == GST_FLOW_OK)
        flow = follow_crop(self, buffer);
    if (self->drain_flow != GST_FLOW_OK) {
        flow = self->drain_flow;
        self->drain_flow = GST_FLOW_OK;
    }
    if (flow == GST_FLOW_OK)
        flow = gst_seam_carve_mask_load_changed(trans, &self->props, self->queue.engine);
    if (flow == GST_FLOW_OK && gst_seam_carve_qos_drops_input(&self->qos, buffer))
        flow = GST_BASE_TRANSFORM_FLOW_DROPPED;
    if (flow != GST_FLOW_OK) {
        if (flow <= GST_FLOW_NOT_NEGOTIATED)
            gst_seam_carve_plan_abandon(&self->plan);
        self->dropped |= flow == GST_BASE_TRANSFORM_FLOW_DROPPED;
        return flow;
    }

    gst_seam_carve_forget_refusal(self);
    gst_seam_carve_warn_of_ignored_layout(self);
    if (self->dropped) {
        buffer = gst_buffer_make_writable(buffer);
        GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
    }
    self->dropped = FALSE;
    self->discont_pending = is_discont;

    flow = gst_seam_carve_queue_add_buffer(&self->queue, g_steal_pointer(&buffer));
    if (flow != GST_FLOW_OK)
        gst_seam_carve_plan_abandon(&self->plan);
    return flow;
}

static GstFlowReturn gst_seam_carve_generate_output(GstBaseTransform *trans, GstBuffer **output)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);
    GstFlowReturn flow = gst_seam_carve_queue_next(&self->queue, output);

    /* After a discontinuity, the base class sets DISCONT on the next buffer that is returned to it.
     * Frames from before the discontinuity must not get that flag, so they are pushed here. */
    while (*output && self->discont_pending && !GST_BUFFER_IS_DISCONT(*output)) {
        flow = gst_pad_push(trans->srcpad, g_steal_pointer(output));
        if (flow == GST_FLOW_OK)
            flow = gst_seam_carve_queue_next(&self->queue, output);
    }
    if (*output)
        self->discont_pending = FALSE;

    const gint64 timeout = gst_seam_carve_current_props(self).stall_timeout;
    if (!timeout || self->queue.has_output || self->stalled ||
        !gst_seam_carve_holds_by_default(self))
        gst_seam_carve_watchdog_disarm(&self->watchdog);
    else
        gst_seam_carve_watchdog_arm(&self->watchdog, timeout);
    return flow;
}

static gboolean is_failure(GstFlowReturn flow)
{
    return flow == GST_FLOW_NOT_LINKED || flow <= GST_FLOW_NOT_NEGOTIATED;
}

/* Pushes the held frames, and saves the plan. Upstream also sends EOS after a buffer or its caps
 * have failed, and the plan is then not whole. If a flush cuts the drain short, the stream goes on.
 */
static void end_stream(GstSeamCarve *self)
{
    const GstFlowReturn last_flow = gst_pad_get_last_flow_return(GST_BASE_TRANSFORM_SRC_PAD(self));

    renegotiate_and_drain(self);
    if (is_failure(last_flow) || is_failure(self->drain_flow) || gst_seam_carve_has_refused(self))
        gst_seam_carve_plan_abandon(&self->plan);
    else if (self->drain_flow != GST_FLOW_FLUSHING)
        gst_seam_carve_plan_save(&self->plan, self->queue.engine);
}

static gboolean gst_seam_carve_sink_event(GstBaseTransform *trans, GstEvent *event)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);

    switch (GST_EVENT_TYPE(event)) {
    case GST_EVENT_FLUSH_START:
        interrupt(self);
        break;
    case GST_EVENT_FLUSH_STOP:
        gst_seam_carve_forget_refusal(self);
        gst_seam_carve_queue_flush(&self->queue);
        gst_seam_carve_qos_reset(&self->qos);
        self->drain_flow = GST_FLOW_OK;
        self->dropped = FALSE;
        break;
    case GST_EVENT_EOS:
    case GST_EVENT_SEGMENT_DONE:
        if (GST_EVENT_TYPE(event) == GST_EVENT_EOS)
            end_stream(self);
        else
            renegotiate_and_drain(self);
        /* No later buffer will return the failure upstream, so it is posted here. */
        if (self->drain_flow <= GST_FLOW_NOT_NEGOTIATED)
            GST_ELEMENT_FLOW_ERROR(self, self->drain_flow);
        self->drain_flow = GST_FLOW_OK;
        break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_SEGMENT:
        renegotiate_and_drain(self);
        /* If downstream returned EOS, that applied to the previous segment. */
        if (self->drain_flow == GST_FLOW_EOS)
            self->drain_flow = GST_FLOW_OK;
        break;
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_CAPS:
    case GST_EVENT_GAP:
        renegotiate_and_drain(self);
        break;
    default:
        if (GST_EVENT_IS_SERIALIZED(event) && gst_video_event_parse_still_frame(event, NULL)) {
            renegotiate_and_drain(self);
        } else if (GST_EVENT_IS_SERIALIZED(event) && !gst_seam_carve_queue_is_empty(&self->queue)) {
            gst_seam_carve_queue_add_event(&self->queue, event);
            return TRUE;
        }
    }
    gst_seam_carve_orientation_update(&self->queue.orientation, event);
    return GST_BASE_TRANSFORM_CLASS(parent_class)->sink_event(trans, event);
}

static gboolean gst_seam_carve_src_event(GstBaseTransform *trans, GstEvent *event)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);

    /* The base class does not see QoS events, or it would drop inputs by them. */
    if (GST_EVENT_TYPE(event) == GST_EVENT_QOS)
        return gst_pad_push_event(trans->sinkpad, gst_seam_carve_qos_take_event(&self->qos, event));
    if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION && !gst_base_transform_is_passthrough(trans))
        event = gst_seam_carve_roi_map_navigation(&self->roi, event);
    return GST_BASE_TRANSFORM_CLASS(parent_class)->src_event(trans, event);
}

static gboolean gst_seam_carve_query(GstBaseTransform *trans, GstPadDirection direction,
                                     GstQuery *query)
{
    GstSeamCarve *self = GST_SEAM_CARVE(trans);
    const GstQueryType type = GST_QUERY_TYPE(query);

    if (gst_seam_carve_cuda_answer(&self->cuda, query))
        return TRUE;
    /* Both queries mean that upstream needs its buffers back. */
    if (direction == GST_PAD_SINK && (type == GST_QUERY_DRAIN || type == GST_QUERY_ALLOCATION))
        renegotiate_and_drain(self);
    if (direction == GST_PAD_SINK && type == GST_QUERY_ALLOCATION)
        gst_seam_carve_memory_note_allocation(self);
    if (!GST_BASE_TRANSFORM_CLASS(parent_class)->query(trans, direction, query))
        return FALSE;

    if (direction == GST_PAD_SRC && type == GST_QUERY_LATENCY) {
        GstClockTime min, max;
        gboolean live;

        GST_OBJECT_LOCK(self);
        const GstClockTime latency = self->latency;
        GST_OBJECT_UNLOCK(self);
        gst_query_parse_latency(query, &live, &min, &max);
        gst_query_set_latency(query, live, min + latency,
                              GST_CLOCK_TIME_IS_VALID(max) ? max + latency : max);
    }
    return TRUE;
}

static void add_pad_templates(GstElementClass *element_class)
{
    g_autoptr(GstCaps) caps = gst_seam_carve_memory_template_caps();

    gst_element_class_add_pad_template(
        element_class, gst_pad_template_new("sink", GST_PAD_SINK, GST_PAD_ALWAYS, caps));
    gst_element_class_add_pad_template(
        element_class, gst_pad_template_new("src", GST_PAD_SRC, GST_PAD_ALWAYS, caps));
}

/* Metas with places in the picture are added later, in output coordinates. A crop has been applied.
 * A parent buffer meta would only keep the parent alive, as the output shares no memory with it. */
static gboolean gst_seam_carve_transform_meta(GstBaseTransform *trans, GstBuffer *output,
                                              GstMeta *meta, GstBuffer *input)
{
    return !gst_seam_carve_roi_maps_meta(meta->info->api) &&
           meta->info->api != GST_VIDEO_CROP_META_API_TYPE &&
           meta->info->api != GST_PARENT_BUFFER_META_API_TYPE &&
           GST_BASE_TRANSFORM_CLASS(parent_class)->transform_meta(trans, output, meta, input);
}

static void gst_seam_carve_finalize(GObject *object)
{
    gst_seam_carve_partners_leave(GST_SEAM_CARVE(object));
    gst_seam_carve_props_clear(&GST_SEAM_CARVE(object)->props);
    g_free(GST_SEAM_CARVE(object)->last_refusal);
    g_free(GST_SEAM_CARVE(object)->roi.panes);
    G_OBJECT_CLASS(parent_class)->finalize(object);
}

static void gst_seam_carve_class_init(GstSeamCarveClass *klass)
{
    GstElementClass *element_class = GST_ELEMENT_CLASS(klass);
    GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS(klass);

    GST_DEBUG_CATEGORY_INIT(gst_seam_carve_debug, "seamcarve", 0, "Content-aware video resizing");
    gst_seam_carve_install_props(G_OBJECT_CLASS(klass));
    add_pad_templates(element_class);
    gst_element_class_set_static_metadata(
        element_class, "Seam carver", "Filter/Effect/Converter/Video/Scaler",
        "Resizes video by seam carving, without distorting its subjects", "The seamcarve authors");

    G_OBJECT_CLASS(klass)->finalize = gst_seam_carve_finalize;
    element_class->change_state = GST_DEBUG_FUNCPTR(gst_seam_carve_change_state);
    element_class->set_context = GST_DEBUG_FUNCPTR(gst_seam_carve_set_context);
    trans_class->start = GST_DEBUG_FUNCPTR(gst_seam_carve_start);
    trans_class->stop = GST_DEBUG_FUNCPTR(gst_seam_carve_stop);
    trans_class->transform_caps = GST_DEBUG_FUNCPTR(gst_seam_carve_transform_caps);
    trans_class->fixate_caps = GST_DEBUG_FUNCPTR(gst_seam_carve_fixate_caps);
    trans_class->propose_allocation = GST_DEBUG_FUNCPTR(gst_seam_carve_propose_allocation);
    trans_class->decide_allocation = GST_DEBUG_FUNCPTR(gst_seam_carve_decide_allocation);
    trans_class->before_transform = GST_DEBUG_FUNCPTR(gst_seam_carve_before_transform);
    trans_class->submit_input_buffer = GST_DEBUG_FUNCPTR(gst_seam_carve_submit_input_buffer);
    trans_class->generate_output = GST_DEBUG_FUNCPTR(gst_seam_carve_generate_output);
    trans_class->transform_meta = GST_DEBUG_FUNCPTR(gst_seam_carve_transform_meta);
    trans_class->sink_event = GST_DEBUG_FUNCPTR(gst_seam_carve_sink_event);
    trans_class->src_event = GST_DEBUG_FUNCPTR(gst_seam_carve_src_event);
    trans_class->query = GST_DEBUG_FUNCPTR(gst_seam_carve_query);
    /* Otherwise GstVideoFilter would switch to working in place, as there is no transform_frame. */
    trans_class->transform_ip = NULL;
    GST_VIDEO_FILTER_CLASS(klass)->set_info = GST_DEBUG_FUNCPTR(gst_seam_carve_set_info);
}

static void gst_seam_carve_init(GstSeamCarve *self)
{
    self->roi.element = GST_ELEMENT(self);
    self->roi.props = &self->props;
    self->roi.panes = g_new0(GstSeamCarvePanes, 1);
    self->next_partner = self;
    self->plan.element = GST_ELEMENT(self);
    self->cuda.element = GST_ELEMENT(self);
    self->pools = (GstSeamCarvePools){.filter = GST_VIDEO_FILTER(self), .cuda = &self->cuda};
    self->queue.pools = &self->pools;
    self->queue.plan = &self->plan;
    self->qos.filter = GST_VIDEO_FILTER(self);
    self->queue.qos = &self->qos;
    self->queue.roi = &self->roi;
    self->queue.props = &self->props;
    self->queue.filter = GST_VIDEO_FILTER(self);
    self->watchdog =
        (GstSeamCarveWatchdog){.trans = GST_BASE_TRANSFORM(self), .on_timeout = stop_holding};
    gst_base_transform_set_gap_aware(GST_BASE_TRANSFORM(self), TRUE);
}
