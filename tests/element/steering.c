/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Mask files, regions and the mouse, through the element. */

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/element/harness.h"

#define CAPS "video/x-raw,width=160,height=90,framerate=25/1"
#define STEADY "n-threads=1 width=60 "
#define EXACT "mode=exact width=60 "

/* It lies where the carver would squeeze most. */
static const GstVideoRectangle box = {112, 20, 40, 40};

static GstFlowReturn push_with_box(Harness h, int number, const char *type)
{
    GstBuffer *buffer = harness_buffer(h, 3, 0);
    GstVideoRegionOfInterestMeta *roi =
        gst_buffer_add_video_region_of_interest_meta(buffer, type, box.x, box.y, box.w, box.h);

    roi->id = 7;
    gst_video_region_of_interest_meta_add_param(roi, gst_structure_new_empty("detection"));
    GST_BUFFER_PTS(buffer) = number * HARNESS_FRAME;
    return gst_harness_push(h.gst, buffer);
}

static GstVideoRectangle pull_box(Harness h)
{
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(h.gst);
    CHECK(buffer && gst_buffer_get_n_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) == 1);

    GstVideoRegionOfInterestMeta *roi = gst_buffer_get_video_region_of_interest_meta_id(buffer, 7);
    CHECK(roi && gst_video_region_of_interest_meta_get_param(roi, "detection"));
    return (GstVideoRectangle){(gint)roi->x, (gint)roi->y, (gint)roi->w, (gint)roi->h};
}

static bool box_is_kept(Harness h, int number, const char *type)
{
    CHECK_EQUAL(push_with_box(h, number, type), GST_FLOW_OK);
    return abs(pull_box(h).w - box.w) <= 1;
}

static void upstream_regions_of_the_chosen_types_are_protected_and_moved(void)
{
    static const struct {
        const char *properties;
        bool kept;
    } cases[] = {{STEADY, true},
                 {STEADY "roi-types=car,face", true},
                 {STEADY "roi-types=car", false},
                 {STEADY "roi-types=", false},
                 {EXACT, true},
                 {EXACT "roi-types=", false}};

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_new(cases[i].properties, CAPS, NULL);
        CHECK_EQUAL(box_is_kept(h, 0, "face"), cases[i].kept);
        harness_free(h);
    }
}

static void regions_change_while_playing(void)
{
    const Harness h = harness_new(STEADY "roi-types=", CAPS, NULL);
    int number = 0;

    CHECK(!box_is_kept(h, number++, ""));
    gst_util_set_object_arg(G_OBJECT(h.element), "regions", "<<112,20,40,40>,<500,500,9,9>>");
    while (!box_is_kept(h, number++, ""))
        CHECK(number < 50);
    gst_util_set_object_arg(G_OBJECT(h.element), "regions", "<>");
    while (box_is_kept(h, number++, ""))
        CHECK(number < 100);

    gst_util_set_object_arg(G_OBJECT(h.element), "regions", "<<1,2,3>>");
    CHECK_EQUAL(push_with_box(h, number, ""), GST_FLOW_ERROR);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "x, y, width, height"), 1);
    harness_free(h);
}

static void too_much_protection_warns_once(void)
{
    const Harness h = harness_new(STEADY "regions=<10,10,120,50>", CAPS, NULL);

    harness_push(h, 0, 3);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, "does not fit 60x90"), 1);
    harness_free(h);
}

static void the_mouse_is_mapped_back(void)
{
    const Harness h = harness_new(STEADY, CAPS, NULL);
    gdouble x = 0, y = 0;

    CHECK_EQUAL(push_with_box(h, 0, "face"), GST_FLOW_OK);
    const GstVideoRectangle moved = pull_box(h);
    gst_harness_push_upstream_event(
        h.gst, gst_event_new_navigation(gst_structure_new("application/x-gst-navigation", "event",
                                                          G_TYPE_STRING, "mouse-move", "pointer_x",
                                                          G_TYPE_DOUBLE, moved.x + 10.0,
                                                          "pointer_y", G_TYPE_DOUBLE, 30.0, NULL)));
    for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(h.gst));
         gst_event_unref(event))
        if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
            CHECK(gst_structure_get(gst_event_get_structure(event), "pointer_x", G_TYPE_DOUBLE, &x,
                                    "pointer_y", G_TYPE_DOUBLE, &y, NULL));
    CHECK_WITHIN(x, box.x + 9, box.x + 11);
    CHECK_WITHIN(y, 29.9, 30.1);
    harness_free(h);
}

