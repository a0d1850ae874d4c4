/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/element/harness.h"

#include <glib/gstdio.h>
#include <string.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "tests/support/reference.h"

const char *harness_detect = "none";

Harness harness_new(const char *properties, const char *in_caps, const char *out_caps)
{
    Harness h = {.element = gst_element_factory_make("seamcarve", NULL), .bus = gst_bus_new()};
    g_auto(GStrv) pairs = g_strsplit(properties, " ", 0);

    test_case("%s, from %s to %s", properties, in_caps ? in_caps : "none",
              out_caps ? out_caps : "any");
    CHECK(h.element);
    if (g_getenv("TEST_MODE"))
        gst_util_set_object_arg(G_OBJECT(h.element), "mode", g_getenv("TEST_MODE"));
    gst_util_set_object_arg(G_OBJECT(h.element), "backend", "cpu");
    gst_util_set_object_arg(G_OBJECT(h.element), "detect", harness_detect);
    for (gchar **pair = pairs; *pair && **pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        gst_util_set_object_arg(G_OBJECT(h.element), parts[0], parts[1]);
    }
    gst_element_set_bus(h.element, h.bus);
    h.gst = gst_harness_new_with_element(gst_object_ref_sink(h.element), "sink", "src");
    if (out_caps)
        gst_harness_set_sink_caps_str(h.gst, out_caps);
    if (in_caps)
        harness_set_input_caps(h, in_caps);
    return h;
}

void harness_free(Harness h)
{
    gst_harness_teardown(h.gst);
    gst_bus_set_flushing(h.bus, TRUE);
    gst_object_unref(h.element);
    gst_object_unref(h.bus);
}

bool harness_is_exact(Harness h)
{
    gint mode;
    g_object_get(h.element, "mode", &mode, NULL);
    return mode == CARVE_MODE_EXACT;
}

void harness_set_input_caps(Harness h, const char *text)
{
    GstCaps *caps = gst_caps_from_string(text);

    if (!gst_structure_has_field(gst_caps_get_structure(caps, 0), "format"))
        gst_caps_set_simple(caps, "format", G_TYPE_STRING, harness_is_exact(h) ? "RGBA" : "I420",
                            NULL);
    gst_harness_set_src_caps(h.gst, caps);
}

static GstVideoInfo info_of(GstPad *pad)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    GstVideoInfo info;
    CHECK(caps && gst_video_info_from_caps(&info, caps));
    return info;
}

GstVideoInfo harness_input_info(Harness h)
{
    return info_of(h.gst->srcpad);
}

GstVideoInfo harness_output_info(Harness h)
{
    return info_of(h.gst->sinkpad);
}

static Picture numbered_picture(const GstVideoInfo *info, CarveSize size, int number)
{
    const int pixel_size = GST_VIDEO_INFO_COMP_PSTRIDE(info, 0);
    const gboolean alpha_first = GST_VIDEO_INFO_COMP_POFFSET(info, GST_VIDEO_COMP_G) == 2;
    const CarveFormat format = pixel_size == 3 ? CARVE_FORMAT_RGB
                               : alpha_first   ? CARVE_FORMAT_ARGB
                                               : CARVE_FORMAT_RGBA;
    const Picture picture = picture_new(format, size, 0);

    picture_paint(picture, PATTERN_SCENE, &(Random){number});
    return picture;
}

static guint8 *row_of(const GstVideoFrame *frame, int plane, int y)
{
    return (guint8 *)frame->data[plane] + (gssize)y * GST_VIDEO_FRAME_PLANE_STRIDE(frame, plane);
}

static void paint_rgb(GstVideoFrame *frame, int number)
{
    const GstVideoInfo *info = &frame->info;
    const Picture picture = numbered_picture(info, (CarveSize){info->width, info->height}, number);

    for (int y = 0; y < info->height; y++)
        memcpy(row_of(frame, 0, y), carve_row(picture.plane, y), picture.plane.stride);
    picture_free(picture);
}

