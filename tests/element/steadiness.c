/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element in steady mode. */

#include <gst/base/gstbasetransform.h>
#include <string.h>

#include "tests/element/rig.h"

#define STEADY "mode=steady n-threads=1 "

/* Any format, with a ramp of bytes. */
static GstFlowReturn push_any(Rig rig, int number)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig.harness->srcpad);
    GstVideoInfo info;

    CHECK(gst_video_info_from_caps(&info, caps));
    guint8 *bytes = g_malloc(info.size);
    for (gsize i = 0; i < info.size; i++)
        bytes[i] = (guint8)(i * i >> 6);
    GstBuffer *buffer = gst_buffer_new_wrapped(bytes, info.size);
    GST_BUFFER_PTS(buffer) = number * RIG_FRAME;
    return gst_harness_push(rig.harness, buffer);
}

static void steady_is_the_default(void)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    gint mode;

    g_object_get(element, "mode", &mode, NULL);
    CHECK_EQUAL(mode, CARVE_MODE_STEADY);
}

static void decoders_formats_are_taken_but_not_in_exact_mode(void)
{
    static const char *const formats[] = {"I420", "YV12", "A420",  "NV12",      "NV21",
                                          "Y42B", "Y444", "GRAY8", "I420_10LE", "P010_10LE"};

    for (int i = 0; i < COUNT(formats); i++) {
        g_autofree gchar *text =
            g_strdup_printf("video/x-raw,format=%s,width=65,height=47,framerate=25/1", formats[i]);
        g_autoptr(GstCaps) caps = gst_caps_from_string(text);
        const Rig rig = rig_new(STEADY "width=33 height=51", text, NULL),
                  exact = rig_new("width=33", NULL, NULL);

        CHECK_EQUAL(push_any(rig, 0), GST_FLOW_OK);
        g_autoptr(GstBuffer) buffer = gst_harness_try_pull(rig.harness);
        const GstVideoInfo info = rig_output_info(rig);
        CHECK(buffer && gst_buffer_get_size(buffer) == info.size);
        CHECK(!strcmp(GST_VIDEO_INFO_NAME(&info), formats[i]) && info.width == 33 &&
              info.height == 51);
        CHECK(!gst_pad_peer_query_accept_caps(exact.harness->srcpad, caps));
        rig_free(rig);
        rig_free(exact);
    }
}

static void colours_keep_their_meaning(void)
{
    Rig rig = rig_new(STEADY "height=100", "video/x-raw,format=I420,width=64,height=720", NULL);
    CHECK_EQUAL(push_any(rig, 0), GST_FLOW_OK);
    CHECK_EQUAL(rig_output_info(rig).colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_BT709);
    CHECK_EQUAL(rig_output_info(rig).chroma_site, GST_VIDEO_CHROMA_SITE_H_COSITED);
    rig_free(rig);

    rig = rig_new(STEADY "width=32",
                  "video/"
                  "x-raw,format=P010_10LE,width=64,height=48,colorimetry=bt2100-pq,content-light-"
                  "level=(string)1000:400",
                  NULL);
    CHECK_EQUAL(push_any(rig, 0), GST_FLOW_OK);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(rig.harness->sinkpad);
    CHECK(gst_structure_has_field(gst_caps_get_structure(caps, 0), "content-light-level"));
    CHECK_EQUAL(rig_output_info(rig).colorimetry.transfer, GST_VIDEO_TRANSFER_SMPTE2084);
    rig_free(rig);
}

static void files_look_ahead_and_live_sources_do_not(void)
{
    for (int live = 0; live < 2; live++) {
        const Rig rig = rig_new(STEADY "width=40", NULL, NULL);

        gst_harness_set_live(rig.harness, live);
        gst_harness_set_src_caps_str(rig.harness, RIG_CAPS);
        rig_push(rig, 0, 25);
        CHECK_EQUAL(rig_waiting(rig), live ? 25 : 5);
        CHECK_EQUAL(gst_harness_query_latency(rig.harness), live ? 0 : 20 * RIG_FRAME);
        CHECK(gst_harness_push_event(rig.harness, gst_event_new_eos()));
        CHECK_EQUAL(rig_waiting(rig), 25);
        rig_free(rig);
    }
}

static void a_forced_pixel_shape_is_made_up_for(void)
{
    const Rig rig = rig_new(STEADY "width=64", RIG_CAPS ",pixel-aspect-ratio=3/2",
                            "video/x-raw,pixel-aspect-ratio=1/1");

    rig_push(rig, 0, 1);
    CHECK(!gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(rig.element)));
    CHECK_EQUAL(rig_messages(rig, GST_MESSAGE_WARNING, ""), 0);
    rig_free(rig);
}

static bool next_is_grey(Rig rig)
{
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(rig.harness);
    guint8 row[64][4];
    bool grey = true;

    CHECK(buffer && gst_buffer_extract(buffer, 0, row, sizeof row) == sizeof row);
    for (int x = 0; x < COUNT(row); x++)
        grey &= row[x][0] == row[x][1] && row[x][1] == row[x][2];
    return grey;
}

static void the_view_changes_while_playing_and_ends_passthrough(void)
{
    static const char *const views[] = {"result",     "energy", "cost",
                                        "importance", "result", "motion"};

    for (int exact = 0; exact < 2; exact++) {
        const Rig rig = rig_new(exact ? "" : STEADY "lookahead=80000000", RIG_CAPS, NULL);
        for (int i = 0; i < COUNT(views); i++) {
            gst_util_set_object_arg(G_OBJECT(rig.element), "view", views[i]);
            rig_push(rig, i, 1);
        }
        CHECK(gst_harness_push_event(rig.harness, gst_event_new_eos()));
        for (int i = 0; i < COUNT(views); i++)
            CHECK_EQUAL(next_is_grey(rig), strcmp(views[i], "result") != 0);
        rig_free(rig);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(steady_is_the_default),
        TEST(decoders_formats_are_taken_but_not_in_exact_mode),
        TEST(colours_keep_their_meaning),
        TEST(files_look_ahead_and_live_sources_do_not),
        TEST(a_forced_pixel_shape_is_made_up_for),
        TEST(the_view_changes_while_playing_and_ends_passthrough),
    };
    return rig_main(tests, COUNT(tests), argc, argv);
}
