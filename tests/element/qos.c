/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Playback that falls behind. The first tests give the element made-up QoS events. The others play
 * to a real sink by the real clock, at the same time as a pipeline with videoscale, and compare how
 * many frames the sinks show. Sleeping is what makes them slow, so that the machine's speed and
 * load hardly matter. The linker sends analysis and carving through this file for that. */

#include <gst/base/gstbasesink.h>
#include <string.h>

#include "carve/analysis/analyser.h"
#include "gst/gstseamcarve.h"
#include "tests/element/harness.h"

enum {
    N_PLAYED = 100, /* frames */
};

/* Of the frames that videoscale shows. ASan slows the element many times over, and not that. */
#ifdef __SANITIZE_ADDRESS__
static const double least_share = 1.0 / 3;
#else
static const double least_share = 0.5;
#endif

static gint engine_sleep; /* microseconds for each frame */

void real_analyse(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                  CarveFeatures *features) __asm__("__real_carve_analyse");
void slow_analyse(CarveAnalyser *analyser, const CarveAnalysisInput *input,
                  CarveFeatures *features) __asm__("__wrap_carve_analyse");
void real_carve(void *frame) __asm__("__real_carve_cpu_frame_carve");
void slow_carve(void *frame) __asm__("__wrap_carve_cpu_frame_carve");

void slow_analyse(CarveAnalyser *analyser, const CarveAnalysisInput *input, CarveFeatures *features)
{
    g_usleep(g_atomic_int_get(&engine_sleep));
    real_analyse(analyser, input, features);
}

void slow_carve(void *frame)
{
    g_usleep(g_atomic_int_get(&engine_sleep));
    real_carve(frame);
}

/* Its frames last a minute, so that the time that carving takes makes none of them late. */
#define LONG_FRAME (60 * GST_SECOND)
#define LONG_CAPS "video/x-raw,width=64,height=48,framerate=1/60"
#define HOLDING "n-threads=1 lookahead=120000000000 "

static Harness start(const char *properties)
{
    CHECK(GST_ELEMENT_REGISTER(seamcarve, NULL));
    return harness_new(properties, LONG_CAPS, NULL);
}

static void push(Harness h, int number)
{
    GstBuffer *buffer = harness_buffer(h, number, 0);

    GST_BUFFER_PTS(buffer) = number * LONG_FRAME;
    GST_BUFFER_DURATION(buffer) = LONG_FRAME;
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
}

/* Says that the sink should by now have reached the middle of a frame, counted in running time. */
static void report(Harness h, int frame)
{
    gst_harness_push_upstream_event(
        h.gst, gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1.5, LONG_FRAME / 2, frame * LONG_FRAME));
}

static void restart(Harness h, gdouble rate, int n_frames)
{
    GstSegment segment;

    gst_segment_init(&segment, GST_FORMAT_TIME);
    segment.rate = rate;
    segment.stop = n_frames * LONG_FRAME;
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_start()));
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_stop(TRUE)));
    CHECK(gst_harness_push_event(h.gst, gst_event_new_segment(&segment)));
}

/* Drains, and checks the numbers of the frames that have left, with ! for DISCONT. */
static void expect(Harness h, const char *numbers)
{
    g_autoptr(GString) got = g_string_new("");
    g_autoptr(GstQuery) drain = gst_query_new_drain();

    gst_pad_peer_query(h.gst->srcpad, drain);
    for (GstBuffer *buffer; (buffer = gst_harness_try_pull(h.gst)); gst_buffer_unref(buffer))
        g_string_append_printf(got, "%d%s ", (int)GST_BUFFER_OFFSET(buffer),
                               GST_BUFFER_IS_DISCONT(buffer) ? "!" : "");
    test_case("expecting \"%s\", got \"%s\"", numbers, got->str);
    CHECK(!strcmp(got->str, numbers));
}

