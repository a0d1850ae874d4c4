/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Four threads change properties, caps and states, seek and ask, while frames flow. Every frame
 * that goes in must come out once, in order and with its own pixels, unless it is flushed. The seed
 * repeats each thread's actions, but not how they interleave. */

#include <glib/gstdio.h>
#include <pthread.h>
#include <unistd.h>

#include "tests/element/feeder.h"
#include "tests/element/rig.h"

typedef struct Storm {
    GstElement *pipeline, *feeder, *carver, *sink;
    gboolean is_exact, shows_views;
    const gchar *mask;

    /* GStreamer itself does not let a seek overtake a change of state. */
    pthread_mutex_t transport;
    GstState state;

    pthread_mutex_t lock; /* for what follows */
    GQueue held;          /* serial numbers */
    gboolean may_lose;
    long n_out;
} Storm;

static void forget(Storm *storm, gboolean is_over)
{
    pthread_mutex_lock(&storm->lock);
    storm->may_lose = !is_over;
    if (is_over)
        g_queue_clear(&storm->held);
    pthread_mutex_unlock(&storm->lock);
}

static GstPadProbeReturn watch_input(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Storm *storm = data;

    if (info->type & GST_PAD_PROBE_TYPE_EVENT_FLUSH) {
        forget(storm, GST_EVENT_TYPE(info->data) == GST_EVENT_FLUSH_STOP);
    } else if (GST_IS_BUFFER(info->data)) {
        pthread_mutex_lock(&storm->lock);
        g_queue_push_tail(&storm->held, GSIZE_TO_POINTER(GST_BUFFER_OFFSET(info->data)));
        pthread_mutex_unlock(&storm->lock);
    }
    return GST_PAD_PROBE_OK;
}

static void check_frame(const Storm *storm, GstPad *pad, GstBuffer *frame)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    GstVideoInfo info;
    guint8 first;

    CHECK(gst_video_info_from_caps(&info, caps));
    CHECK_EQUAL(gst_buffer_get_size(frame), info.size);
    CHECK(gst_buffer_extract(frame, 0, &first, 1));
    if (!storm->shows_views)
        CHECK_EQUAL(first, feeder_byte(GST_BUFFER_OFFSET(frame)));
}

static gboolean ends_frames(GstEvent *event)
{
    return event->type == GST_EVENT_EOS || event->type == GST_EVENT_SEGMENT_DONE ||
           event->type == GST_EVENT_SEGMENT || event->type == GST_EVENT_GAP;
}

static GstPadProbeReturn watch_output(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Storm *storm = data;

    if (GST_IS_BUFFER(info->data))
        check_frame(storm, pad, info->data);
    pthread_mutex_lock(&storm->lock);
    if (GST_IS_BUFFER(info->data)) {
        const gsize serial = GST_BUFFER_OFFSET(info->data);
        while (storm->may_lose && storm->held.length > 1 &&
               GPOINTER_TO_SIZE(storm->held.head->data) < serial)
            g_queue_pop_head(&storm->held);
        CHECK(storm->held.length);
        CHECK_EQUAL(serial, GPOINTER_TO_SIZE(g_queue_pop_head(&storm->held)));
        storm->n_out++;
    } else if (ends_frames(info->data) && !storm->may_lose) {
        CHECK_EQUAL(storm->held.length, 0);
    }
    pthread_mutex_unlock(&storm->lock);
    return GST_PAD_PROBE_OK;
}

#define ANY(random, ...)                                                                           \
    ((const gchar *[]){                                                                            \
        __VA_ARGS__})[random_between(random, 0, COUNT(((const gchar *[]){__VA_ARGS__})) - 1)]

