/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Formats, sizes and their negotiation. */

#include "tests/element/harness.h"
#include "tests/support/video.h"

static const CarveSize input = {64, 48};

static Harness harness_for(const char *properties, const char *in_fields, const char *out_caps)
{
    g_autofree char *caps = g_strconcat("video/x-raw,framerate=25/1,", in_fields, NULL);
    return harness_new(properties, caps, out_caps);
}

static CarveFrame planes_of(const GstVideoFrame *frame)
{
    CarveFrame planes = {0};

    for (guint i = 0; i < GST_VIDEO_FRAME_N_PLANES(frame); i++) {
        planes.data[i] = frame->data[i];
        planes.stride[i] = GST_VIDEO_FRAME_PLANE_STRIDE(frame, i);
    }
    return planes;
}

/* Checks that the element's first output is what libcarve makes of `buffer`. */
static void expect_as_from_libcarve(Harness h, GstBuffer *buffer, CarveFormat format, CarveSize out)
{
    g_autoptr(GstBuffer) output = gst_harness_try_pull(h.gst);
    GstVideoInfo in_info = harness_input_info(h), out_info = harness_output_info(h);
    const CarveConfig config = {
        format, {in_info.width, in_info.height}, out, .frame_duration = HARNESS_FRAME};
    const CarveMode mode = harness_is_exact(h) ? CARVE_MODE_EXACT : CARVE_MODE_STEADY;
    CarveEngine *engine = video_engine((CarveParams){mode, .backend = CARVE_BACKEND_CPU});
    CarveFrame expected = video_new(format, out);
    GstVideoFrame in_frame, out_frame;

    CHECK(output && out_info.finfo == in_info.finfo);
    CHECK(out_info.width == out.width && out_info.height == out.height);
    CHECK(gst_video_frame_map(&in_frame, &in_info, buffer, GST_MAP_READ));
    CHECK(gst_video_frame_map(&out_frame, &out_info, output, GST_MAP_READ));
    const CarveFrame sent = planes_of(&in_frame), got = planes_of(&out_frame);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &sent), CARVE_OK);
    CHECK_EQUAL(carve_receive(engine, &expected), CARVE_OK);
    CHECK(videos_equal(&got, &expected, format, out));

    gst_video_frame_unmap(&in_frame);
    gst_video_frame_unmap(&out_frame);
    video_free(expected, format, out);
    carve_close(engine);
}

static void carve_one_frame(const char *name, CarveFormat format, int number)
{
    CarveSize in, out;
    in.width = test_between(2, 70);
    in.height = test_between(1, 40);
    out.width = test_between(1, in.width - 1);
    out.height = number & 1 ? in.height : test_between(1, in.height);
    g_autofree char *properties = g_strdup_printf("width=%d height=%d", out.width, out.height);
    g_autofree char *caps = g_strdup_printf(
        "video/x-raw,format=%s,width=%d,height=%d,framerate=25/1", name, in.width, in.height);
    const Harness h = harness_new(properties, caps, NULL);
    g_autoptr(GstBuffer) buffer = harness_buffer(h, number, number & 2 ? test_between(1, 9) : 0);

    CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_ref(buffer)), GST_FLOW_OK);
    if (harness_is_exact(h) && carve_is_packed_rgb(carve_format_info(format)))
        harness_expect(h, number, in, out);
    else
        expect_as_from_libcarve(h, buffer, format, out);
    harness_free(h);
}

static void every_format_is_carved_with_any_stride(void)
{
    static const struct {
        const char *name;
        CarveFormat format;
    } formats[] = {
        {"RGB", CARVE_FORMAT_RGB},           {"BGR", CARVE_FORMAT_BGR},
        {"RGBx", CARVE_FORMAT_RGBA},         {"BGRx", CARVE_FORMAT_BGRA},
        {"xRGB", CARVE_FORMAT_ARGB},         {"xBGR", CARVE_FORMAT_ABGR},
        {"RGBA", CARVE_FORMAT_RGBA},         {"BGRA", CARVE_FORMAT_BGRA},
        {"ARGB", CARVE_FORMAT_ARGB},         {"ABGR", CARVE_FORMAT_ABGR},
        {"I420", CARVE_FORMAT_I420},         {"YV12", CARVE_FORMAT_YV12},
        {"NV12", CARVE_FORMAT_NV12},         {"NV21", CARVE_FORMAT_NV21},
        {"A420", CARVE_FORMAT_A420},         {"Y42B", CARVE_FORMAT_Y42B},
        {"Y444", CARVE_FORMAT_Y444},         {"GRAY8", CARVE_FORMAT_GRAY8},
        {"I420_10LE", CARVE_FORMAT_I420_10}, {"P010_10LE", CARVE_FORMAT_P010},
        {"YUY2", CARVE_FORMAT_YUY2},         {"UYVY", CARVE_FORMAT_UYVY},
        {"I422_10LE", CARVE_FORMAT_I422_10}, {"Y444_10LE", CARVE_FORMAT_Y444_10},
        {"RGBA64_LE", CARVE_FORMAT_RGBA64},
    };

    for (int i = 0; i < 4 * COUNT(formats); i++)
        carve_one_frame(formats[i / 4].name, formats[i / 4].format, i);
}

