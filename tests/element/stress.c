/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Four threads change properties, caps and states, seek and ask, while frames flow. Every frame
 * that goes in must come out once, in order and with its own pixels, unless it is flushed. The seed
 * repeats each thread's actions, but not how they interleave. */

#include <glib/gstdio.h>
#include <pthread.h>
#include <unistd.h>

#include "tests/element/feeder.h"
#include "tests/element/harness.h"

typedef struct Stress {
    GstElement *pipeline, *feeder, *carver, *sink;
    gboolean shows_views;
    const gchar *mask;

    /* GStreamer itself does not let a seek overtake a change of state. */
    pthread_mutex_t transport;
    GstState state;

    pthread_mutex_t lock; /* for what follows */
    GQueue held;          /* serial numbers */
    gboolean may_lose;
    long n_out;
} Stress;

static void forget(Stress *stress, gboolean is_over)
{
    pthread_mutex_lock(&stress->lock);
    stress->may_lose = !is_over;
    if (is_over)
        g_queue_clear(&stress->held);
    pthread_mutex_unlock(&stress->lock);
}

static GstPadProbeReturn watch_input(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Stress *stress = data;

    if (info->type & GST_PAD_PROBE_TYPE_EVENT_FLUSH) {
        forget(stress, GST_EVENT_TYPE(info->data) == GST_EVENT_FLUSH_STOP);
    } else if (GST_IS_BUFFER(info->data)) {
        pthread_mutex_lock(&stress->lock);
        g_queue_push_tail(&stress->held, GSIZE_TO_POINTER(GST_BUFFER_OFFSET(info->data)));
        pthread_mutex_unlock(&stress->lock);
    }
    return GST_PAD_PROBE_OK;
}

static void check_frame(const Stress *stress, GstPad *pad, GstBuffer *frame)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    GstVideoInfo info;
    guint8 first;

    CHECK(gst_video_info_from_caps(&info, caps));
    CHECK_EQUAL(gst_buffer_get_size(frame), info.size);
    CHECK(gst_buffer_extract(frame, 0, &first, 1));
    if (!stress->shows_views)
        CHECK_EQUAL(first, feeder_byte(GST_BUFFER_OFFSET(frame)));
}

static gboolean ends_frames(GstEvent *event)
{
    return event->type == GST_EVENT_EOS || event->type == GST_EVENT_SEGMENT_DONE ||
           event->type == GST_EVENT_SEGMENT || event->type == GST_EVENT_GAP;
}

static GstPadProbeReturn watch_output(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    Stress *stress = data;

    if (GST_IS_BUFFER(info->data))
        check_frame(stress, pad, info->data);
    pthread_mutex_lock(&stress->lock);
    if (GST_IS_BUFFER(info->data)) {
        const gsize serial = GST_BUFFER_OFFSET(info->data);
        while (stress->may_lose && stress->held.length > 1 &&
               GPOINTER_TO_SIZE(stress->held.head->data) < serial)
            g_queue_pop_head(&stress->held);
        CHECK(stress->held.length);
        CHECK_EQUAL(serial, GPOINTER_TO_SIZE(g_queue_pop_head(&stress->held)));
        stress->n_out++;
    } else if (ends_frames(info->data) && !stress->may_lose) {
        CHECK_EQUAL(stress->held.length, 0);
    }
    pthread_mutex_unlock(&stress->lock);
    return GST_PAD_PROBE_OK;
}

#define ANY(random, ...)                                                                           \
    ((const gchar *[]){                                                                            \
        __VA_ARGS__})[random_between(random, 0, COUNT(((const gchar *[]){__VA_ARGS__})) - 1)]

