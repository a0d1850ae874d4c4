/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Crop metas: only the picture that they mark is carved. */

#include <string.h>

#include "tests/element/ramp.h"

static gchar *caps_for(const char *format, int width, int height)
{
    return g_strdup_printf("video/x-raw,format=%s,width=%d,height=%d,framerate=25/1", format, width,
                           height);
}

static GstBuffer *with_crop(GstBuffer *buffer, CarveBox box)
{
    GstVideoCropMeta *meta = gst_buffer_add_video_crop_meta(buffer);

    meta->x = box.x;
    meta->y = box.y;
    meta->width = box.width;
    meta->height = box.height;
    return buffer;
}

static GstBuffer *noise_buffer(const GstVideoInfo *info)
{
    guint8 *bytes = g_malloc(info->size);

    for (gsize i = 0; i < info->size; i++)
        bytes[i] = (guint8)random_bits(&test_random);

    GstBuffer *buffer = gst_buffer_new_wrapped(bytes, info->size);
    gst_buffer_add_video_meta(buffer, 0, GST_VIDEO_INFO_FORMAT(info), info->width, info->height);
    return buffer;
}

static gsize sample_size(const GstVideoFrame *frame, guint component)
{
    return GST_VIDEO_FRAME_COMP_DEPTH(frame, component) > 8 ? 2 : 1;
}

static guint8 *sample_at(const GstVideoFrame *frame, guint component, int x, int y)
{
    /* GStreamer 1.22 gives the offset of P010's Cr in samples, and not in bytes. */
    const gsize offset = GST_ROUND_UP_N(GST_VIDEO_FRAME_COMP_POFFSET(frame, component),
                                        sample_size(frame, component));

    return (guint8 *)frame->data[GST_VIDEO_FRAME_COMP_PLANE(frame, component)] + offset +
           (gssize)y * GST_VIDEO_FRAME_COMP_STRIDE(frame, component) +
           (gssize)x * GST_VIDEO_FRAME_COMP_PSTRIDE(frame, component);
}

/* Copies a part of a frame into a buffer of its own, sample by sample. */
static GstBuffer *cut_out(GstBuffer *buffer, GstVideoInfo *stored, CarveBox box)
{
    const GstVideoFormatInfo *format = stored->finfo;
    GstVideoFrame from, to;
    GstVideoInfo info;

    CHECK(gst_video_info_set_format(&info, format->format, box.width, box.height));
    GstBuffer *part = noise_buffer(&info);
    CHECK(gst_video_frame_map(&from, stored, buffer, GST_MAP_READ));
    CHECK(gst_video_frame_map(&to, &info, part, GST_MAP_WRITE));
    for (guint c = 0; c < format->n_components; c++)
        for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&to, c); y++)
            for (int x = 0; x < GST_VIDEO_FRAME_COMP_WIDTH(&to, c); x++)
                memcpy(sample_at(&to, c, x, y),
                       sample_at(&from, c, x + (box.x >> format->w_sub[c]),
                                 y + (box.y >> format->h_sub[c])),
                       sample_size(&to, c));
    gst_video_frame_unmap(&from);
    gst_video_frame_unmap(&to);
    return part;
}

static void check_same_picture(GstBuffer *got, GstBuffer *expected, GstVideoInfo info)
{
    GstVideoFrame a, b;

    CHECK(got && expected && !gst_buffer_get_video_crop_meta(got));
    CHECK(gst_video_frame_map(&a, &info, got, GST_MAP_READ));
    CHECK(gst_video_frame_map(&b, &info, expected, GST_MAP_READ));
    for (guint c = 0; c < GST_VIDEO_INFO_N_COMPONENTS(&info); c++)
        for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT(&a, c); y++)
            for (int x = 0; x < GST_VIDEO_FRAME_COMP_WIDTH(&a, c); x++)
                CHECK(!memcmp(sample_at(&a, c, x, y), sample_at(&b, c, x, y), sample_size(&a, c)));
    gst_video_frame_unmap(&a);
    gst_video_frame_unmap(&b);
}