static void the_size_follows_properties_and_then_downstream(void)
{
    static const struct {
        const char *properties, *in, *out;
        int width, height;
    } cases[] = {
        {"", "width=1280,height=720", NULL, 1280, 720},
        {"width=641", "width=1280,height=720", NULL, 641, 720},
        {"height=500", "width=1280,height=720", NULL, 1280, 500},
        {"aspect-ratio=4/3", "width=1280,height=720", NULL, 960, 720},
        {"aspect-ratio=9/16", "width=1280,height=720", NULL, 406, 720},
        {"aspect-ratio=21/9", "width=1280,height=720", NULL, 1280, 548},
        {"aspect-ratio=16/9", "width=427,height=240", NULL, 427, 240},
        {"aspect-ratio=1/1 width=600", "width=1280,height=720", NULL, 600, 600},
        {"aspect-ratio=2/1 height=300", "width=1280,height=720", NULL, 600, 300},
        {"aspect-ratio=1/1 width=241", "width=427,height=241", NULL, 241, 240},
        {"aspect-ratio=1/1 width=600 height=300", "width=1280,height=720", NULL, 600, 300},
        {"aspect-ratio=1/1000", "width=64,height=48", NULL, 2, 48},
        {"aspect-ratio=1/1", "width=640,height=360,pixel-aspect-ratio=2/1", NULL, 180, 360},
        {"", "width=1280,height=720", "video/x-raw,width=900", 900, 720},
        {"", "width=1280,height=720", "video/x-raw,width=[1,800],height=[1,2000]", 800, 720},
        {"width=640", "width=1280,height=720", "video/x-raw,height=600", 640, 600},
        /* A window: its own size first, and then any. */
        {"", "width=1280,height=720", "video/x-raw,width=900,height=700;video/x-raw", 900, 700},
        {"", "width=1280,height=720", "video/x-raw,width=1900,height=700;video/x-raw", 1280, 720},
        {"width=900", "width=1280,height=720", "video/x-raw,width=900,height=700;video/x-raw", 900,
         720},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_for(cases[i].properties, cases[i].in, cases[i].out);
        CHECK_EQUAL(harness_output_info(h).width, cases[i].width);
        CHECK_EQUAL(harness_output_info(h).height, cases[i].height);
        harness_free(h);
    }
}

static void the_pixel_shape_is_kept_unless_downstream_insists(void)
{
    static const struct {
        const char *in, *out;
        int par_n, par_d, n_exact_warnings;
    } cases[] = {
        {"128/117", NULL, 128, 117, 0},
        {"128/117", "video/x-raw,pixel-aspect-ratio=1/1;video/x-raw", 128, 117, 0},
        {"128/117", "video/x-raw,pixel-aspect-ratio=1/1", 1, 1, 1},
        {"1280/1281", "video/x-raw,pixel-aspect-ratio=1/1", 1, 1, 0},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree char *fields =
            g_strconcat("width=64,height=48,pixel-aspect-ratio=", cases[i].in, NULL);
        const Harness h = harness_for("width=40", fields, cases[i].out);
        g_object_set(h.element, "width", 30, NULL);
        harness_push(h, 0, 1);
        harness_expect(h, 0, input, (CarveSize){30, 48});
        CHECK_EQUAL(harness_output_info(h).par_n, cases[i].par_n);
        CHECK_EQUAL(harness_output_info(h).par_d, cases[i].par_d);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, "9% too narrow"),
                    harness_is_exact(h) ? cases[i].n_exact_warnings : 0);
        harness_free(h);
    }
}

static void impossible_sizes_are_named_once(void)
{
    static const struct {
        const char *properties, *in, *out, *words;
    } cases[] = {
        {"", "width=64,height=48", "video/x-raw,height=20000", "64x20000 frame is too large"},
        {"width=5000000", "width=64,height=480", NULL, "64x480 to 5000000x480"},
        {"width=9", "width=16385,height=2", NULL, "limit is 16384"},
        {"width=40", "width=64,height=48", "video/x-raw,width=50", "40x48, which downstream"},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_for(cases[i].properties, cases[i].in, cases[i].out);
        CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, 0, 0)), GST_FLOW_NOT_NEGOTIATED);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, cases[i].words), 1);
        harness_free(h);
    }
}

static void push_and_count_errors(Harness h, const char *words, int n_errors)
{
    CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, 0, 0)), GST_FLOW_NOT_NEGOTIATED);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, words), n_errors);
}

