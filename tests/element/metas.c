/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Overlay and GstAnalytics metas move with the picture, also if that is cropped. */

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#endif
#include <string.h>

#include "tests/element/ramp.h"

/* The ramp's left half is at the top in its true size, and its columns from 120 and upper 60 rows
 * are at the bottom left. */
static Harness with_two_panes(void)
{
    ramp_enter_folder();
    ramp_write_plan(RAMP_PLAN("{\"panes\": ["
                              "{\"to\": [0, 0, 1, 0.5], \"from\": [0, 0, 0.5, 1]},"
                              "{\"to\": [0, 0.7, 0.8, 0.3], \"from\": [0.6, 0, 0.4, 0.6]}]}"));
    const Harness h = harness_new(
        "n-threads=1 mode=reframe width=100 height=200 plan-location=plan.json roi-types=",
        RAMP_CAPS, NULL);
    ramp_leave_folder();
    return h;
}

static void check_box(CarveBox got, CarveBox expected)
{
    CHECK_EQUAL(got.x, expected.x);
    CHECK_EQUAL(got.y, expected.y);
    CHECK_EQUAL(got.width, expected.width);
    CHECK_EQUAL(got.height, expected.height);
}

/* Adds an overlay with `scale` pixels for each of the frame's. Like the ramp's, their first two
 * bytes are the x and y over which they are drawn. */
static void add_overlay(GstBuffer *buffer, CarveBox box, int scale)
{
    const int width = box.width * scale, height = box.height * scale;
    guint8(*bytes)[4] = g_malloc0_n((gsize)width * height, sizeof *bytes);
    g_autoptr(GstBuffer) pixels = gst_buffer_new_wrapped(bytes, sizeof *bytes * width * height);

    for (int i = 0; i < width * height; i++)
        memcpy(bytes[i], (guint8[]){box.x + i % width / scale, box.y + i / width / scale, 0, 255},
               4);
    gst_buffer_add_video_meta(pixels, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, width, height);

    g_autoptr(GstVideoOverlayRectangle) rectangle =
        gst_video_overlay_rectangle_new_raw(pixels, box.x, box.y, box.width, box.height, 0);
    gst_video_overlay_rectangle_set_global_alpha(rectangle, 0.5f);
    g_autoptr(GstVideoOverlayComposition) overlay = gst_video_overlay_composition_new(rectangle);
    gst_buffer_add_video_overlay_composition_meta(buffer, overlay);
}

/* Returns the buffer's only overlay and its place, or NULL if it has none. */
static GstVideoOverlayRectangle *overlay_of(GstBuffer *buffer, CarveBox *box)
{
    const GstVideoOverlayCompositionMeta *meta =
        gst_buffer_get_video_overlay_composition_meta(buffer);

    *box = (CarveBox){0};
    if (!meta)
        return NULL;
    CHECK_EQUAL(gst_buffer_get_n_meta(buffer, meta->meta.info->api), 1);
    CHECK_EQUAL(gst_video_overlay_composition_n_rectangles(meta->overlay), 1);

    GstVideoOverlayRectangle *rectangle =
        gst_video_overlay_composition_get_rectangle(meta->overlay, 0);
    gst_video_overlay_rectangle_get_render_rectangle(rectangle, &box->x, &box->y,
                                                     (guint *)&box->width, (guint *)&box->height);
    return rectangle;
}

static CarveBox region_of(GstBuffer *buffer)
{
    const GstVideoRegionOfInterestMeta *roi = gst_buffer_get_video_region_of_interest_meta(buffer);
    return roi ? (CarveBox){(int)roi->x, (int)roi->y, (int)roi->w, (int)roi->h} : (CarveBox){0};
}