static void paint_converted(GstVideoFrame *frame, int number)
{
    GstVideoInfo info;
    GstVideoFrame rgba;

    CHECK(gst_video_info_set_format(&info, GST_VIDEO_FORMAT_RGBA, frame->info.width,
                                    frame->info.height));
    info.fps_n = frame->info.fps_n;
    info.fps_d = frame->info.fps_d;
    g_autoptr(GstBuffer) buffer = gst_buffer_new_allocate(NULL, info.size, NULL);
    GstVideoConverter *converter = gst_video_converter_new(&info, &frame->info, NULL);

    CHECK(converter && gst_video_frame_map(&rgba, &info, buffer, GST_MAP_READWRITE));
    paint_rgb(&rgba, number);
    gst_video_converter_frame(converter, &rgba, frame);
    gst_video_frame_unmap(&rgba);
    gst_video_converter_free(converter);
}

/* In I420, every eighth row of each plane is flat, with a level that tells the frame, the plane and
 * the row. */
enum {
    FLAT_ROW_STEP = 8,
};

static guint8 flat_level(int number, int plane, int y)
{
    return (guint8)(96 + (7 * number + 19 * plane + y) % 64);
}

static void paint_flat_rows(GstVideoFrame *frame, int number)
{
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(frame, plane); y += FLAT_ROW_STEP)
            memset(row_of(frame, plane, y), flat_level(number, plane, y),
                   GST_VIDEO_FRAME_COMP_WIDTH(frame, plane));
}

static void check_flat_rows(const GstVideoFrame *frame, int number)
{
    CHECK_EQUAL(GST_VIDEO_FRAME_FORMAT(frame), GST_VIDEO_FORMAT_I420);
    for (int plane = 0; plane < 3; plane++)
        for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(frame, plane); y += FLAT_ROW_STEP)
            for (int x = 0; x < GST_VIDEO_FRAME_COMP_WIDTH(frame, plane); x++)
                CHECK_EQUAL(row_of(frame, plane, y)[x], flat_level(number, plane, y));
}

/* Lays the planes out anew, with `padding` unused samples before each plane and after each row. */
static void add_padding(GstVideoInfo *info, int padding)
{
    const int bytes = GST_VIDEO_INFO_COMP_DEPTH(info, 0) > 8 ? 2 * padding : padding;

    info->size = 0;
    for (guint plane = 0; plane < GST_VIDEO_INFO_N_PLANES(info); plane++) {
        info->offset[plane] = info->size + bytes;
        info->stride[plane] += bytes;
        info->size = info->offset[plane] +
                     (gsize)info->stride[plane] * GST_VIDEO_INFO_COMP_HEIGHT(info, plane);
    }
}

GstBuffer *harness_buffer(Harness h, int number, int padding)
{
    GstVideoInfo info = harness_input_info(h);
    GstVideoFrame frame;

    if (padding)
        add_padding(&info, padding);
    GstBuffer *buffer = gst_buffer_new_allocate(NULL, info.size, NULL);
    CHECK(gst_video_frame_map(&frame, &info, buffer, GST_MAP_WRITE));
    if (GST_VIDEO_INFO_IS_RGB(&info) && GST_VIDEO_INFO_COMP_DEPTH(&info, 0) == 8)
        paint_rgb(&frame, number);
    else
        paint_converted(&frame, number);
    if (GST_VIDEO_INFO_FORMAT(&info) == GST_VIDEO_FORMAT_I420)
        paint_flat_rows(&frame, number);
    gst_video_frame_unmap(&frame);

    if (padding)
        gst_buffer_add_video_meta_full(buffer, 0, GST_VIDEO_INFO_FORMAT(&info), info.width,
                                       info.height, GST_VIDEO_INFO_N_PLANES(&info), info.offset,
                                       info.stride);
    GST_BUFFER_PTS(buffer) = number * HARNESS_FRAME;
    GST_BUFFER_DURATION(buffer) = HARNESS_FRAME;
    GST_BUFFER_OFFSET(buffer) = number;
    return buffer;
}

