/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element in steady mode. */

#include <string.h>

#include "tests/element/harness.h"

#define STEADY "n-threads=1 "

/* Any format, with a ramp of bytes. */
static GstFlowReturn push_any(Harness h, int number)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(h.gst->srcpad);
    GstVideoInfo info;

    CHECK(gst_video_info_from_caps(&info, caps));
    guint8 *bytes = g_malloc(info.size);
    for (gsize i = 0; i < info.size; i++)
        bytes[i] = (guint8)(i * i >> 6);
    GstBuffer *buffer = gst_buffer_new_wrapped(bytes, info.size);
    GST_BUFFER_PTS(buffer) = number * HARNESS_FRAME;
    return gst_harness_push(h.gst, buffer);
}

static void steady_is_the_default(void)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    gint mode;

    g_object_get(element, "mode", &mode, NULL);
    CHECK_EQUAL(mode, CARVE_MODE_STEADY);
}

static void decoders_formats_are_taken_in_exact_mode_too(void)
{
    static const char *const formats[] = {"I420",      "YV12",      "A420",      "NV12",     "NV21",
                                          "Y42B",      "Y444",      "GRAY8",     "YUY2",     "UYVY",
                                          "I420_10LE", "P010_10LE", "I422_10LE", "Y444_10LE"};

    for (int i = 0; i < 2 * COUNT(formats); i++) {
        const char *format = formats[i / 2];
        g_autofree gchar *text =
            g_strdup_printf("video/x-raw,format=%s,width=65,height=47,framerate=25/1", format);
        const Harness h = harness_new(i % 2 ? "mode=exact max-frame-delay=0 width=33 height=51"
                                            : STEADY "width=33 height=51",
                                      text, NULL);

        CHECK_EQUAL(push_any(h, 0), GST_FLOW_OK);
        g_autoptr(GstBuffer) buffer = gst_harness_try_pull(h.gst);
        const GstVideoInfo info = harness_output_info(h);
        CHECK(buffer && gst_buffer_get_size(buffer) == info.size);
        CHECK(!strcmp(GST_VIDEO_INFO_NAME(&info), format) && info.width == 33 && info.height == 51);
        harness_free(h);
    }
}

static void colours_keep_their_meaning(void)
{
    Harness h =
        harness_new(STEADY "height=100", "video/x-raw,format=I420,width=64,height=720", NULL);
    CHECK_EQUAL(push_any(h, 0), GST_FLOW_OK);
    CHECK_EQUAL(harness_output_info(h).colorimetry.matrix, GST_VIDEO_COLOR_MATRIX_BT709);
    CHECK_EQUAL(harness_output_info(h).chroma_site, GST_VIDEO_CHROMA_SITE_H_COSITED);
    harness_free(h);

    h = harness_new(STEADY "width=32",
                    "video/"
                    "x-raw,format=P010_10LE,width=64,height=48,colorimetry=bt2100-pq,content-light-"
                    "level=(string)1000:400",
                    NULL);
    CHECK_EQUAL(push_any(h, 0), GST_FLOW_OK);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(h.gst->sinkpad);
    CHECK(gst_structure_has_field(gst_caps_get_structure(caps, 0), "content-light-level"));
    CHECK_EQUAL(harness_output_info(h).colorimetry.transfer, GST_VIDEO_TRANSFER_SMPTE2084);
    harness_free(h);
}

static void files_look_ahead_and_live_sources_do_not(void)
{
    for (int live = 0; live < 2; live++) {
        const Harness h = harness_new(STEADY "width=40", NULL, NULL);

        gst_harness_set_live(h.gst, live);
        harness_set_input_caps(h, HARNESS_CAPS);
        harness_push(h, 0, 25);
        CHECK_EQUAL(harness_waiting(h), live ? 25 : 5);
        CHECK_EQUAL(gst_harness_query_latency(h.gst), live ? 0 : 20 * HARNESS_FRAME);
        CHECK(gst_harness_push_event(h.gst, gst_event_new_eos()));
        CHECK_EQUAL(harness_waiting(h), 25);
        harness_free(h);
    }
}