static void change_property(Stress *stress, Random *r)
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
        {ANY(r, "protect-mask-location", "remove-mask-location"), ANY(r, "", "", "", stress->mask)},
        {"regions", ANY(r, "<>", "<>", "<<3,3,9,9>,<20,-4,5,99>>")},
        {"position", ANY(r, "-1", "-1", "0", "0.6")},
        {"post-messages", ANY(r, "true", "false")},
        {"roi-types", ANY(r, "*", "", "car,face")},
        {"view", stress->shows_views ? ANY(r, "result", "result", "seams", "motion", "detections")
                                     : "result"},
    };
    const gchar *const *setting = settings[random_between(r, 0, COUNT(settings) - 1)];

    gst_util_set_object_arg(G_OBJECT(stress->carver), setting[0], setting[1]);
}

static void change_caps(Stress *stress, Random *r)
{
    const gchar *format = ANY(r, "RGBA", "BGR", "I420", "NV12", "YUY2", "GRAY8");
    const gchar *size = ANY(r, "width=64,height=48", "width=64,height=48", "width=45,height=51",
                            "width=2,height=3");
    g_autofree gchar *caps = g_strdup_printf("video/x-raw,format=%s,%s,framerate=%s", format, size,
                                             ANY(r, "25/1", "0/1"));

    if (random_between(r, 0, 3) == 0)
        feeder_set_caps(stress->feeder, gst_caps_from_string(caps));
}

static void set_state(Stress *stress, GstState state)
{
    if (state < GST_STATE_PAUSED)
        forget(stress, FALSE);
    CHECK(gst_element_set_state(stress->pipeline, stress->state = state) !=
          GST_STATE_CHANGE_FAILURE);
    if (state < GST_STATE_PAUSED)
        forget(stress, TRUE);
}

/* One that does not flush waits for the stream, which must be running. */
static void seek(Stress *stress, Random *r)
{
    GstState state = GST_STATE_VOID_PENDING;
    const gboolean runs =
        gst_element_get_state(stress->pipeline, &state, NULL, 0) == GST_STATE_CHANGE_SUCCESS &&
        state == GST_STATE_PLAYING;
    const GstSeekFlags flags = (random_between(r, 0, 2) || !runs ? GST_SEEK_FLAG_FLUSH : 0) |
                               (random_between(r, 0, 2) ? 0 : GST_SEEK_FLAG_SEGMENT);
    const gdouble rate = random_between(r, 0, 2) ? 1 : -1;
    const gint64 start = random_between(r, 0, 50) * HARNESS_FRAME,
                 stop = start + random_between(r, 1, 50) * HARNESS_FRAME;

    gst_element_seek(stress->pipeline, rate, GST_FORMAT_TIME, flags, GST_SEEK_TYPE_SET, start,
                     GST_SEEK_TYPE_SET, stop);
}

static void drive(Stress *stress, Random *r)
{
    const int choice = random_between(r, 0, 39);

    pthread_mutex_lock(&stress->transport);
    if (choice < 3)
        set_state(stress, GST_STATE_NULL + choice);
    else if (choice < 9 && stress->state >= GST_STATE_PAUSED)
        seek(stress, r);
    else
        set_state(stress, GST_STATE_PLAYING);
    pthread_mutex_unlock(&stress->transport);
}

static void ask(Stress *stress, Random *r)
{
    g_autoptr(GstPad) pad = gst_element_get_static_pad(stress->sink, "sink");
    g_autoptr(GstQuery) latency = gst_query_new_latency();
    g_autoptr(GstCaps) caps = gst_pad_peer_query_caps(pad, NULL);
    g_autofree gchar *types = NULL;
    gint backend;

    CHECK(caps);
    gst_pad_peer_query(pad, latency);
    g_object_get(stress->carver, "active-backend", &backend, "roi-types", &types, NULL);
    gst_pad_push_event(pad, gst_event_new_navigation(gst_structure_new(
                                "application/x-gst-navigation", "pointer_x", G_TYPE_DOUBLE, 9.0,
                                "pointer_y", G_TYPE_DOUBLE, 9.0, NULL)));
    if (random_between(r, 0, 3) == 0)
        drive(stress, r);
}