static void a_refusal_is_posted_again_only_for_a_new_cause_or_a_new_start(void)
{
    const Harness h = harness_for("width=40", "width=64,height=48", "video/x-raw,width=50");
    GstSegment segment;

    push_and_count_errors(h, "40x48", 1);
    push_and_count_errors(h, "40x48", 0);
    g_object_set(h.element, "width", 30, NULL);
    push_and_count_errors(h, "30x48", 1);

    gst_segment_init(&segment, GST_FORMAT_TIME);
    gst_harness_push_event(h.gst, gst_event_new_flush_start());
    gst_harness_push_event(h.gst, gst_event_new_flush_stop(TRUE));
    gst_harness_push_event(h.gst, gst_event_new_segment(&segment));
    push_and_count_errors(h, "30x48", 1);

    CHECK_EQUAL(gst_element_set_state(h.element, GST_STATE_READY), GST_STATE_CHANGE_SUCCESS);
    gst_harness_play(h.gst);
    push_and_count_errors(h, "30x48", 1);

    /* In the second round, the good caps are those that the element already has. */
    for (int round = 0; round < 2; round++) {
        g_object_set(h.element, "width", 50, NULL);
        harness_push(h, round, 1);
        g_object_set(h.element, "width", 30, NULL);
        push_and_count_errors(h, "30x48", 1);
    }
    harness_free(h);
}

static void a_buffer_that_is_too_small_is_an_error(void)
{
    for (int padding = 0; padding <= 4; padding += 4) {
        const Harness h = harness_new("width=40", HARNESS_CAPS, NULL);
        GstBuffer *buffer = harness_buffer(h, 0, padding);
        gst_buffer_set_size(buffer, 4000);
        CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_ERROR);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "4000 bytes does not hold a 64x48"), 1);
        harness_free(h);
    }
}

static void equal_size_passes_the_buffer_through(void)
{
    const Harness h = harness_new("width=64 " HARNESS_HOLDING, HARNESS_CAPS, NULL);
    g_autoptr(GstBuffer) in = harness_buffer(h, 0, 0);
    g_autoptr(GstBuffer) out = gst_harness_push_and_pull(h.gst, gst_buffer_ref(in));

    CHECK(out == in);
    CHECK_EQUAL(gst_harness_query_latency(h.gst), 0);
    harness_free(h);
}

static void a_new_width_starts_after_the_held_frames(void)
{
    static const int widths[] = {40, 50, 64, 30, 30, 1};
    const Harness h = harness_new(HARNESS_HOLDING, HARNESS_CAPS, NULL);

    for (int i = 0; i < COUNT(widths); i++) {
        g_object_set(h.element, "width", widths[i], NULL);
        harness_push(h, 3 * i, 3);
    }
    gst_harness_push_event(h.gst, gst_event_new_eos());
    for (int i = 0; i < 3 * COUNT(widths); i++)
        harness_expect(h, i, input, (CarveSize){widths[i / 3], 48});
    harness_free(h);
}

static void held_frames_are_carved_again_if_downstream_refuses_their_size(void)
{
    for (int i = 0; i < 4; i++) {
        const Harness h = harness_new(HARNESS_HOLDING, HARNESS_CAPS, "video/x-raw,width=40");
        const int n_later = i & 1;

        harness_push(h, 0, 2);
        gst_harness_set_sink_caps_str(h.gst,
                                      i & 2 ? "video/x-raw,width=64" : "video/x-raw,width=30");
        harness_push(h, 2, n_later);
        gst_harness_push_event(h.gst, gst_event_new_eos());
        for (int n = 0; n < 2 + n_later; n++)
            harness_expect(h, n, input, (CarveSize){i & 2 ? 64 : 30, 48});
        harness_free(h);
    }
}

static void the_input_size_may_change(void)
{
    const Harness h = harness_new("width=40 " HARNESS_HOLDING, HARNESS_CAPS, NULL);

    harness_push(h, 0, 2);
    harness_set_input_caps(h, "video/x-raw,width=91,height=33,framerate=25/1");
    harness_expect(h, 0, input, (CarveSize){40, 48});
    harness_expect(h, 1, input, (CarveSize){40, 48});
    harness_push(h, 2, 3);
    harness_expect(h, 2, (CarveSize){91, 33}, (CarveSize){40, 33});
    harness_free(h);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(every_format_is_carved_with_any_stride),
        TEST(the_size_follows_properties_and_then_downstream),
        TEST(the_pixel_shape_is_kept_unless_downstream_insists),
        TEST(impossible_sizes_are_named_once),
        TEST(a_refusal_is_posted_again_only_for_a_new_cause_or_a_new_start),
        TEST(a_buffer_that_is_too_small_is_an_error),
        TEST(equal_size_passes_the_buffer_through),
        TEST(a_new_width_starts_after_the_held_frames),
        TEST(held_frames_are_carved_again_if_downstream_refuses_their_size),
        TEST(the_input_size_may_change),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
