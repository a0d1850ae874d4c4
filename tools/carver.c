/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tools/carver.h"

#include "gst/gstseamcarve.h"
#include "tools/bridge.h"
#include "tools/panes.h"
#include "tools/stills.h"

enum {
    EXACT_FRAME_DELAY = 15, /* frames that exact mode may carve at once, unless an option says */
    CORES_PER_THREAD = 4,   /* outside exact mode, the encoder has more use for the cores */
    MAX_THREADS = 16,
};

struct Carver {
    Job *job;
    CarverSetup setup;
    AVRational frame_rate;
    GstElement *element;
    GstPad *inlet, *outlet;
    gint width, height;  /* of the input */
    GstVideoInfo output; /* as the outlet's caps say */
    GQueue sent;         /* frames without pixels, one for each input whose result is to come */
    GQueue results;
};

static void pass_on_warning(const Carver *c, const GError *warning)
{
    /* A batch names missing models once, for all its files. */
    if (c->job->options->only &&
        g_error_matches(warning, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND))
        return;
    if (!c->setup.follows_own_plan || !strstr(warning->message, c->setup.plan_to_follow))
        job_warn(c->job, "%s", warning->message);
}

static GstBusSyncReply take_message(GstBus *bus, GstMessage *message, gpointer carver)
{
    const Carver *c = carver;
    g_autoptr(GError) error = NULL;

    if (message->type == GST_MESSAGE_ERROR) {
        gst_message_parse_error(message, &error, NULL);
        job_fail(c->job, "%s", error->message);
    } else if (message->type == GST_MESSAGE_WARNING) {
        gst_message_parse_warning(message, &error, NULL);
        pass_on_warning(c, error);
    } else if (message->type == GST_MESSAGE_ELEMENT) {
        g_autofree gchar *name = g_strjoin(" at ", c->job->input, c->setup.label, NULL);
        panes_print(c->job->report, name, message);
    }
    gst_message_unref(message);
    return GST_BUS_DROP;
}

static GstFlowReturn take_buffer(GstPad *outlet, GstObject *parent, GstBuffer *buffer)
{
    Carver *c = gst_pad_get_element_private(outlet);
    AVFrame *frame = g_queue_pop_head(&c->sent);

    if (frame) {
        bridge_to_frame(frame, buffer, &c->output);
        g_queue_push_tail(&c->results, frame);
    }
    gst_buffer_unref(buffer);
    return GST_FLOW_OK;
}

static gboolean take_event(GstPad *outlet, GstObject *parent, GstEvent *event)
{
    Carver *c = gst_pad_get_element_private(outlet);
    GstCaps *caps = NULL;

    if (GST_EVENT_TYPE(event) == GST_EVENT_CAPS)
        gst_event_parse_caps(event, &caps);
    const gboolean is_taken = !caps || gst_video_info_from_caps(&c->output, caps);
    gst_event_unref(event);
    return is_taken;
}

static gboolean answer_query(GstPad *outlet, GstObject *parent, GstQuery *query)
{
    return GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION
               ? bridge_offer_pool(query)
               : gst_pad_query_default(outlet, parent, query);
}

static void add_pads(Carver *c)
{
    static GstStaticPadTemplate square_pixels =
        GST_STATIC_PAD_TEMPLATE("outlet", GST_PAD_SINK, GST_PAD_ALWAYS,
                                GST_STATIC_CAPS("video/x-raw,pixel-aspect-ratio=1/1"));

    c->inlet = gst_object_ref_sink(gst_pad_new("inlet", GST_PAD_SRC));
    c->outlet = gst_object_ref_sink(gst_pad_new_from_static_template(&square_pixels, "outlet"));
    gst_pad_set_element_private(c->outlet, c);
    gst_pad_set_chain_function(c->outlet, take_buffer);
    gst_pad_set_event_function(c->outlet, take_event);
    gst_pad_set_query_function(c->outlet, answer_query);
    gst_pad_link_full(c->inlet, GST_BASE_TRANSFORM_SINK_PAD(c->element),
                      GST_PAD_LINK_CHECK_NOTHING);
    gst_pad_link_full(GST_BASE_TRANSFORM_SRC_PAD(c->element), c->outlet,
                      GST_PAD_LINK_CHECK_NOTHING);
    gst_pad_set_active(c->inlet, TRUE);
    gst_pad_set_active(c->outlet, TRUE);
}