typedef struct Actor {
    Stress *stress;
    void (*act)(Stress *stress, Random *random);
    Random random;
    pthread_t thread;
} Actor;

static void *run_actor(void *data)
{
    Actor *actor = data;

    for (int i = 0; i < 100; i++) {
        actor->act(actor->stress, &actor->random);
        g_usleep(random_between(&actor->random, 0, 8000));
    }
    return NULL;
}

/* Afterwards, the pipeline must still play to its end. */
static void check_still_plays(Stress *stress)
{
    GstBus *bus = GST_ELEMENT_BUS(stress->pipeline);

    set_state(stress, GST_STATE_PAUSED);
    for (GstMessage *message; (message = gst_bus_pop(bus)); gst_message_unref(message))
        harness_check_not_error(message);
    CHECK(gst_element_seek(stress->pipeline, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                           GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, 10 * HARNESS_FRAME));
    harness_run_to_the_end(stress->pipeline);
    set_state(stress, GST_STATE_NULL);
    CHECK(stress->n_out >= 10);
}

static void build(Stress *stress, const gchar *mode)
{
    stress->pipeline = gst_object_ref_sink(gst_pipeline_new(NULL));
    stress->feeder = feeder_new(random_bits(&test_random));
    stress->carver = gst_element_factory_make("seamcarve", NULL);
    stress->sink = gst_element_factory_make("fakesink", NULL);
    gst_util_set_object_arg(G_OBJECT(stress->carver), "mode", mode);
    /* check_frame() reads a corner, which other layouts may leave to the fill. */
    gst_util_set_object_arg(G_OBJECT(stress->carver), "layout", "window");
    gst_util_set_object_arg(G_OBJECT(stress->carver), "lookahead",
                            ANY(&test_random, "-1", "0", "150000000"));
    g_object_set(stress->carver, "width", 40, "backend", CARVE_BACKEND_CPU, "n-threads",
                 test_between(1, 3), NULL);
    gst_bin_add_many(GST_BIN(stress->pipeline), stress->feeder, stress->carver, stress->sink, NULL);
    CHECK(gst_element_link_many(stress->feeder, stress->carver, stress->sink, NULL));
    gst_pad_add_probe(stress->carver->sinkpads->data,
                      GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM | GST_PAD_PROBE_TYPE_EVENT_FLUSH,
                      watch_input, stress, NULL);
    gst_pad_add_probe(stress->sink->sinkpads->data, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
                      watch_output, stress, NULL);
}

static void no_frame_is_lost_doubled_or_out_of_order(void)
{
    static const gchar *const modes[] = {"steady", "exact", "reframe"};
    g_autofree gchar *mask = harness_write_file(
        "videotestsrc num-buffers=1 pattern=ball ! video/x-raw,width=200,height=150 ! pngenc");

    for (int round = 0; round < test_amount(12, 150); round++) {
        Stress stress = {.shows_views = round % 2,
                         .mask = mask,
                         .transport = PTHREAD_MUTEX_INITIALIZER,
                         .lock = PTHREAD_MUTEX_INITIALIZER};
        Actor actors[] = {
            {&stress, change_property}, {&stress, change_caps}, {&stress, drive}, {&stress, ask}};

        alarm(HARNESS_PATIENCE / GST_SECOND); /* ends a deadlock */
        test_case("round %d, in %s mode", round, modes[round % 3]);
        build(&stress, modes[round % 3]);
        for (Actor *actor = actors; actor < actors + COUNT(actors); actor++) {
            actor->random = (Random){random_bits(&test_random)};
            CHECK(!pthread_create(&actor->thread, NULL, run_actor, actor));
        }
        for (int i = 0; i < COUNT(actors); i++)
            pthread_join(actors[i].thread, NULL);
        check_still_plays(&stress);
        gst_object_unref(stress.pipeline);
    }
    alarm(0);
    g_unlink(mask);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {TEST(no_frame_is_lost_doubled_or_out_of_order)};
    return harness_main(tests, COUNT(tests), argc, argv);
}