static const char *const ways[] = {
    HOLDING "width=40",
    HOLDING "width=24 mode=reframe",
    "width=40 lookahead=0",
    "width=40 mode=exact n-threads=1",
    "width=40 mode=exact n-threads=2 max-frame-delay=2",
    "width=40 mode=exact n-threads=2 max-frame-delay=2 motion-weight=1",
    "width=64",
};

static void the_frames_that_are_shown_keep_their_bytes(void)
{
    const int n_frames = 20;

    for (int round = 0; round < COUNT(ways) * test_amount(3, 50); round++) {
        const Harness late = start(ways[round % COUNT(ways)]),
                      timely = start(ways[round % COUNT(ways)]);
        int n_shown = 0;
        bool follows_skip = false;

        for (int i = 0; i < n_frames; i++) {
            if (i == 10 || !test_between(0, 3))
                report(late, i + test_between(0, 2));
            push(late, i);
            push(timely, i);
        }
        gst_harness_push_event(late.gst, gst_event_new_eos());
        gst_harness_push_event(timely.gst, gst_event_new_eos());

        GstBuffer *got = gst_harness_try_pull(late.gst);
        for (int i = 0; i < n_frames; i++) {
            g_autoptr(GstBuffer) expected = gst_harness_try_pull(timely.gst);
            const bool is_shown = got && GST_BUFFER_OFFSET(got) == (guint64)i;
            GstMapInfo map;

            test_case("%s, round %d, frame %d", ways[round % COUNT(ways)], round, i);
            if (is_shown) {
                CHECK(gst_buffer_map(expected, &map, GST_MAP_READ));
                CHECK(!gst_buffer_memcmp(got, 0, map.data, map.size));
                gst_buffer_unmap(expected, &map);
                CHECK_EQUAL(GST_BUFFER_IS_DISCONT(got), follows_skip);
                gst_buffer_unref(got);
                got = gst_harness_try_pull(late.gst);
            }
            n_shown += is_shown;
            follows_skip = !is_shown;
        }
        CHECK(!got && n_shown < n_frames);
        CHECK_EQUAL(harness_messages(late, GST_MESSAGE_QOS, NULL), n_frames - n_shown);
        harness_free(late);
        harness_free(timely);
    }
}

static void a_message_describes_each_frame_that_is_skipped(void)
{
    const Harness h = start(HOLDING "width=40");

    push(h, 0);
    expect(h, "0 ");
    report(h, 2);
    for (int i = 1; i < 5; i++)
        push(h, i);
    expect(h, "3! 4 ");

    for (guint64 i = 1; i <= 2; i++) {
        g_autoptr(GstMessage) message = gst_bus_pop_filtered(h.bus, GST_MESSAGE_QOS);
        guint64 running_time, stream_time, timestamp, duration, n_processed, n_dropped;
        gdouble proportion;
        GstFormat format;
        gint64 jitter;

        CHECK(message);
        gst_message_parse_qos(message, NULL, &running_time, &stream_time, &timestamp, &duration);
        gst_message_parse_qos_values(message, &jitter, &proportion, NULL);
        gst_message_parse_qos_stats(message, &format, &n_processed, &n_dropped);
        CHECK(timestamp == i * LONG_FRAME && running_time == timestamp && stream_time == timestamp);
        CHECK(duration == LONG_FRAME && proportion == 1.5);
        CHECK_EQUAL(jitter, (5 - 2 * i) * LONG_FRAME / 2);
        CHECK(format == GST_FORMAT_BUFFERS && n_processed == 1 && n_dropped == i);
    }
    harness_free(h);
}

static void nothing_is_skipped_with_qos_off_or_after_a_flush(void)
{
    for (int i = 0; i < 2 * COUNT(ways); i++) {
        const Harness h = start(ways[i / 2]);

        report(h, 50);
        if (i % 2)
            restart(h, 1, 9);
        else
            g_object_set(h.element, "qos", FALSE, NULL);
        for (int frame = 0; frame < 4; frame++)
            push(h, frame);
        expect(h, "0 1 2 3 ");
        harness_free(h);
    }
}

