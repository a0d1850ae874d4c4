/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Long runs, many elements, live sources and tight pools. */

#include <malloc.h>

#include "tests/element/harness.h"

static const char *const modes[] = {"steady", "exact", "reframe"};

static size_t heap_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* Cuts, regions and events come all the while. */
static void push_and_drop(Harness h, int first, int count)
{
    for (int i = first; i < first + count; i++) {
        GstBuffer *buffer = harness_buffer(h, i / 50, 0);

        GST_BUFFER_PTS(buffer) = i * HARNESS_FRAME;
        gst_buffer_add_video_region_of_interest_meta(buffer, "face", i % 50, 9, 9, 9);
        CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
        gst_harness_push_event(
            h.gst, gst_event_new_custom(GST_EVENT_CUSTOM_DOWNSTREAM, gst_structure_new_empty("x")));
        for (GstEvent *event; (event = gst_harness_try_pull_event(h.gst));)
            gst_event_unref(event);
    }
}

static void memory_stays_flat(void)
{
    const int n_frames = test_amount(1000, 100000);

    if (!heap_in_use()) {
        test_skip("a sanitizer has the heap");
        return;
    }
    for (int i = 0; i < COUNT(modes); i++) {
        g_autofree char *properties =
            g_strdup_printf("mode=%s width=40 " HARNESS_HOLDING " lookahead=200000000", modes[i]);
        const Harness h = harness_new(properties, HARNESS_CAPS, NULL);

        gst_harness_set_drop_buffers(h.gst, TRUE);
        push_and_drop(h, 0, 100);
        const size_t before = heap_in_use();
        push_and_drop(h, 100, n_frames);
        /* Less than the smallest allocation for each frame of the short run. */
        CHECK_WITHIN((double)heap_in_use() - (double)before, -INFINITY, 16000);
        CHECK(gst_harness_buffers_received(h.gst) > (guint)n_frames);
        harness_free(h);
    }
}

typedef struct Tally {
    GChecksum *pixels;
    int n_frames;
} Tally;

static void add_to_tally(GstElement *sink, GstBuffer *buffer, GstPad *pad, Tally *tally)
{
    GstMapInfo map;

    CHECK(gst_buffer_map(buffer, &map, GST_MAP_READ));
    g_checksum_update(tally->pixels, map.data, (gssize)map.size);
    gst_buffer_unmap(buffer, &map);
    tally->n_frames++;
}

static void add_branch(GstElement *pipeline, int index, int n_frames, Tally *tally)
{
    g_autofree char *description = g_strdup_printf(
        "videotestsrc pattern=ball num-buffers=%d ! video/x-raw,format=BGRx,width=160,height=90 ! "
        "seamcarve backend=cpu n-threads=3 mode=%s width=%d ! fakesink name=sink "
        "signal-handoffs=true",
        n_frames, modes[index % COUNT(modes)], 100 + 11 * index);
    GstElement *branch = gst_parse_bin_from_description(description, FALSE, NULL);
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(branch), "sink");

    *tally = (Tally){g_checksum_new(G_CHECKSUM_MD5)};
    g_signal_connect(sink, "handoff", G_CALLBACK(add_to_tally), tally);
    gst_bin_add(GST_BIN(pipeline), branch);
}

static void run_branches(Tally *tallies, int first, int count, int n_frames)
{
    g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_pipeline_new(NULL));

    for (int i = first; i < first + count; i++)
        add_branch(pipeline, i, n_frames, &tallies[i]);
    harness_run_to_the_end(pipeline);
    gst_element_set_state(pipeline, GST_STATE_NULL);
}

static void eight_elements_give_together_what_each_gives_alone(void)
{
    const int n_frames = test_amount(25, 500);
    Tally together[8], alone[8];

    run_branches(together, 0, COUNT(together), n_frames);
    for (int i = 0; i < COUNT(alone); i++) {
        test_case("branch %d", i);
        run_branches(alone, i, 1, n_frames);
        CHECK_EQUAL(together[i].n_frames, n_frames);
        CHECK(g_str_equal(g_checksum_get_string(together[i].pixels),
                          g_checksum_get_string(alone[i].pixels)));
        g_checksum_free(together[i].pixels);
        g_checksum_free(alone[i].pixels);
    }
}

