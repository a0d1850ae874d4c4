/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Held frames, and the events and queries around them. */

#include <string.h>

#include "tests/element/harness.h"

static const CarveSize in = {64, 48}, out = {40, 48};

static Harness holding_harness(void)
{
    return harness_new("width=40 " HARNESS_HOLDING, HARNESS_CAPS, NULL);
}

static GstEvent *segment_event(void)
{
    GstSegment segment;
    gst_segment_init(&segment, GST_FORMAT_TIME);
    return gst_event_new_segment(&segment);
}

static GstPadProbeReturn note_item(GstPad *pad, GstPadProbeInfo *info, gpointer log)
{
    if (GST_IS_BUFFER(info->data))
        g_string_append_printf(log, "%d%s ", (int)GST_BUFFER_OFFSET(info->data),
                               GST_BUFFER_IS_DISCONT(info->data) ? "!" : "");
    else
        g_string_append_printf(log, "%s ", GST_EVENT_TYPE_NAME(info->data));
    return GST_PAD_PROBE_OK;
}

/* What leaves the element from now on: frame numbers, with ! for DISCONT, and event names. */
static GString *record(Harness h)
{
    GString *log = g_string_new("");
    gst_pad_add_probe(h.gst->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM, note_item, log, NULL);
    return log;
}

static void check_log(const GString *log, const char *expected)
{
    test_case("expecting \"%s\", got \"%s\"", expected, log->str);
    CHECK(!strcmp(log->str, expected));
}

static void held_frames_are_declared_as_latency(void)
{
    static const struct {
        const char *properties, *rate;
        gboolean live;
        struct {
            int latency_ms, n_held;
        } exact, steady;
    } cases[] = {
        {"width=40 n-threads=3", "25/1", TRUE, {0, 0}, {0, 0}},
        {"width=40 n-threads=3", "25/1", FALSE, {120, 3}, {800, 20}},
        {"width=40 n-threads=3", "0/1", FALSE, {300, 3}, {900, 20}},
        {"width=40 n-threads=3", "5/2", FALSE, {400, 1}, {800, 2}},
        {"width=40 n-threads=3 lookahead=500000000", "4/1", FALSE, {500, 2}, {500, 2}},
        {"width=40 n-threads=3 max-frame-delay=0 lookahead=0", "25/1", FALSE, {0, 0}, {0, 0}},
        {"width=40 n-threads=3 max-frame-delay=1 lookahead=200000000",
         "10/1",
         TRUE,
         {100, 1},
         {200, 2}},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_new(cases[i].properties, NULL, NULL);
        const bool is_exact = harness_is_exact(h);
        const int n_held = is_exact ? cases[i].exact.n_held : cases[i].steady.n_held;
        const int latency_ms = is_exact ? cases[i].exact.latency_ms : cases[i].steady.latency_ms;
        g_autofree char *caps =
            g_strconcat("video/x-raw,width=64,height=48,framerate=", cases[i].rate, NULL);

        test_case("%s at %s, live: %d", cases[i].properties, cases[i].rate, cases[i].live);
        gst_harness_set_live(h.gst, cases[i].live);
        gst_harness_set_upstream_latency(h.gst, 7);
        harness_set_input_caps(h, caps);
        harness_push(h, 0, 25);
        CHECK_EQUAL(harness_waiting(h), 25 - n_held);
        CHECK_EQUAL(gst_harness_query_latency(h.gst), 7 + latency_ms * GST_MSECOND);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_LATENCY, NULL), n_held > 0);
        harness_free(h);
    }
}

static void boundaries_drain_the_held_frames_first(void)
{
    GstEvent *events[] = {
        gst_event_new_eos(),
        segment_event(),
        gst_event_new_segment_done(GST_FORMAT_TIME, GST_SECOND),
        gst_event_new_gap(2 * HARNESS_FRAME, HARNESS_FRAME),
        gst_event_new_stream_start("next"),
        gst_event_new_stream_group_done(1),
        gst_video_event_new_still_frame(TRUE),
    };

    for (int i = 0; i < COUNT(events); i++) {
        const Harness h = holding_harness();
        g_autoptr(GString) log = record(h);
        g_autofree char *expected = g_strdup_printf("0 1 %s ", GST_EVENT_TYPE_NAME(events[i]));
        harness_push(h, 0, 2);
        CHECK(gst_harness_push_event(h.gst, events[i]));
        check_log(log, expected);
        harness_expect(h, 0, in, out);
        harness_expect(h, 1, in, out);
        harness_free(h);
    }
}

static void the_drain_query_drains(void)
{
    const Harness h = holding_harness();
    g_autoptr(GstQuery) query = gst_query_new_drain();

    harness_push(h, 0, 2);
    CHECK_EQUAL(harness_waiting(h), 0);
    gst_pad_peer_query(h.gst->srcpad, query);
    CHECK_EQUAL(harness_waiting(h), 2);
    harness_free(h);
}