static void an_overlay_stays_over_the_pixels_that_it_covered(void)
{
    const Harness h = with_two_panes();
    int n_hidden = 0;

    for (int i = 0; i < 200; i++) {
        const CarveBox box = {test_between(-20, 199), test_between(-20, 99), test_between(1, 50),
                              test_between(1, 50)};
        const int scale = test_between(1, 2);
        GstBuffer *input = ramp_buffer(i * HARNESS_FRAME);
        CarveBox to;

        test_case("%dx%d at %d, %d, scale %d", box.width, box.height, box.x, box.y, scale);
        add_overlay(input, box, scale);
        gst_buffer_add_video_region_of_interest_meta(input, "car", box.x, box.y, box.width,
                                                     box.height);
        g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, input);
        GstVideoOverlayRectangle *moved = overlay_of(output, &to);
        check_box(to, region_of(output));
        n_hidden += !moved;
        if (!moved)
            continue;

        GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw(
            moved, GST_VIDEO_OVERLAY_FORMAT_FLAG_GLOBAL_ALPHA);
        const GstVideoMeta *meta = gst_buffer_get_video_meta(pixels);
        const int x = test_between(0, to.width - 1), y = test_between(0, to.height - 1);
        guint8 below[4], above[4];

        CHECK_EQUAL(meta->width, to.width * scale);
        CHECK_EQUAL(meta->height, to.height * scale);
        ramp_pixel(h, output, to.x + x, to.y + y, below);
        gst_buffer_extract(pixels, (gsize)scale * (y * meta->stride[0] + 4 * x), above, 4);
        CHECK(above[0] == below[0] && above[1] == below[1] && above[3] == 255);
        CHECK(gst_video_overlay_rectangle_get_global_alpha(moved) == 0.5f);
    }
    CHECK_WITHIN(n_hidden, 1, 100);
    harness_free(h);
}

static double mouse_x_upstream(Harness h, double x)
{
    gst_harness_push_upstream_event(
        h.gst, gst_event_new_navigation(gst_structure_new(
                   "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
                   "pointer_x", G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, 1.0, NULL)));
    x = -1;
    for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(h.gst));
         gst_event_unref(event))
        if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
            CHECK(gst_structure_get_double(gst_event_get_structure(event), "pointer_x", &x));
    return x;
}

static void boxes_are_in_the_stored_frame_and_overlays_in_that_of_the_caps(void)
{
    for (int caps_are_cropped = 0; caps_are_cropped < 2; caps_are_cropped++) {
        const Harness h = harness_new(
            "width=50 height=60 strength=0 roi-types=",
            caps_are_cropped ? "video/x-raw,format=RGBA,width=100,height=60,framerate=25/1"
                             : RAMP_CAPS,
            NULL);
        const CarveBox stored = {100, 40, 20, 10}, cropped = {20, 10, 20, 10},
                       expected = {10, 10, 10, 10};
        GstBuffer *input = ramp_buffer(0);
        GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(input);
        CarveBox overlay;

        crop->x = 80;
        crop->y = 30;
        crop->width = 100;
        crop->height = 60;
        gst_buffer_add_video_meta(input, 0, GST_VIDEO_FORMAT_RGBA, RAMP_WIDTH, RAMP_HEIGHT);
        gst_buffer_add_video_region_of_interest_meta(input, "car", stored.x, stored.y, stored.width,
                                                     stored.height);
        add_overlay(input, caps_are_cropped ? cropped : stored, 1);

        g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, input);
        overlay_of(output, &overlay);
        check_box(overlay, expected);
        check_box(region_of(output), expected);
        CHECK_WITHIN(mouse_x_upstream(h, 10) - (caps_are_cropped ? 20 : 100), -0.1, 0.1);
        harness_free(h);
    }
}

#ifdef HAVE_GST_ANALYTICS
/* Adds a detection, with a classification and a track that have the same number. */
static void add_object(GstAnalyticsRelationMeta *meta, CarveBox box, int number)
{
    GstAnalyticsMtd detection, label, track;

    CHECK(gst_analytics_relation_meta_add_one_cls_mtd(meta, (float)number,
                                                      g_quark_from_string("red"), &label));
    CHECK(gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string("car"), box.x, box.y,
                                                 box.width, box.height, 0.25f, &detection));
    CHECK(gst_analytics_relation_meta_add_tracking_mtd(meta, number, 5, &track));
    CHECK(gst_analytics_tracking_mtd_update_last_seen(&track, 9));
    CHECK(number % 2 == 0 || gst_analytics_tracking_mtd_set_lost(&track));
    CHECK(gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_CONTAIN,
                                                   detection.id, label.id));
    CHECK(gst_analytics_relation_meta_set_relation(meta, GST_ANALYTICS_REL_TYPE_RELATE_TO,
                                                   detection.id, track.id));
}

