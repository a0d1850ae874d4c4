/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Mask files, regions and the mouse, through the element. */

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/element/rig.h"

#define CAPS "video/x-raw,format=RGBA,width=160,height=90,framerate=25/1"
#define STEADY "mode=steady n-threads=1 width=60 "

/* It lies where the carver would squeeze most. */
static const GstVideoRectangle box = {112, 20, 40, 40};

static GstFlowReturn push_with_box(Rig rig, int number, const char *type)
{
    GstBuffer *buffer = rig_buffer(rig, 3, 0);
    GstVideoRegionOfInterestMeta *roi =
        gst_buffer_add_video_region_of_interest_meta(buffer, type, box.x, box.y, box.w, box.h);

    roi->id = 7;
    gst_video_region_of_interest_meta_add_param(roi, gst_structure_new_empty("detection"));
    GST_BUFFER_PTS(buffer) = number * RIG_FRAME;
    return gst_harness_push(rig.harness, buffer);
}

static GstVideoRectangle pull_box(Rig rig)
{
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(rig.harness);
    CHECK(buffer && gst_buffer_get_n_meta(buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) == 1);

    GstVideoRegionOfInterestMeta *roi = gst_buffer_get_video_region_of_interest_meta_id(buffer, 7);
    CHECK(roi && gst_video_region_of_interest_meta_get_param(roi, "detection"));
    return (GstVideoRectangle){(gint)roi->x, (gint)roi->y, (gint)roi->w, (gint)roi->h};
}

static bool box_is_kept(Rig rig, int number, const char *type)
{
    CHECK_EQUAL(push_with_box(rig, number, type), GST_FLOW_OK);
    return abs(pull_box(rig).w - box.w) <= 1;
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
                 {"width=60", true},
                 {"width=60 roi-types=", false}};

    for (int i = 0; i < COUNT(cases); i++) {
        const Rig rig = rig_new(cases[i].properties, CAPS, NULL);
        CHECK_EQUAL(box_is_kept(rig, 0, "face"), cases[i].kept);
        rig_free(rig);
    }
}

static void regions_change_while_playing(void)
{
    const Rig rig = rig_new(STEADY "roi-types=", CAPS, NULL);
    int number = 0;

    CHECK(!box_is_kept(rig, number++, ""));
    gst_util_set_object_arg(G_OBJECT(rig.element), "regions", "<<112,20,40,40>,<500,500,9,9>>");
    while (!box_is_kept(rig, number++, ""))
        CHECK(number < 50);
    gst_util_set_object_arg(G_OBJECT(rig.element), "regions", "<>");
    while (box_is_kept(rig, number++, ""))
        CHECK(number < 100);

    gst_util_set_object_arg(G_OBJECT(rig.element), "regions", "<<1,2,3>>");
    CHECK_EQUAL(push_with_box(rig, number, ""), GST_FLOW_ERROR);
    CHECK_EQUAL(rig_messages(rig, GST_MESSAGE_ERROR, "x, y, width, height"), 1);
    rig_free(rig);
}

static void too_much_protection_warns_once(void)
{
    const Rig rig = rig_new(STEADY "regions=<10,10,120,50>", CAPS, NULL);

    rig_push(rig, 0, 3);
    CHECK_EQUAL(rig_messages(rig, GST_MESSAGE_WARNING, "does not fit 60x90"), 1);
    rig_free(rig);
}

static void the_mouse_is_mapped_back(void)
{
    const Rig rig = rig_new(STEADY, CAPS, NULL);
    gdouble x = 0, y = 0;

    CHECK_EQUAL(push_with_box(rig, 0, "face"), GST_FLOW_OK);
    const GstVideoRectangle moved = pull_box(rig);
    gst_harness_push_upstream_event(
        rig.harness,
        gst_event_new_navigation(gst_structure_new(
            "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move", "pointer_x",
            G_TYPE_DOUBLE, moved.x + 10.0, "pointer_y", G_TYPE_DOUBLE, 30.0, NULL)));
    for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(rig.harness));
         gst_event_unref(event))
        if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
            CHECK(gst_structure_get(gst_event_get_structure(event), "pointer_x", G_TYPE_DOUBLE, &x,
                                    "pointer_y", G_TYPE_DOUBLE, &y, NULL));
    CHECK_WITHIN(x, box.x + 9, box.x + 11);
    CHECK_WITHIN(y, 29.9, 30.1);
    rig_free(rig);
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
        const Rig rig = rig_new(i % 2 ? "width=60 roi-types=" : STEADY "roi-types=", CAPS, NULL);

        CHECK(!box_is_kept(rig, 0, ""));
        g_object_set(rig.element, "protect-mask-location", path, NULL);
        CHECK(box_is_kept(rig, 1, ""));
        rig_free(rig);
        g_unlink(path);
    }
}

static void a_remove_mask_ends_passthrough(void)
{
    g_autofree gchar *path = write_mask("pngenc", white, black, 1);
    const Rig rig = rig_new("roi-types=", CAPS, NULL);

    CHECK(box_is_kept(rig, 0, ""));
    g_object_set(rig.element, "remove-mask-location", path, NULL);
    CHECK_EQUAL(push_with_box(rig, 1, ""), GST_FLOW_OK);
    g_autoptr(GstBuffer) buffer = gst_harness_try_pull(rig.harness);
    const GstVideoRegionOfInterestMeta *roi =
        gst_buffer_get_video_region_of_interest_meta_id(buffer, 7);
    CHECK((!roi || roi->w < 30) && rig_output_info(rig).width == 160);
    rig_free(rig);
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
        {write_file("", 0), "neither PNG nor JPEG"},
        {write_mask("pngenc", white, black, 2), "damaged"},
        {write_file("\xff\xd8\xff\xe0", 4), "damaged"},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Rig rig = rig_new(STEADY, CAPS, NULL);
        g_object_set(rig.element, "protect-mask-location", cases[i].path, NULL);
        CHECK_EQUAL(push_with_box(rig, 0, ""), GST_FLOW_ERROR);
        CHECK_EQUAL(rig_messages(rig, GST_MESSAGE_ERROR, cases[i].words), 1);
        rig_free(rig);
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
    return rig_main(tests, COUNT(tests), argc, argv);
}
