/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "gstseamcarvequeue.h"

#include "gstseamcarveerror.h"
#include "gstseamcarveframe.h"
#include "gstseamcarveoptions.h"

typedef struct SentFrame {
    GstVideoFrame frame;
    GstSeamCarveCrop crop;
    gdouble position; /* the property's value when the frame was sent */
} SentFrame;

static GstFlowReturn flow_for(GstSeamCarveQueue *queue, CarveStatus status)
{
    if (status >= CARVE_OK)
        return status == CARVE_INTERRUPTED ? GST_FLOW_FLUSHING : GST_FLOW_OK;
    gst_seam_carve_post_error(GST_ELEMENT(queue->filter), queue->engine, status);
    return GST_FLOW_ERROR;
}

gboolean gst_seam_carve_queue_is_empty(const GstSeamCarveQueue *queue)
{
    return queue->items.length == 0;
}

GstFlowReturn gst_seam_carve_queue_add_buffer(GstSeamCarveQueue *queue, GstBuffer *buffer)
{
    if (!gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(queue->filter)))
        buffer =
            gst_seam_carve_pools_keep(queue->pools, buffer, carve_frame_delay(queue->engine) > 0);
    if (!buffer)
        return GST_FLOW_ERROR;
    g_queue_push_tail(&queue->items, buffer);
    return GST_FLOW_OK;
}

void gst_seam_carve_queue_add_event(GstSeamCarveQueue *queue, GstEvent *event)
{
    g_queue_push_tail(&queue->items, event);
}

/* Makes the engine wait for others' work on a buffer that is in CUDA memory. */
static GstFlowReturn await_buffer(GstSeamCarveQueue *queue, GstBuffer *buffer, CarveMemory memory)
{
    return memory == CARVE_MEMORY_CUDA
               ? flow_for(queue, gst_seam_carve_cuda_await(queue->engine, buffer))
               : GST_FLOW_OK;
}

static void release_frame(gpointer sent)
{
    gst_video_frame_unmap(&((SentFrame *)sent)->frame);
    g_free(sent);
}

/* Returns the oldest buffer that has not been sent to the engine, or NULL. */
static GList *first_waiting(const GstSeamCarveQueue *queue)
{
    guint n_sent = queue->mapped.length;
    GList *link = queue->items.head;
    while (link && (GST_IS_EVENT(link->data) || n_sent-- > 0))
        link = link->next;
    return link;
}

/* Returns EXIF's orientation for a queued buffer. Only the tags ahead of it count, also when it is
 * sent a second time. */
static gint orientation_at(const GstSeamCarveQueue *queue, const GList *link)
{
    GstSeamCarveOrientation orientation = queue->orientation;

    for (const GList *ahead = queue->items.head; ahead != link; ahead = ahead->next)
        if (GST_IS_EVENT(ahead->data))
            gst_seam_carve_orientation_update(&orientation, ahead->data);
    return gst_seam_carve_orientation_get(&orientation);
}

/* Gives the engine the time, options and boxes that apply to a queued buffer. Posts an error if it
 * fails. */
static gboolean apply_props(GstSeamCarveQueue *queue, const GList *link,
                            const GstSeamCarveCrop *crop, CarveFrame *frame)
{
    GstBaseTransform *trans = GST_BASE_TRANSFORM(queue->filter);
    CarveStatus status = gst_seam_carve_options_before_send(trans, queue->props, queue->engine);

    frame->time = gst_seam_carve_frame_time(&trans->segment, link->data);
    if (status == CARVE_OK)
        status =
            carve_set_option(queue->engine, CARVE_OPTION_ORIENTATION, orientation_at(queue, link));
    /* Detections come last, so that a failure leaves none of them to the next frame. */
    return flow_for(queue, status) == GST_FLOW_OK &&
           gst_seam_carve_roi_set_regions(queue->roi, frame) &&
           flow_for(queue, gst_seam_carve_roi_add_detections(queue->roi, link->data, crop,
                                                             queue->engine)) == GST_FLOW_OK;
}