/* A frame leaves when a later one comes, so the timestamps say how late it is. */
static void check_live_delay(const char *mode, const char *rate, GstClockTime least_step,
                             GstClockTime most_step)
{
    g_autofree char *properties = g_strdup_printf(
        "mode=%s width=40 " HARNESS_HOLDING " lookahead=%d", mode, test_between(0, 400000000));
    g_autofree char *caps = g_strconcat("video/x-raw,width=64,height=48,framerate=", rate, NULL);
    const Harness h = harness_new(properties, caps, NULL);
    const GstClockTime latency = gst_harness_query_latency(h.gst);
    GstClockTime now = 0;

    for (int i = 0; i < 30; i++, now += test_between((int)least_step, (int)most_step)) {
        GstBuffer *buffer = harness_buffer(h, 0, 0);

        GST_BUFFER_PTS(buffer) = now;
        CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
        for (; (buffer = gst_harness_try_pull(h.gst)); gst_buffer_unref(buffer))
            CHECK_WITHIN(now - GST_BUFFER_PTS(buffer), 0, latency);
    }
    CHECK(gst_harness_buffers_received(h.gst) > 0);
    harness_free(h);
}

static void live_frames_leave_within_the_declared_latency(void)
{
    for (int round = 0; round < test_amount(9, 90); round++) {
        check_live_delay(modes[round % 3], "25/1", HARNESS_FRAME, HARNESS_FRAME);
        check_live_delay(modes[round % 3], "30000/1001", 33366666, 33366667);
        check_live_delay(modes[round % 3], "0/1", GST_SECOND / 120, GST_SECOND / 10);
    }
}

/* As a hardware decoder's, whatever the answer was. */
static GstPadProbeReturn limit_pool(GstPad *pad, GstPadProbeInfo *info, gpointer n_limited)
{
    GstQuery *query = info->data;
    guint size;

    if (GST_QUERY_TYPE(query) == GST_QUERY_ALLOCATION && gst_query_get_n_allocation_pools(query)) {
        gst_query_parse_nth_allocation_pool(query, 0, NULL, &size, NULL, NULL);
        gst_query_set_nth_allocation_pool(query, 0, NULL, size, 2, 2);
        g_atomic_int_inc((gint *)n_limited);
    }
    return GST_PAD_PROBE_OK;
}

/* As an element does that passes the memory on in a buffer of its own. */
static GstPadProbeReturn rewrap(GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
    g_autoptr(GstBuffer) parent = info->data;

    info->data = gst_buffer_copy(parent);
    gst_buffer_add_parent_buffer_meta(info->data, parent);
    return GST_PAD_PROBE_OK;
}

static void the_look_ahead_does_not_starve_a_decoder_with_two_buffers(void)
{
    for (int rewraps = 0; rewraps < 2; rewraps++) {
        g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(
            "videotestsrc num-buffers=40 ! video/x-raw,format=I420,width=96,height=64 ! jpegenc ! "
            "jpegdec name=decoder ! seamcarve backend=cpu width=60 lookahead=800000000 ! "
            "queue min-threshold-buffers=5 ! fakesink name=sink signal-handoffs=true",
            NULL));
        g_autoptr(GstElement) decoder = gst_bin_get_by_name(GST_BIN(pipeline), "decoder"),
                              sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
        Tally tally = {g_checksum_new(G_CHECKSUM_MD5)};
        gint n_limited = 0;

        test_case("rewrapped: %d", rewraps);
        if (rewraps)
            gst_pad_add_probe(decoder->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, rewrap, NULL,
                              NULL);
        gst_pad_add_probe(decoder->srcpads->data,
                          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL, limit_pool,
                          &n_limited, NULL);
        g_signal_connect(sink, "handoff", G_CALLBACK(add_to_tally), &tally);
        harness_run_to_the_end(pipeline);
        gst_element_set_state(pipeline, GST_STATE_NULL);
        CHECK(g_atomic_int_get(&n_limited) > 0);
        CHECK_EQUAL(tally.n_frames, 40);
        g_checksum_free(tally.pixels);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(memory_stays_flat),
        TEST(eight_elements_give_together_what_each_gives_alone),
        TEST(live_frames_leave_within_the_declared_latency),
        TEST(the_look_ahead_does_not_starve_a_decoder_with_two_buffers),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