enum {
    WIDTH = 160,
    HEIGHT = 96, /* of the frames below */
    SUBJECT_HEIGHT = 36,
};

/* An I420 frame with a light box in the middle of a dark ground. */
static GstBuffer *frame_with_subject(int subject_width)
{
    GstBuffer *buffer = gst_buffer_new_allocate(NULL, WIDTH * HEIGHT * 3 / 2, NULL);

    gst_buffer_memset(buffer, 0, 40, (gsize)WIDTH * HEIGHT);
    gst_buffer_memset(buffer, (gsize)WIDTH * HEIGHT, 128, WIDTH * HEIGHT / 2);
    for (int y = (HEIGHT - SUBJECT_HEIGHT) / 2; y < (HEIGHT + SUBJECT_HEIGHT) / 2; y++)
        gst_buffer_memset(buffer, y * WIDTH + (WIDTH - subject_width) / 2, 216, subject_width);
    GST_BUFFER_PTS(buffer) = 0;
    return buffer;
}

/* Measures the light box along the middle row and the middle column. */
static CarveSize subject_size(GstBuffer *buffer)
{
    guint8 luma[HEIGHT][WIDTH];
    CarveSize size = {0, 0};

    CHECK(buffer && gst_buffer_extract(buffer, 0, luma, sizeof luma) == sizeof luma);
    for (int x = 0; x < WIDTH; x++)
        size.width += luma[HEIGHT / 2][x] >= 128;
    for (int y = 0; y < HEIGHT; y++)
        size.height += luma[y][WIDTH / 2] >= 128;
    return size;
}

/* The subject looks square in the input's oblong pixels, so it must be square in square ones. */
static void a_forced_pixel_shape_is_made_up_for(void)
{
    static const struct {
        int n, d;
    } ratios[] = {{3, 2}, {2, 3}};

    for (int i = 0; i < COUNT(ratios); i++) {
        g_autofree gchar *caps = g_strdup_printf(
            "video/x-raw,width=%d,height=%d,framerate=25/1,pixel-aspect-ratio=%d/%d", WIDTH, HEIGHT,
            ratios[i].n, ratios[i].d);
        const Harness h = harness_new(STEADY, caps, "video/x-raw,pixel-aspect-ratio=1/1");

        CHECK_EQUAL(
            gst_harness_push(h.gst, frame_with_subject(SUBJECT_HEIGHT * ratios[i].d / ratios[i].n)),
            GST_FLOW_OK);
        g_autoptr(GstBuffer) output = gst_harness_try_pull(h.gst);
        const CarveSize subject = subject_size(output);
        CHECK_EQUAL(harness_output_info(h).width, WIDTH);
        CHECK_EQUAL(subject.height, SUBJECT_HEIGHT);
        CHECK_WITHIN(subject.width, SUBJECT_HEIGHT - 2, SUBJECT_HEIGHT + 2);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, ""), 0);
        harness_free(h);
    }
}

static bool next_is_grey(Harness h)
{
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(h.gst);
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
        const Harness h = harness_new(exact ? "mode=exact" : STEADY "lookahead=80000000",
                                      HARNESS_CAPS ",format=RGBA", NULL);
        for (int i = 0; i < COUNT(views); i++) {
            gst_util_set_object_arg(G_OBJECT(h.element), "view", views[i]);
            harness_push(h, i, 1);
        }
        CHECK(gst_harness_push_event(h.gst, gst_event_new_eos()));
        for (int i = 0; i < COUNT(views); i++)
            CHECK_EQUAL(next_is_grey(h), strcmp(views[i], "result") != 0);
        harness_free(h);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(steady_is_the_default),
        TEST(decoders_formats_are_taken_in_exact_mode_too),
        TEST(colours_keep_their_meaning),
        TEST(files_look_ahead_and_live_sources_do_not),
        TEST(a_forced_pixel_shape_is_made_up_for),
        TEST(the_view_changes_while_playing_and_ends_passthrough),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