static void set_properties(const Carver *c, const Source *source)
{
    const Options *options = c->job->options;
    const CarverSetup *setup = &c->setup;
    gint64 lookahead;
    gint delay, mode;

    options_apply(options, c->element);
    if (source->input->is_picture && source->carved.matrix == AVCOL_SPC_RGB)
        stills_choose_mode(c->element, options, source->shown, setup->size);
    g_object_get(c->element, "mode", &mode, NULL);
    if (mode != CARVE_MODE_EXACT && !options_have(options, "n-threads"))
        g_object_set(c->element, "n-threads",
                     CLAMP(carve_count_cpus() / CORES_PER_THREAD, 1, MAX_THREADS), NULL);
    g_object_set(c->element, "width", setup->size.w, "height", setup->size.h, "plan-location",
                 setup->plan_to_follow, "save-plan-location", setup->plan_to_save, NULL);

    /* Left to choose these, the element would take the inlet for a live source. */
    g_object_get(c->element, "lookahead", &lookahead, "max-frame-delay", &delay, NULL);
    if (lookahead < 0)
        g_object_set(c->element, "lookahead", source->input->is_picture ? 0 : CARVE_LOOKAHEAD,
                     NULL);
    if (delay < 0)
        g_object_set(c->element, "max-frame-delay",
                     source->input->is_picture ? 0 : EXACT_FRAME_DELAY, NULL);
}

Carver *carver_new(Job *job, const Source *source, const CarverSetup *setup)
{
    g_autoptr(GstBus) bus = gst_bus_new();
    Carver *c = g_new(Carver, 1);

    *c = (Carver){job, *setup, source->frame_rate,
                  gst_object_ref_sink(g_object_new(GST_TYPE_SEAM_CARVE, NULL))};
    gst_bus_set_sync_handler(bus, take_message, c, NULL);
    gst_element_set_bus(c->element, bus);
    set_properties(c, source);
    gst_seam_carve_set_planning_only(GST_SEAM_CARVE(c->element), setup->is_planning_only);
    if (setup->partner)
        gst_seam_carve_share_analysis(GST_SEAM_CARVE(c->element),
                                      GST_SEAM_CARVE(setup->partner->element));
    add_pads(c);

    g_mutex_lock(&job->lock);
    g_ptr_array_add(job->inlets, c->inlet);
    g_mutex_unlock(&job->lock);
    return c;
}

void carver_free(Carver *c)
{
    g_mutex_lock(&c->job->lock);
    g_ptr_array_remove(c->job->inlets, c->inlet);
    g_mutex_unlock(&c->job->lock);

    gst_element_set_state(c->element, GST_STATE_NULL);
    g_queue_clear_full(&c->sent, (GDestroyNotify)free_frame);
    g_queue_clear_full(&c->results, (GDestroyNotify)free_frame);
    gst_object_unref(c->element);
    gst_object_unref(c->inlet);
    gst_object_unref(c->outlet);
    g_free(c);
}

/* The element has mostly posted the cause by now, and the job keeps the first. */
static gboolean check(const Carver *c, gboolean has_succeeded)
{
    return (has_succeeded ||
            job_fail(c->job, "Its frames of %dx%d cannot be carved.", c->width, c->height)) &&
           !job_has_failed(c->job);
}

static gboolean push_caps(Carver *c, const AVFrame *frame)
{
    g_autoptr(GstCaps) caps = bridge_caps(frame, c->frame_rate);

    c->width = frame->width;
    c->height = frame->height;
    return check(c,
                 gst_caps_is_fixed(caps) && gst_pad_push_event(c->inlet, gst_event_new_caps(caps)));
}

gboolean carver_start(Carver *c, const AVFrame *frame)
{
    GstSegment segment;

    gst_segment_init(&segment, GST_FORMAT_TIME);
    return check(c, gst_element_set_state(c->element, GST_STATE_PLAYING) ==
                        GST_STATE_CHANGE_SUCCESS) &&
           check(c, gst_pad_push_event(c->inlet, gst_event_new_stream_start("video"))) &&
           push_caps(c, frame) &&
           check(c, gst_pad_push_event(c->inlet, gst_event_new_segment(&segment)));
}

gboolean carver_send(Carver *c, const AVFrame *frame)
{
    if (!frame)
        return check(c, gst_pad_push_event(c->inlet, gst_event_new_eos()) && !c->sent.length);
    if ((frame->width != c->width || frame->height != c->height) && !push_caps(c, frame))
        return FALSE;

    GstBuffer *buffer = bridge_to_buffer(frame);
    if (!buffer)
        return job_check(c->job, AVERROR(ENOMEM), "copy a frame");
    if (!c->setup.is_planning_only) {
        AVFrame *properties = must(av_frame_alloc());

        g_queue_push_tail(&c->sent, properties);
        job_check(c->job, av_frame_copy_props(properties, frame), "copy a frame");
    }
    return check(c, gst_pad_push(c->inlet, buffer) == GST_FLOW_OK);
}

AVFrame *carver_receive(Carver *c)
{
    return g_queue_pop_head(&c->results);
}

CarveMode carver_mode(const Carver *c)
{
    return gst_seam_carve_get_active_mode(GST_SEAM_CARVE(c->element));
}

static const gchar *nick_of(const Carver *c, const gchar *property, gint value)
{
    const GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(c->element), property);

    return g_enum_get_value(G_PARAM_SPEC_ENUM(spec)->enum_class, value)->value_nick;
}

gchar *carver_describe(const Carver *c)
{
    gint backend;

    g_object_get(c->element, "active-backend", &backend, NULL);
    return g_strdup_printf("%s mode on %s", nick_of(c, "mode", carver_mode(c)),
                           nick_of(c, "backend", backend));
}