/* Checks a detection of add_object() against the region meta with its number. */
static void check_object(GstBuffer *buffer, GstAnalyticsODMtd *detection)
{
    GstAnalyticsMtd label, track;
    GstClockTime first_seen, last_seen;
    gboolean is_lost;
    gfloat confidence;
    guint64 number;
    CarveBox box;

    CHECK(gst_analytics_relation_meta_get_direct_related(
        detection->meta, detection->id, GST_ANALYTICS_REL_TYPE_CONTAIN,
        gst_analytics_cls_mtd_get_mtd_type(), NULL, &label));
    CHECK(gst_analytics_relation_meta_get_direct_related(
        detection->meta, detection->id, GST_ANALYTICS_REL_TYPE_RELATE_TO,
        gst_analytics_tracking_mtd_get_mtd_type(), NULL, &track));
    CHECK(gst_analytics_tracking_mtd_get_info(&track, &number, &first_seen, &last_seen, &is_lost));
    CHECK(first_seen == 5 && last_seen == 9 && !is_lost == (number % 2 == 0));
    CHECK(gst_analytics_cls_mtd_get_level(&label, 0) == (float)number);
    CHECK(gst_analytics_cls_mtd_get_quark(&label, 0) == g_quark_from_string("red"));

    const GstVideoRegionOfInterestMeta *roi =
        gst_buffer_get_video_region_of_interest_meta_id(buffer, (gint)number);
    CHECK(gst_analytics_od_mtd_get_location(detection, &box.x, &box.y, &box.width, &box.height,
                                            &confidence));
    CHECK(roi && confidence == 0.25f);
    CHECK(gst_analytics_od_mtd_get_obj_type(detection) == roi->roi_type);
    check_box(box, (CarveBox){(int)roi->x, (int)roi->y, (int)roi->w, (int)roi->h});
}

static void detections_move_as_regions_do_and_keep_what_describes_them(void)
{
    const Harness h = with_two_panes();
    int n_hidden = 0;

    for (int i = 0; i < 100; i++) {
        const int n_objects = test_between(0, 12);
        GstBuffer *input = ramp_buffer(i * HARNESS_FRAME);
        GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(input);
        GstAnalyticsMtd entry;
        gpointer state = NULL;
        guint n_detections = 0;

        test_case("frame %d", i);
        CHECK(gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("street"),
                                                          &entry));
        for (int number = 0; number < n_objects; number++) {
            const CarveBox box = {test_between(-20, 199), test_between(-20, 99),
                                  test_between(1, 50), test_between(1, 50)};

            add_object(meta, box, number);
            gst_buffer_add_video_region_of_interest_meta(input, "car", box.x, box.y, box.width,
                                                         box.height)
                ->id = number;
        }

        g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, input);
        const guint n_shown =
            gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);
        CHECK_EQUAL(gst_buffer_get_n_meta(output, GST_ANALYTICS_RELATION_META_API_TYPE), 1);
        meta = gst_buffer_get_analytics_relation_meta(output);
        CHECK_EQUAL(gst_analytics_relation_get_length(meta), 1 + 3 * n_shown);
        for (; gst_analytics_relation_meta_iterate(meta, &state,
                                                   gst_analytics_od_mtd_get_mtd_type(), &entry);
             n_detections++)
            check_object(output, &entry);
        CHECK_EQUAL(n_detections, n_shown);
        n_hidden += n_objects - (int)n_shown;
    }
    CHECK(n_hidden > 0);
    harness_free(h);
}
#endif

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(an_overlay_stays_over_the_pixels_that_it_covered),
        TEST(boxes_are_in_the_stored_frame_and_overlays_in_that_of_the_caps),
#ifdef HAVE_GST_ANALYTICS
        TEST(detections_move_as_regions_do_and_keep_what_describes_them),
#endif
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