static void lateness_goes_by_running_time(void)
{
    for (int i = 0; i < COUNT(ways); i++) {
        const Harness h = start(ways[i]);

        restart(h, -1, 6);
        report(h, 1);
        for (int frame = 5; frame >= 0; frame--)
            push(h, frame);
        expect(h, "3! 2 1 0 ");

        restart(h, 2, 6);
        report(h, 1);
        for (int frame = 0; frame < 6; frame++)
            push(h, frame);
        expect(h, "4! 5 ");
        harness_free(h);
    }
}

/* Where a pipeline loses its time, in milliseconds for each frame of 40. */
typedef struct Delays {
    int upstream, engine, downstream;
    int n_at_once; /* frames over which the engine spreads its time, if more than one */
} Delays;

static GstPadProbeReturn sleep_in_probe(GstPad *pad, GstPadProbeInfo *info, gpointer delay)
{
    g_usleep((gulong)GPOINTER_TO_INT(delay) * 1000);
    return GST_PAD_PROBE_OK;
}

static void slow_down(GstElement *pipeline, const char *name, int delay)
{
    g_autoptr(GstElement) element = gst_bin_get_by_name(GST_BIN(pipeline), name);

    gst_pad_add_probe(GST_BASE_TRANSFORM_SRC_PAD(element), GST_PAD_PROBE_TYPE_BUFFER,
                      sleep_in_probe, GINT_TO_POINTER(delay), NULL);
}

static void preroll(GstElement *pipeline)
{
    CHECK_EQUAL(gst_element_get_state(pipeline, NULL, NULL, HARNESS_PATIENCE),
                GST_STATE_CHANGE_SUCCESS);
}

/* Returns a pipeline that is paused after a seek. videoconvert drops frames that are late, as a
 * decoder does, and the sink is set as video sinks are. */
static GstElement *player_new(const char *scaler, Delays delays, gdouble rate)
{
    g_autofree gchar *description = g_strdup_printf(
        "videotestsrc pattern=ball ! video/x-raw,format=RGBA,width=64,height=48,framerate=25/1 ! "
        "videoconvert name=before ! %s name=scaler ! video/x-raw,width=40,height=48 ! "
        "fakesink name=sink sync=true qos=true max-lateness=5000000 processing-deadline=15000000",
        scaler);
    GstElement *pipeline = gst_object_ref_sink(gst_parse_launch(description, NULL));

    slow_down(pipeline, "before", delays.upstream);
    slow_down(pipeline, "scaler", delays.downstream);
    gst_element_set_state(pipeline, GST_STATE_PAUSED);
    preroll(pipeline);
    CHECK(gst_element_seek(pipeline, rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
                           GST_SECOND, GST_SEEK_TYPE_SET, GST_SECOND + N_PLAYED * HARNESS_FRAME));
    return pipeline;
}

/* Frees the pipeline. */
static int count_shown(GstElement *pipeline)
{
    g_autoptr(GstStructure) stats = NULL;
    guint64 n_shown;

    harness_run_to_the_end(pipeline);
    gst_child_proxy_get(GST_CHILD_PROXY(pipeline), "sink::stats", &stats, NULL);
    CHECK(gst_structure_get_uint64(stats, "rendered", &n_shown));
    gst_element_set_state(pipeline, GST_STATE_NULL);
    gst_object_unref(pipeline);
    return (int)n_shown;
}

/* A pipeline that freezes shows one frame a second. The peer loses as much time on each frame. It
 * always plays forwards, because in reverse it freezes itself, as it does behind a long delay. */