static void change_property(Storm *storm, Random *r)
{
    const gchar *const settings[][2] = {
        {"width", ANY(r, "0", "0", "1", "40", "64", "71")},
        {"height", ANY(r, "0", "0", "0", "33", "48", "52")},
        {"aspect-ratio", ANY(r, "0/1", "0/1", "1/1", "9/16")},
        {"energy", ANY(r, "dual-gradient", "dual-gradient", "forward")},
        {"strength", ANY(r, "0", "0.5", "1")},
        {"smoothing", ANY(r, "-1", "0", "100000000")},
        {ANY(r, "motion-weight", "saliency-weight", "line-weight", "denoise"),
         ANY(r, "-1", "0", "2")},
        {ANY(r, "protect-mask-location", "remove-mask-location"), ANY(r, "", "", "", storm->mask)},
        {"regions", ANY(r, "<>", "<>", "<<3,3,9,9>,<20,-4,5,99>>")},
        {"roi-types", ANY(r, "*", "", "car,face")},
        {"view", storm->shows_views ? ANY(r, "result", "result", "seams", "motion") : "result"},
    };
    const gchar *const *setting = settings[random_between(r, 0, COUNT(settings) - 1)];

    gst_util_set_object_arg(G_OBJECT(storm->carver), setting[0], setting[1]);
}

static void change_caps(Storm *storm, Random *r)
{
    const gchar *format =
        storm->is_exact ? ANY(r, "RGBA", "BGR") : ANY(r, "RGBA", "I420", "NV12", "GRAY8");
    const gchar *size = ANY(r, "width=64,height=48", "width=64,height=48", "width=45,height=51",
                            "width=2,height=3");
    g_autofree gchar *caps = g_strdup_printf("video/x-raw,format=%s,%s,framerate=%s", format, size,
                                             ANY(r, "25/1", "0/1"));

    if (random_between(r, 0, 3) == 0)
        feeder_set_caps(storm->feeder, gst_caps_from_string(caps));
}

static void set_state(Storm *storm, GstState state)
{
    if (state < GST_STATE_PAUSED)
        forget(storm, FALSE);
    CHECK(gst_element_set_state(storm->pipeline, storm->state = state) != GST_STATE_CHANGE_FAILURE);
    if (state < GST_STATE_PAUSED)
        forget(storm, TRUE);
}

/* One that does not flush waits for the stream, which must be running. */
static void seek(Storm *storm, Random *r)
{
    GstState state = GST_STATE_VOID_PENDING;
    const gboolean runs =
        gst_element_get_state(storm->pipeline, &state, NULL, 0) == GST_STATE_CHANGE_SUCCESS &&
        state == GST_STATE_PLAYING;
    const GstSeekFlags flags = (random_between(r, 0, 2) || !runs ? GST_SEEK_FLAG_FLUSH : 0) |
                               (random_between(r, 0, 2) ? 0 : GST_SEEK_FLAG_SEGMENT);
    const gdouble rate = random_between(r, 0, 2) ? 1 : -1;
    const gint64 start = random_between(r, 0, 50) * RIG_FRAME,
                 stop = start + random_between(r, 1, 50) * RIG_FRAME;

    gst_element_seek(storm->pipeline, rate, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET, start,
                     GST_SEEK_TYPE_SET, stop);
}

static void drive(Storm *storm, Random *r)
{
    const int choice = random_between(r, 0, 39);

    pthread_mutex_lock(&storm->transport);
    if (choice < 3)
        set_state(storm, GST_STATE_NULL + choice);
    else if (choice < 9 && storm->state >= GST_STATE_PAUSED)
        seek(storm, r);
    else
        set_state(storm, GST_STATE_PLAYING);
    pthread_mutex_unlock(&storm->transport);
}

static void ask(Storm *storm, Random *r)
{
    g_autoptr(GstPad) pad = gst_element_get_static_pad(storm->sink, "sink");
    g_autoptr(GstQuery) latency = gst_query_new_latency();
    g_autoptr(GstCaps) caps = gst_pad_peer_query_caps(pad, NULL);
    g_autofree gchar *types = NULL;
    gint backend;

    CHECK(caps);
    gst_pad_peer_query(pad, latency);
    g_object_get(storm->carver, "active-backend", &backend, "roi-types", &types, NULL);
    gst_pad_push_event(pad, gst_event_new_navigation(gst_structure_new(
                                "application/x-gst-navigation", "pointer_x", G_TYPE_DOUBLE, 9.0,
                                "pointer_y", G_TYPE_DOUBLE, 9.0, NULL)));
    if (random_between(r, 0, 3) == 0)
        drive(storm, r);
}