static gchar *write_file(gconstpointer bytes, gsize size)
{
    gchar *path = NULL;

    CHECK(g_close(g_file_open_tmp("a \"mask\" ! 100%d é XXXXXX", &path, NULL), NULL));
    CHECK(g_file_set_contents(path, bytes, (gssize)size, NULL));
    return path;
}

/* The box, at half the frame's size. */
static gchar *write_mask(const char *encoder, const guint8 inside[4], const guint8 outside[4],
                         gsize share)
{
    GstHarness *harness = gst_harness_new_parse(encoder);
    guint8 pixels[45][80][4];
    GstMapInfo map;

    for (int y = 0; y < 45; y++)
        for (int x = 0; x < 80; x++)
            memcpy(pixels[y][x],
                   2 * x >= box.x && 2 * x < box.x + box.w && 2 * y >= box.y &&
                           2 * y < box.y + box.h
                       ? inside
                       : outside,
                   4);
    gst_harness_set_src_caps_str(harness,
                                 "video/x-raw,format=RGBA,width=80,height=45,framerate=1/1");
    g_autoptr(GstBuffer) file =
        gst_harness_push_and_pull(harness, gst_buffer_new_memdup(pixels, sizeof pixels));
    CHECK(file && gst_buffer_map(file, &map, GST_MAP_READ));
    gchar *path = write_file(map.data, map.size / share);
    gst_buffer_unmap(file, &map);
    gst_harness_teardown(harness);
    return path;
}

static const guint8 white[] = {255, 255, 255, 255}, black[] = {0, 0, 0, 255},
                    green[] = {0, 200, 0, 255}, clear[] = {255, 255, 255, 0},
                    label[] = {1, 1, 1, 255};

static void masks_work_as_people_save_them(void)
{
    static const struct {
        const char *encoder;
        const guint8 *inside, *outside;
    } cases[] = {
        {"pngenc", white, black},
        {"pngenc", black, clear},
        {"pngenc", label, black},
        {"videoconvert ! video/x-raw,format=RGB ! pngenc", green, black},
        {"videoconvert ! video/x-raw,format=GRAY16_BE ! pngenc", white, black},
        {"videoconvert ! video/x-raw,format=I420 ! jpegenc quality=40", white, black},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *path = write_mask(cases[i].encoder, cases[i].inside, cases[i].outside, 1);
        const Harness h = harness_new(i % 2 ? EXACT "roi-types=" : STEADY "roi-types=", CAPS, NULL);

        CHECK(!box_is_kept(h, 0, ""));
        g_object_set(h.element, "protect-mask-location", path, NULL);
        CHECK(box_is_kept(h, 1, ""));
        harness_free(h);
        g_unlink(path);
    }
}

static void a_remove_mask_ends_passthrough(void)
{
    g_autofree gchar *path = write_mask("pngenc", white, black, 1);

    for (int exact = 0; exact < 2; exact++) {
        const Harness h = harness_new(exact ? "mode=exact roi-types=" : "roi-types=", CAPS, NULL);

        CHECK(box_is_kept(h, 0, ""));
        g_object_set(h.element, "remove-mask-location", path, NULL);
        CHECK_EQUAL(push_with_box(h, 1, ""), GST_FLOW_OK);
        g_autoptr(GstBuffer) buffer = gst_harness_try_pull(h.gst);
        const GstVideoRegionOfInterestMeta *roi =
            gst_buffer_get_video_region_of_interest_meta_id(buffer, 7);
        CHECK((!roi || roi->w < 30) && harness_output_info(h).width == 160);
        harness_free(h);
    }
    g_unlink(path);
}

static void a_bad_mask_is_named(void)
{
    struct {
        gchar *path;
        const char *words;
    } cases[] = {
        {g_strdup("no such mask.png"), "\"no such mask.png\": No such file"},
        {g_strdup("."), "not a file"},
        {write_file("GIF89a", 6), "neither PNG nor JPEG"},
        {write_mask("pngenc", white, black, 2), "truncated"},
        {write_file("\xff\xd8\xff\xe0", 4), "truncated"},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_new(STEADY, CAPS, NULL);
        g_object_set(h.element, "protect-mask-location", cases[i].path, NULL);
        CHECK_EQUAL(push_with_box(h, 0, ""), GST_FLOW_ERROR);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, cases[i].words), 1);
        harness_free(h);
        g_unlink(cases[i].path);
        g_free(cases[i].path);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(upstream_regions_of_the_chosen_types_are_protected_and_moved),
        TEST(regions_change_while_playing),
        TEST(too_much_protection_warns_once),
        TEST(the_mouse_is_mapped_back),
        TEST(masks_work_as_people_save_them),
        TEST(a_remove_mask_ends_passthrough),
        TEST(a_bad_mask_is_named),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
