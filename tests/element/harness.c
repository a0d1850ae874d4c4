/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/element/harness.h"

#include <glib/gstdio.h>
#include <string.h>
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

#include "tests/support/reference.h"

Harness harness_new(const char *properties, const char *in_caps, const char *out_caps)
{
    Harness h = {.element = gst_element_factory_make("seamcarve", NULL), .bus = gst_bus_new()};
    g_auto(GStrv) pairs = g_strsplit(properties, " ", 0);

    test_case("%s, from %s to %s", properties, in_caps ? in_caps : "none",
              out_caps ? out_caps : "any");
    CHECK(h.element);
    gst_util_set_object_arg(G_OBJECT(h.element), "mode", "exact");
    gst_util_set_object_arg(G_OBJECT(h.element), "backend", "cpu");
    for (gchar **pair = pairs; *pair && **pair; pair++) {
        g_auto(GStrv) parts = g_strsplit(*pair, "=", 2);
        gst_util_set_object_arg(G_OBJECT(h.element), parts[0], parts[1]);
    }
    gst_element_set_bus(h.element, h.bus);
    h.gst = gst_harness_new_with_element(gst_object_ref_sink(h.element), "sink", "src");
    if (out_caps)
        gst_harness_set_sink_caps_str(h.gst, out_caps);
    if (in_caps)
        gst_harness_set_src_caps_str(h.gst, in_caps);
    return h;
}

void harness_free(Harness h)
{
    gst_harness_teardown(h.gst);
    gst_bus_set_flushing(h.bus, TRUE);
    gst_object_unref(h.element);
    gst_object_unref(h.bus);
}

static GstVideoInfo info_of(GstPad *pad)
{
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(pad);
    GstVideoInfo info;
    CHECK(caps && gst_video_info_from_caps(&info, caps));
    return info;
}

GstVideoInfo harness_output_info(Harness h)
{
    return info_of(h.gst->sinkpad);
}

static Picture numbered_picture(const GstVideoInfo *info, CarveSize size, int number)
{
    const int pixel_size = GST_VIDEO_INFO_COMP_PSTRIDE(info, 0);
    const gboolean alpha_first = GST_VIDEO_INFO_COMP_OFFSET(info, GST_VIDEO_COMP_G) == 2;
    const CarveFormat format = pixel_size == 3 ? CARVE_FORMAT_RGB
                               : alpha_first   ? CARVE_FORMAT_ARGB
                                               : CARVE_FORMAT_RGBA;
    const Picture picture = picture_new(format, size, 0);

    picture_paint(picture, PATTERN_SCENE, &(Random){number});
    return picture;
}

GstBuffer *harness_buffer(Harness h, int number, int padding)
{
    GstVideoInfo info = info_of(h.gst->srcpad);
    const Picture picture = numbered_picture(&info, (CarveSize){info.width, info.height}, number);

    info.offset[0] = padding;
    info.stride[0] += padding;
    GstBuffer *buffer =
        gst_buffer_new_allocate(NULL, padding + (gsize)info.stride[0] * info.height, NULL);
    for (int y = 0; y < info.height; y++)
        gst_buffer_fill(buffer, padding + (gsize)y * info.stride[0], carve_row(picture.plane, y),
                        picture.plane.stride);
    if (padding)
        gst_buffer_add_video_meta_full(buffer, 0, GST_VIDEO_INFO_FORMAT(&info), info.width,
                                       info.height, 1, info.offset, info.stride);
    GST_BUFFER_PTS(buffer) = number * HARNESS_FRAME;
    GST_BUFFER_DURATION(buffer) = HARNESS_FRAME;
    GST_BUFFER_OFFSET(buffer) = number;
    picture_free(picture);
    return buffer;
}

void harness_push(Harness h, int first, int count)
{
    for (int i = first; i < first + count; i++)
        CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, i, 0)), GST_FLOW_OK);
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

    const Picture source = numbered_picture(&info, in, number),
                  expected = reference_carve(source, out);
    Picture got = expected;
    got.plane.data = frame.data[0];
    got.plane.stride = GST_VIDEO_FRAME_PLANE_STRIDE(&frame, 0);
    CHECK_EQUAL(picture_differences(got, expected), 0);
    gst_video_frame_unmap(&frame);
    picture_free(source);
    picture_free(expected);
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

int harness_main(const Test *tests, int n_tests, int argc, char **argv)
{
#ifdef __SANITIZE_ADDRESS__
    __lsan_disable(); /* GStreamer loses an object when it registers its tracers */
    gst_init(NULL, NULL);
    __lsan_enable();
#else
    gst_init(NULL, NULL);
#endif
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    const int status = test_main(tests, n_tests, argc, argv);
    gst_deinit();
    return status;
}