static GstFlowReturn send_frame(GstSeamCarveQueue *queue, GList *link)
{
    const CarveMemory memory = queue->pools->in;
    GstVideoFrame frame;
    GstFlowReturn flow = GST_FLOW_ERROR;

    if (gst_seam_carve_frame_map(GST_ELEMENT(queue->filter), &frame, &queue->filter->in_info,
                                 link->data, GST_MAP_READ, memory)) {
        CarveFrame planes = gst_seam_carve_frame_describe(&frame, memory);
        const GstClockTime start = gst_util_get_timestamp();
        GstSeamCarveCrop crop;

        gst_seam_carve_crop_find(&crop, link->data, &queue->filter->in_info);
        gst_seam_carve_crop_planes(&crop, &frame, &planes);
        if (await_buffer(queue, link->data, memory) == GST_FLOW_OK &&
            apply_props(queue, link, &crop, &planes))
            flow = flow_for(queue, carve_send(queue->engine, &planes));
        gst_seam_carve_qos_add_cost(&queue->qos->input_cost, start);
        if (flow == GST_FLOW_OK) {
            const SentFrame sent = {frame, crop,
                                    carve_get_option(queue->engine, CARVE_OPTION_POSITION)};

            g_queue_push_tail(&queue->mapped, g_memdup2(&sent, sizeof sent));
            return flow;
        }
        gst_video_frame_unmap(&frame);
    }
    gst_buffer_unref(link->data);
    g_queue_delete_link(&queue->items, link);
    return flow;
}

/* Takes the frame that is due from the engine, into `planes`, or with NULL skips it. Its input
 * stays queued. */
static GstFlowReturn receive_planes(GstSeamCarveQueue *queue, CarveFrame *planes)
{
    const SentFrame *sent = g_queue_peek_head(&queue->mapped);
    const GstClockTime start = gst_util_get_timestamp();
    GstFlowReturn flow =
        flow_for(queue, gst_seam_carve_options_before_receive(
                            GST_BASE_TRANSFORM(queue->filter), queue->props, queue->engine,
                            g_queue_peek_head(&queue->items), sent->position));

    if (flow == GST_FLOW_OK)
        flow = flow_for(queue, planes ? carve_receive(queue->engine, planes)
                                      : carve_skip(queue->engine, NULL));
    if (planes)
        gst_seam_carve_qos_add_cost(&queue->qos->output_cost, start);
    if (flow == GST_FLOW_OK &&
        !gst_seam_carve_plan_note_frame(queue->plan, &queue->filter->out_info))
        return GST_FLOW_ERROR;
    return flow;
}

static GstFlowReturn render_frame(GstSeamCarveQueue *queue, GstBuffer **result)
{
    GstBaseTransform *trans = GST_BASE_TRANSFORM(queue->filter);
    GstBuffer *input = g_queue_peek_head(&queue->items);
    const CarveMemory memory = queue->pools->out;
    g_autoptr(GstBuffer) output = NULL;
    GstVideoFrame frame;

    /* This also copies the timestamps, flags and metas of the buffer that is due. */
    GstFlowReturn flow =
        GST_BASE_TRANSFORM_GET_CLASS(trans)->prepare_output_buffer(trans, input, &output);
    if (memory == CARVE_MEMORY_CUDA &&
        (flow == GST_FLOW_OK ? !gst_seam_carve_cuda_owns_buffer(queue->pools->cuda, output)
                             : flow == GST_FLOW_ERROR)) {
        GST_ELEMENT_ERROR(trans, RESOURCE, FAILED,
                          ("Cannot allocate an output frame in CUDA memory."), (NULL));
        return GST_FLOW_ERROR;
    }
    if (flow != GST_FLOW_OK)
        return flow;
    if (!gst_seam_carve_frame_map(GST_ELEMENT(trans), &frame, &queue->filter->out_info, output,
                                  GST_MAP_WRITE, memory))
        return GST_FLOW_ERROR;

    CarveFrame planes = gst_seam_carve_frame_describe(&frame, memory);
    flow = await_buffer(queue, output, memory);
    if (flow == GST_FLOW_OK)
        flow = receive_planes(queue, &planes);
    gst_video_frame_unmap(&frame);
    if (flow != GST_FLOW_OK)
        return flow;
    if (memory == CARVE_MEMORY_CUDA)
        gst_seam_carve_cuda_mark_complete(output);

    const SentFrame *sent = g_queue_peek_head(&queue->mapped);
    gst_seam_carve_roi_map_metas(queue->roi, queue->engine, &sent->crop, input, output);
    *result = g_steal_pointer(&output);
    return GST_FLOW_OK;
}

/* Judges the frame that is due. */
static gboolean is_skipped(GstSeamCarveQueue *queue)
{
    const gboolean skips =
        gst_seam_carve_qos_skips_output(queue->qos, g_queue_peek_head(&queue->items));

    queue->has_skipped |= skips;
    return skips;
}

static GstFlowReturn pass_frame(GstSeamCarveQueue *queue, GstBuffer **result)
{
    if (is_skipped(queue)) {
        gst_buffer_unref(g_queue_pop_head(&queue->items));
        return GST_FLOW_OK;
    }
    *result = gst_seam_carve_pools_pass(queue->pools, g_queue_pop_head(&queue->items));
    return *result ? GST_FLOW_OK : GST_FLOW_ERROR;
}