static void check_keeps_moving(const char *properties, Delays delays, gdouble rate)
{
    g_autofree gchar *element = g_strconcat("seamcarve backend=cpu detect=none ", properties, NULL);

    CHECK(GST_ELEMENT_REGISTER(seamcarve, NULL));
    GstElement *ours = player_new(element, delays, rate);
    GstElement *peer = player_new(
        "videoscale", (Delays){delays.upstream, 0, delays.downstream + delays.engine}, ABS(rate));

    preroll(ours);
    preroll(peer);
    g_atomic_int_set(&engine_sleep, delays.engine * MAX(delays.n_at_once, 1) * 1000);
    gst_element_set_state(ours, GST_STATE_PLAYING);
    gst_element_set_state(peer, GST_STATE_PLAYING);
    const int n_ours = count_shown(ours), n_peer = count_shown(peer);
    g_atomic_int_set(&engine_sleep, 0);

    g_print("# %s, delays %d, %d and %d, rate %g: %d frames shown, and %d with videoscale\n",
            properties, delays.upstream, delays.engine, delays.downstream, rate, n_ours, n_peer);
    CHECK_WITHIN(n_ours, MAX(n_peer * least_share, N_PLAYED / 5.0), N_PLAYED + 1);
}

static void playback_keeps_moving_if_downstream_is_slow(void)
{
    check_keeps_moving("n-threads=1", (Delays){.downstream = 50}, 1);
    check_keeps_moving("n-threads=1", (Delays){.downstream = 85}, 1);
    check_keeps_moving("n-threads=1 mode=reframe", (Delays){.downstream = 50}, -1);
    check_keeps_moving("n-threads=2 mode=exact", (Delays){.downstream = 50}, 1);
}

static void playback_keeps_moving_if_upstream_is_slow(void)
{
    check_keeps_moving("n-threads=1", (Delays){.upstream = 50}, 1);
    check_keeps_moving("n-threads=2 mode=exact", (Delays){.upstream = 50}, 1);
}

static void playback_keeps_moving_if_analysis_is_slow(void)
{
    check_keeps_moving("n-threads=1", (Delays){.engine = 50}, 1);
    check_keeps_moving("n-threads=1", (Delays){.engine = 50}, -1);
    check_keeps_moving("n-threads=1 lookahead=0", (Delays){.engine = 50}, 1);
    check_keeps_moving("n-threads=1", (Delays){.engine = 30, .downstream = 20}, 1);
}

static void playback_keeps_moving_if_carving_is_slow(void)
{
    check_keeps_moving("n-threads=1 mode=exact", (Delays){.engine = 50}, 1);
    check_keeps_moving("n-threads=2 mode=exact", (Delays){.engine = 50, .n_at_once = 2}, 1);
}

/* Only the frames of the report's life, and of what that makes up for, may be lost. */
static void a_sink_that_stops_reporting_gets_every_frame_again(void)
{
    CHECK(GST_ELEMENT_REGISTER(seamcarve, NULL));
    GstElement *pipeline =
        player_new("seamcarve backend=cpu detect=none", (Delays){.downstream = 70}, 1);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");

    g_object_set(sink, "qos", FALSE, "sync", FALSE, NULL);
    preroll(pipeline);
    gst_element_set_state(pipeline, GST_STATE_PLAYING);
    gst_element_get_state(pipeline, NULL, NULL, HARNESS_PATIENCE);
    gst_pad_push_event(GST_BASE_SINK_PAD(sink), gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 1, 1, 0));
    CHECK_WITHIN(count_shown(pipeline), N_PLAYED - 27, N_PLAYED + 1);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(the_frames_that_are_shown_keep_their_bytes),
        TEST(a_message_describes_each_frame_that_is_skipped),
        TEST(nothing_is_skipped_with_qos_off_or_after_a_flush),
        TEST(lateness_goes_by_running_time),
        TEST(playback_keeps_moving_if_downstream_is_slow),
        TEST(playback_keeps_moving_if_upstream_is_slow),
        TEST(playback_keeps_moving_if_analysis_is_slow),
        TEST(playback_keeps_moving_if_carving_is_slow),
        TEST(a_sink_that_stops_reporting_gets_every_frame_again),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