static void check_crops(const char *format, const char *mode, bool caps_are_cropped)
{
    const int n_frames = 3, width = test_between(20, 60), height = test_between(10, 40);
    CarveBox box = {.width = test_between(12, width), .height = test_between(2, height)};
    g_autofree gchar *properties =
        g_strdup_printf("mode=%s width=10 height=%d " HARNESS_HOLDING, mode, test_between(2, 20));
    g_autofree gchar *part_caps = caps_for(format, box.width, box.height),
                     *whole_caps = caps_for(format, width, height);
    const Harness plain = harness_new(properties, part_caps, NULL),
                  cropping =
                      harness_new(properties, caps_are_cropped ? part_caps : whole_caps, NULL);
    GstVideoInfo stored;

    test_case("%s, %s: %dx%d of %dx%d, cropped caps: %d", properties, format, box.width, box.height,
              width, height, caps_are_cropped);
    CHECK(gst_video_info_set_format(&stored, gst_video_format_from_string(format), width, height));
    for (int i = 0; i < n_frames; i++) {
        GstBuffer *buffer = noise_buffer(&stored);

        box.x = test_between(0, width - box.width);
        box.y = test_between(0, height - box.height);
        with_crop(buffer, box);
        if (GST_VIDEO_INFO_N_PLANES(&stored) == 1 && stored.finfo->w_sub[1])
            box.x &= ~1;
        CHECK_EQUAL(gst_harness_push(plain.gst, cut_out(buffer, &stored, box)), GST_FLOW_OK);
        CHECK_EQUAL(gst_harness_push(cropping.gst, buffer), GST_FLOW_OK);
    }
    gst_harness_push_event(plain.gst, gst_event_new_eos());
    gst_harness_push_event(cropping.gst, gst_event_new_eos());
    for (int i = 0; i < n_frames; i++) {
        g_autoptr(GstBuffer) got = gst_harness_try_pull(cropping.gst),
                             expected = gst_harness_try_pull(plain.gst);
        check_same_picture(got, expected, harness_output_info(plain));
    }
    harness_free(plain);
    harness_free(cropping);
}

static void a_crop_is_carved_as_a_copy_of_it_is_in_every_format(void)
{
    const Harness h = harness_new("", NULL, NULL);
    g_autoptr(GstCaps) caps = gst_pad_get_pad_template_caps(GST_BASE_TRANSFORM_SINK_PAD(h.element));
    const GValue *formats = gst_structure_get_value(gst_caps_get_structure(caps, 0), "format");
    const int n_formats = (int)gst_value_list_get_size(formats);

    harness_free(h);
    for (int i = 0; i < n_formats * test_amount(6, 100); i++)
        check_crops(g_value_get_string(gst_value_list_get_value(formats, i % n_formats)),
                    test_between(0, 1) ? "steady" : "reframe", i / n_formats % 2);
    for (int i = 0; i < test_amount(6, 100); i++)
        check_crops("RGB", "exact", i % 2);
}

static void the_size_of_the_crop_may_change_while_frames_are_held(void)
{
    static const CarveBox boxes[] = {{0, 0, 60, 100}, {100, 0, 60, 100}, {20, 10, 100, 50}, {0}};
    static const int middles[] = {30, 130, 70, 100};
    const Harness h = harness_new("width=50 strength=0 " HARNESS_HOLDING, RAMP_CAPS, NULL);

    for (int i = 0; i < COUNT(boxes); i++)
        CHECK_EQUAL(gst_harness_push(h.gst, with_crop(ramp_buffer(i * HARNESS_FRAME), boxes[i])),
                    GST_FLOW_OK);
    gst_harness_push_event(h.gst, gst_event_new_eos());
    for (int i = 0; i < COUNT(boxes); i++)
        CHECK_WITHIN(ramp_pull_middle(h) - middles[i], -1, 2);
    harness_free(h);
}

static void a_crop_passes_through_with_its_buffer(void)
{
    const Harness h = harness_new("", RAMP_CAPS, NULL);
    g_autoptr(GstBuffer) input = with_crop(ramp_buffer(0), (CarveBox){10, 10, 50, 50});
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, gst_buffer_ref(input));

    CHECK(output == input);
    harness_free(h);
}

static void a_crop_outside_the_frame_is_an_error(void)
{
    static const CarveBox boxes[] = {{151, 0, 50, 50}, {0, 1, 200, 100}, {-1, 0, 50, 50}};

    for (int i = 0; i < COUNT(boxes); i++) {
        const Harness h = harness_new("width=40", RAMP_CAPS, NULL);

        CHECK_EQUAL(gst_harness_push(h.gst, with_crop(ramp_buffer(0), boxes[i])), GST_FLOW_ERROR);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "reaches outside its frame"), 1);
        harness_free(h);
    }
}

static void a_crop_outside_the_memory_is_an_error(void)
{
    const Harness h =
        harness_new("width=40", "video/x-raw,format=RGBA,width=200,height=50,framerate=25/1", NULL);
    GstBuffer *buffer = with_crop(ramp_buffer(0), (CarveBox){0, 60, 200, 50});

    gst_buffer_add_video_meta(buffer, 0, GST_VIDEO_FORMAT_RGBA, RAMP_WIDTH, 110);
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_ERROR);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "does not hold"), 1);
    harness_free(h);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_crop_is_carved_as_a_copy_of_it_is_in_every_format),
        TEST(the_size_of_the_crop_may_change_while_frames_are_held),
        TEST(a_crop_passes_through_with_its_buffer),
        TEST(a_crop_outside_the_frame_is_an_error),
        TEST(a_crop_outside_the_memory_is_an_error),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