static void a_discont_drains_and_keeps_its_flag(void)
{
    const Harness h = holding_harness();
    g_autoptr(GString) log = record(h);
    GstBuffer *buffer = harness_buffer(h, 7, 0);

    harness_push(h, 0, 2);
    GST_BUFFER_FLAG_SET(buffer, GST_BUFFER_FLAG_DISCONT);
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
    check_log(log, "0 1 ");
    harness_push(h, 8, 3);
    check_log(log, "0 1 7! 8 ");
    harness_free(h);
}

static void flags_metas_and_missing_times_stay_with_their_frame(void)
{
    const guint flags = GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_GAP | GST_VIDEO_BUFFER_FLAG_TFF;
    const Harness h = holding_harness();
    g_autoptr(GstCaps) clock = gst_caps_new_empty_simple("timestamp/x-test");
    GstBuffer *buffer = harness_buffer(h, 0, 0);

    GST_BUFFER_FLAG_SET(buffer, flags);
    GST_BUFFER_PTS(buffer) = GST_BUFFER_DURATION(buffer) = GST_CLOCK_TIME_NONE;
    gst_buffer_add_reference_timestamp_meta(buffer, clock, 42, 1);
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
    harness_push(h, 1, 3);

    g_autoptr(GstBuffer) first = gst_harness_pull(h.gst), second = gst_harness_pull(h.gst);
    CHECK_EQUAL(GST_BUFFER_FLAGS(first) & flags, flags);
    CHECK_EQUAL(GST_BUFFER_FLAGS(second) & flags, 0);
    CHECK(!GST_BUFFER_PTS_IS_VALID(first) && !GST_BUFFER_DURATION_IS_VALID(first));
    CHECK_EQUAL(gst_buffer_get_reference_timestamp_meta(first, clock)->timestamp, 42);
    CHECK(!gst_buffer_get_reference_timestamp_meta(second, clock));
    CHECK(first->pool);
    harness_free(h);
}

static void push_two_events(Harness h)
{
    CHECK(gst_harness_push_event(h.gst,
                                 gst_event_new_tag(gst_tag_list_new(GST_TAG_TITLE, "x", NULL))));
    CHECK(gst_harness_push_event(
        h.gst, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("x"))));
}

static void other_events_keep_their_place(void)
{
    const Harness h = holding_harness();
    g_autoptr(GString) log = record(h);

    harness_push(h, 0, 2);
    push_two_events(h);
    check_log(log, "");
    harness_push(h, 2, 3);
    check_log(log, "0 1 tag custom-downstream 2 ");
    harness_free(h);
}

static void a_flush_drops_all_but_sticky_events(void)
{
    const Harness h = holding_harness();
    g_autoptr(GString) log = record(h);

    harness_push(h, 0, 2);
    push_two_events(h);
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_start()));
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_stop(TRUE)));
    CHECK(gst_harness_push_event(h.gst, segment_event()));
    harness_push(h, 20, 3);
    check_log(log, "tag segment 20 ");
    harness_expect(h, 20, in, out);
    harness_free(h);
}

static void late_frames_are_dropped_and_the_next_is_flagged(void)
{
    const Harness h = holding_harness();
    g_autoptr(GString) log = record(h);

    /* Without a clock there is no overload, which would depend on the machine's speed. */
    gst_element_set_clock(h.element, NULL);
    harness_push(h, 0, 3);
    gst_harness_push_upstream_event(
        h.gst, gst_event_new_qos(GST_QOS_TYPE_UNDERFLOW, 2, 99 * HARNESS_FRAME, 0));
    harness_push(h, 98, 2);
    harness_push(h, 500, 4);
    check_log(log, "0 500! 501 ");
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_QOS, NULL), 4);
    harness_free(h);
}

static Harness stalling_harness(const char *properties)
{
    const Harness h = harness_new(properties, NULL, NULL);

    gst_harness_set_live(h.gst, FALSE);
    harness_set_input_caps(h, HARNESS_CAPS);
    harness_push(h, 0, 1);
    return h;
}

static void a_stall_ends_the_holding_unless_the_timeout_is_off(void)
{
    const Harness off = stalling_harness("width=40 n-threads=2 stall-timeout=0"),
                  quick = stalling_harness("width=40 n-threads=2 stall-timeout=1000000"),
                  usual = stalling_harness("width=40 n-threads=2");

    /* The last of these waits for the default timeout to pass. */
    gst_buffer_unref(gst_harness_pull(quick.gst));
    CHECK_EQUAL(harness_waiting(usual), 0);
    gst_buffer_unref(gst_harness_pull(usual.gst));
    CHECK_EQUAL(harness_messages(quick, GST_MESSAGE_WARNING, "stall-timeout=0"), 1);
    CHECK_EQUAL(harness_messages(off, GST_MESSAGE_WARNING, NULL), 0);
    CHECK_EQUAL(harness_waiting(off), 0);
    harness_free(off);
    harness_free(quick);
    harness_free(usual);
}