/* A frame that is late, or only planned, gives no result. */
static GstFlowReturn receive_frame(GstSeamCarveQueue *queue, GstBuffer **result)
{
    const GstFlowReturn flow = gst_seam_carve_plan_skips_rendering(queue->plan) || is_skipped(queue)
                                   ? receive_planes(queue, NULL)
                                   : render_frame(queue, result);

    if (flow == GST_FLOW_OK) {
        release_frame(g_queue_pop_head(&queue->mapped));
        gst_buffer_unref(g_queue_pop_head(&queue->items));
        queue->has_output = TRUE;
    }
    return flow;
}

static void push_event(GstSeamCarveQueue *queue, GstEvent *event)
{
    gst_seam_carve_orientation_update(&queue->orientation, event);
    gst_pad_push_event(GST_BASE_TRANSFORM_SRC_PAD(queue->filter), event);
}

/* Pushes events and feeds the engine until there is an output buffer, or until the engine needs
 * more input. If `draining`, it tells the engine that no more is coming, and goes on. */
static GstFlowReturn advance(GstSeamCarveQueue *queue, gboolean draining, GstBuffer **result)
{
    GstBaseTransform *trans = GST_BASE_TRANSFORM(queue->filter);
    GstFlowReturn flow = GST_FLOW_OK;

    *result = NULL;
    while (flow == GST_FLOW_OK && !*result && queue->items.head) {
        GList *waiting = first_waiting(queue);
        const CarveStatus status = carve_peek(queue->engine);

        if (status == CARVE_INTERRUPTED)
            flow = GST_FLOW_FLUSHING;
        else if (GST_IS_EVENT(queue->items.head->data))
            push_event(queue, g_queue_pop_head(&queue->items));
        else if (gst_base_transform_is_passthrough(trans))
            flow = pass_frame(queue, result);
        else if (status == CARVE_OK)
            flow = receive_frame(queue, result);
        else if (waiting)
            flow = send_frame(queue, waiting);
        else if (draining)
            flow = flow_for(queue, carve_send(queue->engine, NULL));
        else
            break;
    }
    queue->has_output |= *result != NULL;
    if (*result && queue->has_skipped) {
        *result = gst_buffer_make_writable(*result);
        GST_BUFFER_FLAG_SET(*result, GST_BUFFER_FLAG_DISCONT);
        queue->has_skipped = FALSE;
    }
    if (*result && !queue->plan->is_planning_only) {
        gst_seam_carve_message_post(
            trans, queue->props, &queue->report,
            gst_base_transform_is_passthrough(trans) ? NULL : queue->roi->panes, *result);
    }
    return flow;
}

GstFlowReturn gst_seam_carve_queue_next(GstSeamCarveQueue *queue, GstBuffer **result)
{
    const GstFlowReturn flow = advance(queue, FALSE, result);

    /* Otherwise the EOS that follows would try the frame again, and post the error again. */
    if (flow == GST_FLOW_ERROR) {
        gst_seam_carve_queue_flush(queue);
        gst_seam_carve_plan_abandon(queue->plan);
    }
    return flow;
}

GstFlowReturn gst_seam_carve_queue_drain(GstSeamCarveQueue *queue)
{
    GstFlowReturn flow = GST_FLOW_OK;

    while (flow == GST_FLOW_OK && queue->items.head) {
        GstBuffer *result;
        flow = advance(queue, TRUE, &result);
        if (result)
            flow = gst_pad_push(GST_BASE_TRANSFORM_SRC_PAD(queue->filter), result);
    }
    if (flow != GST_FLOW_OK) {
        GST_DEBUG_OBJECT(queue->filter, "draining ended with %s", gst_flow_get_name(flow));
        gst_seam_carve_queue_flush(queue);
    }
    return flow;
}

void gst_seam_carve_queue_reclaim(GstSeamCarveQueue *queue)
{
    carve_flush(queue->engine);
    g_queue_clear_full(&queue->mapped, release_frame);
}

void gst_seam_carve_queue_flush(GstSeamCarveQueue *queue)
{
    gst_seam_carve_queue_reclaim(queue);
    queue->has_output = queue->has_skipped = FALSE;
    queue->report = (GstSeamCarveReport){0};
    for (GList *link = queue->items.head, *next; link; link = next) {
        next = link->next;
        if (!GST_IS_EVENT(link->data) || !GST_EVENT_IS_STICKY(link->data)) {
            gst_mini_object_unref(link->data);
            g_queue_delete_link(&queue->items, link);
        }
    }
}

void gst_seam_carve_queue_clear(GstSeamCarveQueue *queue)
{
    gst_seam_carve_queue_flush(queue);
    g_queue_clear_full(&queue->items, (GDestroyNotify)gst_mini_object_unref);
    queue->orientation = (GstSeamCarveOrientation){0};
}