typedef struct Gust {
    Storm *storm;
    void (*act)(Storm *storm, Random *random);
    Random random;
    pthread_t thread;
} Gust;

static void *blow(void *data)
{
    Gust *gust = data;

    for (int i = 0; i < 100; i++) {
        gust->act(gust->storm, &gust->random);
        g_usleep(random_between(&gust->random, 0, 8000));
    }
    return NULL;
}

/* After the storm, it must play to its end. */
static void calm(Storm *storm)
{
    GstBus *bus = GST_ELEMENT_BUS(storm->pipeline);

    set_state(storm, GST_STATE_PAUSED);
    for (GstMessage *message; (message = gst_bus_pop(bus)); gst_message_unref(message))
        rig_check_not_error(message);
    CHECK(gst_element_seek(storm->pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                           GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, 10 * RIG_FRAME));
    rig_run_to_the_end(storm->pipeline);
    set_state(storm, GST_STATE_NULL);
    CHECK(storm->n_out >= 10);
}

static void build(Storm *storm, const gchar *mode)
{
    storm->pipeline = gst_object_ref_sink(gst_pipeline_new(NULL));
    storm->feeder = feeder_new(random_bits(&test_random));
    storm->carver = gst_element_factory_make("seamcarve", NULL);
    storm->sink = gst_element_factory_make("fakesink", NULL);
    gst_util_set_object_arg(G_OBJECT(storm->carver), "mode", mode);
    gst_util_set_object_arg(G_OBJECT(storm->carver), "lookahead",
                            ANY(&test_random, "-1", "0", "150000000"));
    g_object_set(storm->carver, "width", 40, "backend", CARVE_BACKEND_CPU, "n-threads",
                 test_between(1, 3), NULL);
    gst_bin_add_many(GST_BIN(storm->pipeline), storm->feeder, storm->carver, storm->sink, NULL);
    CHECK(gst_element_link_many(storm->feeder, storm->carver, storm->sink, NULL));
    gst_pad_add_probe(storm->carver->sinkpads->data,
                      GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
                      watch_input, storm, NULL);
    gst_pad_add_probe(storm->sink->sinkpads->data, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, watch_output,
                      storm, NULL);
}

static void no_frame_is_lost_doubled_or_out_of_order(void)
{
    static const gchar *const modes[] = {"steady", "exact", "reframe"};
    g_autofree gchar *mask = rig_write_file(
        "videotestsrc num-buffers=1 pattern=ball ! video/x-raw,width=200,height=150 ! pngenc");

    for (int round = 0; round < test_amount(12, 150); round++) {
        Storm storm = {.is_exact = round % 3 == 1,
                       .shows_views = round % 2,
                       .mask = mask,
                       .transport = PTHREAD_MUTEX_INITIALIZER,
                       .lock = PTHREAD_MUTEX_INITIALIZER};
        Gust gusts[] = {
            {&storm, change_property}, {&storm, change_caps}, {&storm, drive}, {&storm, ask}};

        alarm(RIG_PATIENCE / GST_SECOND); /* ends a deadlock */
        test_case("round %d, in %s mode", round, modes[round % 3]);
        build(&storm, modes[round % 3]);
        for (Gust *gust = gusts; gust < gusts + COUNT(gusts); gust++) {
            gust->random = (Random){random_bits(&test_random)};
            CHECK(!pthread_create(&gust->thread, NULL, blow, gust));
        }
        for (int i = 0; i < COUNT(gusts); i++)
            pthread_join(gusts[i].thread, NULL);
        calm(&storm);
        gst_object_unref(storm.pipeline);
    }
    alarm(0);
    g_unlink(mask);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {TEST(no_frame_is_lost_doubled_or_out_of_order)};
    return rig_main(tests, COUNT(tests), argc, argv);
}