static void a_frame_delay_above_the_range_counts_as_the_largest(void)
{
    const Harness h = harness_new("max-frame-delay=100000", NULL, NULL);
    gint delay;

    g_object_get(h.element, "max-frame-delay", &delay, NULL);
    CHECK_EQUAL(delay, CARVE_MAX_THREADS);
    harness_free(h);
}

static void upstream_is_asked_for_the_buffers_that_are_held(void)
{
    const Harness h = holding_harness();
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(h.gst->srcpad);
    g_autoptr(GstQuery) query = gst_query_new_allocation(caps, TRUE);
    guint min_buffers;

    CHECK(gst_pad_peer_query(h.gst->srcpad, query));
    gst_query_parse_nth_allocation_pool(query, 0, NULL, NULL, &min_buffers, NULL);
    CHECK_EQUAL(min_buffers, 3);
    CHECK(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
    harness_free(h);
}

static void a_pool_of_one_buffer_is_not_starved(void)
{
    const Harness h = holding_harness();
    g_autoptr(GstBufferPool) pool = gst_buffer_pool_new();
    GstStructure *config = gst_buffer_pool_get_config(pool);
    GstBufferPoolAcquireParams at_once = {.flags = GST_BUFFER_POOL_ACQUIRE_FLAG_DONTWAIT};

    gst_buffer_pool_config_set_params(config, NULL, harness_input_info(h).size, 1, 1);
    CHECK(gst_buffer_pool_set_config(pool, config) && gst_buffer_pool_set_active(pool, TRUE));
    for (int i = 0; i < 5; i++) {
        GstBuffer *buffer;
        CHECK_EQUAL(gst_buffer_pool_acquire_buffer(pool, &buffer, &at_once), GST_FLOW_OK);
        gst_buffer_memset(buffer, 0, i, gst_buffer_get_size(buffer));
        CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
    }
    CHECK_EQUAL(harness_waiting(h), 3);
    harness_free(h);
    gst_buffer_pool_set_active(pool, FALSE);
}

static GstPadProbeReturn refuse(GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
    gst_buffer_unref(info->data);
    GST_PAD_PROBE_INFO_FLOW_RETURN(info) = GST_FLOW_NOT_NEGOTIATED;
    return GST_PAD_PROBE_HANDLED;
}

static void a_failure_while_draining_is_not_lost(void)
{
    for (int at_end = 0; at_end < 2; at_end++) {
        const Harness h = holding_harness();
        harness_push(h, 0, 2);
        gst_pad_add_probe(h.gst->sinkpad, GST_PAD_PROBE_TYPE_BUFFER, refuse, NULL, NULL);
        gst_harness_push_event(h.gst, at_end ? gst_event_new_eos() : segment_event());
        if (at_end)
            CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, NULL), 1);
        else
            CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, 2, 0)), GST_FLOW_NOT_NEGOTIATED);
        harness_free(h);
    }
}

static void a_flush_during_renegotiation_is_no_error(void)
{
    const Harness h = holding_harness();

    harness_push(h, 0, 2);
    g_object_set(h.element, "width", 30, NULL);
    g_autoptr(GstPad) source = gst_element_get_static_pad(h.element, "src");
    gst_pad_push_event(source, gst_event_new_flush_start());
    gst_harness_push_event(h.gst, gst_event_new_eos());
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, NULL), 0);
    harness_free(h);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(held_frames_are_declared_as_latency),
        TEST(boundaries_drain_the_held_frames_first),
        TEST(the_drain_query_drains),
        TEST(a_discont_drains_and_keeps_its_flag),
        TEST(flags_metas_and_missing_times_stay_with_their_frame),
        TEST(other_events_keep_their_place),
        TEST(a_flush_drops_all_but_sticky_events),
        TEST(late_frames_are_dropped_and_the_next_is_flagged),
        TEST(a_stall_ends_the_holding_unless_the_timeout_is_off),
        TEST(a_frame_delay_above_the_range_counts_as_the_largest),
        TEST(upstream_is_asked_for_the_buffers_that_are_held),
        TEST(a_pool_of_one_buffer_is_not_starved),
        TEST(a_failure_while_draining_is_not_lost),
        TEST(a_flush_during_renegotiation_is_no_error),
    };
    harness_detect = "auto";
    return harness_main(tests, COUNT(tests), argc, argv);
}