void harness_push(Harness h, int first, int count)
{
    for (int i = first; i < first + count; i++)
        CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, i, 0)), GST_FLOW_OK);
}

static void check_against_reference(const GstVideoFrame *frame, int number, CarveSize in)
{
    const Picture source = numbered_picture(&frame->info, in, number),
                  expected =
                      reference_carve(source, (CarveSize){frame->info.width, frame->info.height});
    Picture got = expected;

    got.plane.data = frame->data[0];
    got.plane.stride = GST_VIDEO_FRAME_PLANE_STRIDE(frame, 0);
    CHECK_EQUAL(picture_differences(got, expected), 0);
    picture_free(source);
    picture_free(expected);
}

void harness_expect(Harness h, int number, CarveSize in, CarveSize out)
{
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(h.gst);
    GstVideoInfo info = harness_output_info(h);
    GstVideoFrame frame;

    CHECK(buffer);
    CHECK_EQUAL(GST_BUFFER_PTS(buffer), number * HARNESS_FRAME);
    CHECK_EQUAL(GST_BUFFER_DURATION(buffer), HARNESS_FRAME);
    CHECK_EQUAL(GST_BUFFER_OFFSET(buffer), number);
    CHECK(gst_video_info_set_format(&info, GST_VIDEO_INFO_FORMAT(&info), out.width, out.height));
    CHECK_EQUAL(gst_buffer_get_size(buffer), info.size);
    CHECK(gst_video_frame_map(&frame, &info, buffer, GST_MAP_READ));
    if (harness_is_exact(h))
        check_against_reference(&frame, number, in);
    else
        check_flat_rows(&frame, number);
    gst_video_frame_unmap(&frame);
}

int harness_waiting(Harness h)
{
    return (int)gst_harness_buffers_in_queue(h.gst);
}

int harness_messages(Harness h, GstMessageType type, const char *words)
{
    for (int count = 0;; count++) {
        g_autoptr(GstMessage) message = gst_bus_pop_filtered(h.bus, type);
        g_autoptr(GError) error = NULL;
        if (!message)
            return count;
        if (words) {
            gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &error,
                              NULL);
            test_case("expecting \"%s\" in \"%s\"", words, error->message);
            CHECK(strstr(error->message, words));
        }
    }
}

void harness_check_not_error(GstMessage *message)
{
    if (message->type == GST_MESSAGE_ERROR)
        test_fail(__FILE__, __LINE__, gst_structure_to_string(gst_message_get_structure(message)));
}

void harness_run_to_the_end(GstElement *pipeline)
{
    CHECK(gst_element_set_state(pipeline, GST_STATE_PLAYING) != GST_STATE_CHANGE_FAILURE);
    g_autoptr(GstMessage) end = gst_bus_timed_pop_filtered(
        GST_ELEMENT_BUS(pipeline), HARNESS_PATIENCE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
    CHECK(end);
    harness_check_not_error(end);
}

gchar *harness_write_file(const gchar *description)
{
    g_autofree gchar *whole = g_strconcat(description, " ! filesink name=file", NULL);
    g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(whole, NULL));
    gchar *path;

    CHECK(g_close(g_file_open_tmp("seamcarve-XXXXXX", &path, NULL), NULL));
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "file::location", path, NULL);
    harness_run_to_the_end(pipeline);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    return path;
}

int harness_main_groups(const TestGroup *groups, int n_groups, int argc, char **argv)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable(); /* GStreamer loses an object when it registers its tracers */
    gst_init(NULL, NULL);
    __lsan_enable();
#else
    gst_init(NULL, NULL);
#endif
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    const int status = test_main_groups(groups, n_groups, argc, argv);
    gst_deinit();
    return status;
}

int harness_main(const Test *tests, int n_tests, int argc, char **argv)
{
    return harness_main_groups(&(TestGroup){tests, n_tests}, 1, argc, argv);
}
