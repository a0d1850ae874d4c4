/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element in whole pipelines, mostly as playbin's video filter on a generated file. */

#include <glib/gstdio.h>

#include "tests/element/harness.h"

#define N_FRAMES 50

typedef struct Player {
    GstElement *playbin, *sink;
    gchar *path;
} Player;

static Player player_new(void)
{
    const Player player = {
        gst_element_factory_make("playbin", NULL), gst_element_factory_make("appsink", NULL),
        harness_write_file("videotestsrc pattern=ball num-buffers=" G_STRINGIFY(
            N_FRAMES) " ! video/x-raw,format=I420,width=96,height=64,framerate=25/1 ! avimux")};
    GstElement *filter = gst_element_factory_make("seamcarve", NULL);
    g_autofree gchar *uri = gst_filename_to_uri(player.path, NULL);

    g_object_set(filter, "width", 60, "n-threads", 3, "backend", CARVE_BACKEND_CPU, NULL);
    g_object_set(player.sink, "sync", FALSE, "wait-on-eos", FALSE, NULL);
    g_object_set(player.playbin, "uri", uri, "video-filter", filter, "video-sink", player.sink,
                 NULL);
    return player;
}

static void player_free(Player player)
{
    gst_element_set_state(player.playbin, GST_STATE_NULL);
    gst_object_unref(player.playbin);
    g_unlink(player.path);
    g_free(player.path);
}

static void pause_player(Player player)
{
    gst_element_set_state(player.playbin, GST_STATE_PAUSED);
    CHECK_EQUAL(gst_element_get_state(player.playbin, NULL, NULL, HARNESS_PATIENCE),
                GST_STATE_CHANGE_SUCCESS);
}

/* `signal` pulls a sample. Returns its frame number, or -1 if there is none. */
static int pull_frame(Player player, const char *signal)
{
    g_autoptr(GstSample) sample = NULL;
    GstVideoInfo info;

    g_signal_emit_by_name(player.sink, signal, HARNESS_PATIENCE, &sample);
    if (!sample)
        return -1;
    CHECK(gst_video_info_from_caps(&info, gst_sample_get_caps(sample)));
    CHECK_EQUAL(info.width, 60);
    CHECK_EQUAL(info.height, 64);
    return (int)(GST_BUFFER_PTS(gst_sample_get_buffer(sample)) / HARNESS_FRAME);
}

static void check_plays_from(Player player, int first)
{
    gst_element_set_state(player.playbin, GST_STATE_PLAYING);
    for (int i = first; i < N_FRAMES; i++)
        CHECK_EQUAL(pull_frame(player, "try-pull-sample"), i);
    CHECK_EQUAL(pull_frame(player, "try-pull-sample"), -1);
}

static void seeks_land_on_their_frame(void)
{
    const Player player = player_new();

    pause_player(player);
    for (int round = 0; round < 20; round++) {
        const int frame = round ? test_between(0, N_FRAMES - 1) : N_FRAMES - 1;
        test_case("round %d, frame %d", round, frame);
        CHECK(gst_element_seek_simple(player.playbin, GST_FORMAT_TIME,
                                      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE,
                                      (gint64)(frame * HARNESS_FRAME)));
        pause_player(player);
        CHECK_EQUAL(pull_frame(player, "try-pull-preroll"), frame);
        if (round % 4 == 3) {
            check_plays_from(player, frame);
            pause_player(player);
        }
    }
    player_free(player);
}

static void state_changes_lose_no_frame(void)
{
    const Player player = player_new();

    for (int round = 0; round < 6; round++) {
        pause_player(player);
        if (round % 3)
            check_plays_from(player, 0);
        CHECK_EQUAL(
            gst_element_set_state(player.playbin, round % 2 ? GST_STATE_READY : GST_STATE_NULL),
            GST_STATE_CHANGE_SUCCESS);
    }
    player_free(player);
}

static void a_full_branch_of_a_tee_does_not_hang_the_preroll(void)
{
    g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(
        "videotestsrc num-buffers=20 ! video/x-raw,format=BGRx,width=96,height=64 ! tee name=t "
        "t. ! queue max-size-buffers=1 ! fakesink "
        "t. ! queue ! seamcarve width=60 backend=cpu n-threads=8 ! appsink name=sink sync=false "
        "wait-on-eos=false",
        NULL));
    g_autoptr(GstElement) sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");

    harness_run_to_the_end(pipeline);
    for (int i = 0; i < 20; i++)
        CHECK(pull_frame((Player){.sink = sink}, "try-pull-sample") >= 0);
    gst_element_set_state(pipeline, GST_STATE_NULL);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(seeks_land_on_their_frame),
        TEST(state_changes_lose_no_frame),
        TEST(a_full_branch_of_a_tee_does_not_hang_the_preroll),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
