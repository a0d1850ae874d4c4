/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the element tells the engine about each frame: its time, its orientation, and the boxes of
 * upstream detectors. The linker sends the element's calls through this file, which notes them. */

#ifdef HAVE_GST_ANALYTICS
#include <gst/analytics/analytics.h>
#include <math.h>
#endif

#include "gst/gstseamcarve.h"
#include "tests/element/harness.h"

#define PLAIN "n-threads=1 width=40 "

typedef struct Sent {
    int orientation, n_regions, n_detections;
    CarveDetection detections[2 * CARVE_MAX_REGIONS];
} Sent;

static Sent sent[16]; /* by frame number */
static Sent next;
static int64_t last_time;

CarveStatus real_send(CarveEngine *engine, const CarveFrame *frame) __asm__("__real_carve_send");
CarveStatus note_send(CarveEngine *engine, const CarveFrame *frame) __asm__("__wrap_carve_send");
CarveStatus real_add(CarveEngine *engine,
                     const CarveDetection *detection) __asm__("__real_carve_add_detection");
CarveStatus note_add(CarveEngine *engine,
                     const CarveDetection *detection) __asm__("__wrap_carve_add_detection");

CarveStatus note_send(CarveEngine *engine, const CarveFrame *frame)
{
    if (frame) {
        next.orientation = (int)carve_get_option(engine, CARVE_OPTION_ORIENTATION);
        next.n_regions = frame->n_regions;
        CHECK(frame->time / HARNESS_FRAME < COUNT(sent));
        sent[frame->time / HARNESS_FRAME] = next;
        next = (Sent){0};
        last_time = frame->time;
    }
    return real_send(engine, frame);
}

CarveStatus note_add(CarveEngine *engine, const CarveDetection *detection)
{
    CHECK(next.n_detections < COUNT(next.detections));
    next.detections[next.n_detections++] = *detection;
    return real_add(engine, detection);
}

static Harness start(const char *properties)
{
    CHECK(GST_ELEMENT_REGISTER(seamcarve, NULL));
    return harness_new(properties, HARNESS_CAPS, NULL);
}

static void a_frames_time_is_its_stream_time_where_it_has_one(void)
{
    /* The segment runs from 100 to 200, and all times are in milliseconds. */
    static const struct {
        GstFormat format;
        int rate, applied_rate, segment_time, timestamp, expected;
    } cases[] = {
        {GST_FORMAT_TIME, 1, 1, 300, 140, 340},  {GST_FORMAT_TIME, 1, 1, 300, 60, 260},
        {GST_FORMAT_TIME, 1, 1, 300, 240, 440},  {GST_FORMAT_TIME, 1, 1, 0, 60, 0},
        {GST_FORMAT_TIME, -1, 1, 300, 140, 340}, {GST_FORMAT_TIME, 1, 2, 300, 140, 380},
        {GST_FORMAT_TIME, 1, -1, 300, 140, 360}, {GST_FORMAT_TIME, 1, 1, -1, 140, 140},
        {GST_FORMAT_BYTES, 1, 1, 300, 140, 140}, {GST_FORMAT_TIME, 1, 1, 300, -1, -1},
    };
    const Harness h = start(PLAIN);

    for (int i = 0; i < COUNT(cases); i++) {
        const GstSegment segment = {.format = cases[i].format,
                                    .rate = cases[i].rate,
                                    .applied_rate = cases[i].applied_rate,
                                    .start = 100 * GST_MSECOND,
                                    .stop = 200 * GST_MSECOND,
                                    .time = MAX(cases[i].segment_time * GST_MSECOND, -1)};
        GstBuffer *buffer = harness_buffer(h, 0, 0);

        test_case("case %d", i);
        GST_BUFFER_PTS(buffer) = MAX(cases[i].timestamp * GST_MSECOND, -1);
        CHECK(gst_harness_push_event(h.gst, gst_event_new_segment(&segment)));
        CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
        CHECK_EQUAL(last_time, MAX(cases[i].expected * GST_MSECOND, CARVE_NO_TIME));
        CHECK_EQUAL(harness_waiting(h), i + 1);
    }
    harness_free(h);
}

/* With NULL, the list has another tag only. */
static void push_tag(Harness h, GstTagScope scope, const char *orientation)
{
    GstTagList *tags = orientation ? gst_tag_list_new(GST_TAG_IMAGE_ORIENTATION, orientation, NULL)
                                   : gst_tag_list_new(GST_TAG_TITLE, "Lunch", NULL);

    gst_tag_list_set_scope(tags, scope);
    CHECK(gst_harness_push_event(h.gst, gst_event_new_tag(tags)));
}

static int orientation_of_next(Harness h, int number)
{
    sent[number].orientation = 0;
    harness_push(h, number, 1);
    return sent[number].orientation;
}

/* EXIF defines each number by the side of the upright picture at which the stored top row lies, and
 * then that of the stored left column. These are the stored pixels that it puts at the left and the
 * right end of the upright top row, in a 4x4 picture whose pixels are numbered row by row. */
static const guint8 exif_corners[][2] = {
    [1] = {0, 3},   /* top, left */
    [2] = {3, 0},   /* top, right */
    [3] = {15, 12}, /* bottom, right */
    [4] = {12, 15}, /* bottom, left */
    [5] = {0, 12},  /* left, top */
    [6] = {12, 0},  /* right, top */
    [7] = {15, 3},  /* right, bottom */
    [8] = {3, 15},  /* left, bottom */
};

static void each_tag_means_what_it_does_to_videoflip(void)
{
    static const char *const names[] = {"rotate-0",        "rotate-90",      "rotate-180",
                                        "rotate-270",      "flip-rotate-0",  "flip-rotate-90",
                                        "flip-rotate-180", "flip-rotate-270"};
    static const guint8 stored[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const Harness h = start(PLAIN);

    for (int i = 0; i < COUNT(names); i++) {
        const Harness flip = {gst_harness_new_parse("videoflip video-direction=auto")};
        guint8 top[4];

        test_case("%s", names[i]);
        gst_harness_set_src_caps_str(flip.gst,
                                     "video/x-raw,format=GRAY8,width=4,height=4,framerate=25/1");
        push_tag(flip, GST_TAG_SCOPE_STREAM, names[i]);
        g_autoptr(GstBuffer) upright =
            gst_harness_push_and_pull(flip.gst, gst_buffer_new_memdup(stored, sizeof stored));
        CHECK(upright && gst_buffer_extract(upright, 0, top, sizeof top) == sizeof top);
        gst_harness_teardown(flip.gst);

        push_tag(h, GST_TAG_SCOPE_STREAM, names[i]);
        const int number = orientation_of_next(h, i);
        CHECK_WITHIN(number, 1, 8);
        CHECK_EQUAL(top[0], exif_corners[number][0]);
        CHECK_EQUAL(top[3], exif_corners[number][1]);
    }
    harness_free(h);
}

static void a_streams_tag_overrules_the_global_one(void)
{
    static const struct {
        GstTagScope scope;
        int expected;
        const char *tag;
    } steps[] = {
        {GST_TAG_SCOPE_GLOBAL, 6, "rotate-90"},  {GST_TAG_SCOPE_STREAM, 1, "rotate-0"},
        {GST_TAG_SCOPE_GLOBAL, 1, "rotate-180"}, {GST_TAG_SCOPE_STREAM, 3, NULL},
        {GST_TAG_SCOPE_STREAM, 3, "sideways"},   {GST_TAG_SCOPE_STREAM, 8, "rotate-270"},
        {GST_TAG_SCOPE_GLOBAL, 8, NULL},         {GST_TAG_SCOPE_STREAM, 1, NULL},
    };
    const Harness h = start(PLAIN);

    for (int i = 0; i < COUNT(steps); i++) {
        test_case("step %d", i);
        push_tag(h, steps[i].scope, steps[i].tag);
        CHECK_EQUAL(orientation_of_next(h, i), steps[i].expected);
    }
    harness_free(h);
}

static void push_segment(Harness h)
{
    GstSegment segment;

    gst_segment_init(&segment, GST_FORMAT_TIME);
    CHECK(gst_harness_push_event(h.gst, gst_event_new_segment(&segment)));
}

static void the_orientation_outlasts_a_seek_but_not_the_stream(void)
{
    const Harness h = start(PLAIN "lookahead=80000000");

    CHECK(gst_harness_push_event(h.gst, gst_event_new_stream_start("first")));
    CHECK_EQUAL(orientation_of_next(h, 0), 1);
    /* The tag is still behind a held frame when the flush comes. */
    push_tag(h, GST_TAG_SCOPE_GLOBAL, "rotate-90");
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_start()));
    CHECK(gst_harness_push_event(h.gst, gst_event_new_flush_stop(TRUE)));
    push_segment(h);
    CHECK_EQUAL(orientation_of_next(h, 1), 6);

    CHECK(gst_harness_push_event(h.gst, gst_event_new_stream_start("first")));
    CHECK_EQUAL(orientation_of_next(h, 2), 6);
    push_tag(h, GST_TAG_SCOPE_STREAM, "rotate-180");
    CHECK(gst_harness_push_event(h.gst, gst_event_new_stream_start("second")));
    CHECK_EQUAL(orientation_of_next(h, 3), 1);
    harness_free(h);
}

static void held_frames_keep_their_orientation_when_they_are_sent_again(void)
{
    const Harness h = start("n-threads=1 lookahead=200000000");

    gst_harness_set_sink_caps_str(h.gst, "video/x-raw,width=40");
    push_tag(h, GST_TAG_SCOPE_STREAM, "rotate-180");
    harness_push(h, 0, 2);
    push_tag(h, GST_TAG_SCOPE_STREAM, "rotate-90");
    harness_push(h, 2, 1);
    push_tag(h, GST_TAG_SCOPE_STREAM, "rotate-270");
    CHECK_EQUAL(harness_waiting(h), 0);

    /* Downstream refuses the old size, so the three are carved anew. */
    for (int i = 0; i < 3; i++)
        sent[i].orientation = 0;
    gst_harness_set_sink_caps_str(h.gst, "video/x-raw,width=32");
    harness_push(h, 3, 9);
    for (int i = 0; i < 12; i++) {
        test_case("frame %d", i);
        CHECK_EQUAL(sent[i].orientation, i < 2 ? 3 : i < 3 ? 6 : 8);
    }
    harness_free(h);
}

static const CarveBox box = {-2, 5, 10, 12};

static void check_detection(int index, CarveClass kind, double score)
{
    const CarveDetection *got = &sent[0].detections[index];

    test_case("detection %d", index);
    CHECK_EQUAL(got->kind, kind);
    CHECK_WITHIN(got->score, score - 1e-6, score + 1e-6);
    CHECK(got->box.x == box.x && got->box.y == box.y);
    CHECK(got->box.width == box.width && got->box.height == box.height);
}

static void add_roi(GstBuffer *buffer, const char *type, const char *param)
{
    GstVideoRegionOfInterestMeta *roi = gst_buffer_add_video_region_of_interest_meta(
        buffer, type, box.x, box.y, box.width, box.height);

    if (param)
        gst_video_region_of_interest_meta_add_param(roi, gst_structure_new_from_string(param));
}

static void region_metas_keep_their_class_and_score(void)
{
    static const struct {
        const char *type, *param;
        CarveClass kind;
        double score;
    } cases[] = {
        {"face", NULL, CARVE_CLASS_FACE, 1},
        {"face", "detection,confidence=0.75", CARVE_CLASS_FACE, 0.75},
        {"text", "detection,confidence=(float)0.25", CARVE_CLASS_TEXT, 0.25},
        {"caption", "detection", CARVE_CLASS_TEXT, 1},
        {"car", "colour,confidence=0.1", CARVE_CLASS_OBJECT, 1},
        {NULL, "detection,confidence=0", CARVE_CLASS_OBJECT, 0},
        {"car", "detection,confidence=87", CARVE_CLASS_OBJECT, 1},
        {"car", "detection,confidence=-1.0", CARVE_CLASS_OBJECT, 1},
        {"car", "detection,confidence=(double)nan", CARVE_CLASS_OBJECT, 1},
        {"car", "detection,confidence=high", CARVE_CLASS_OBJECT, 1},
    };
    const Harness h = start(PLAIN "regions=<1,2,3,4>");
    GstBuffer *buffer = harness_buffer(h, 0, 0);

    for (int i = 0; i < COUNT(cases); i++)
        add_roi(buffer, cases[i].type, cases[i].param);
    gst_buffer_add_video_region_of_interest_meta(buffer, "empty", 1, 1, 0, 0);
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
    CHECK_EQUAL(sent[0].n_regions, 1);
    CHECK_EQUAL(sent[0].n_detections, COUNT(cases));
    for (int i = 0; i < COUNT(cases); i++)
        check_detection(i, cases[i].kind, cases[i].score);
    harness_free(h);
}

static void the_engine_chooses_among_too_many_metas_of_the_listed_types(void)
{
    const Harness h = start(PLAIN "roi-types=car,face");
    GstBuffer *buffer = harness_buffer(h, 0, 0);

    for (int i = 0; i < CARVE_MAX_REGIONS; i++) {
        add_roi(buffer, "car", "detection,confidence=0.1");
        add_roi(buffer, "text", NULL);
    }
    add_roi(buffer, "face", NULL);
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
    CHECK_EQUAL(sent[0].n_detections, CARVE_MAX_REGIONS + 1);
    check_detection(CARVE_MAX_REGIONS, CARVE_CLASS_FACE, 1);
    harness_free(h);
}

static void the_engine_gets_boxes_from_the_corner_of_a_crop(void)
{
    const Harness h = start(PLAIN);
    GstBuffer *buffer = harness_buffer(h, 0, 0);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(buffer);

    crop->x = 4;
    crop->y = 2;
    crop->width = crop->height = 44;
    gst_buffer_add_video_region_of_interest_meta(buffer, "face", box.x + 4, box.y + 2, box.width,
                                                 box.height);
    CHECK_EQUAL(gst_harness_push(h.gst, buffer), GST_FLOW_OK);
    check_detection(0, CARVE_CLASS_FACE, 1);
    harness_free(h);
}

#ifdef HAVE_GST_ANALYTICS
static void add_object(GstAnalyticsRelationMeta *meta, const char *type, float confidence)
{
    GstAnalyticsODMtd added;

    CHECK(gst_analytics_relation_meta_add_od_mtd(meta, g_quark_from_string(type), box.x, box.y,
                                                 box.width, box.height, confidence, &added));
}

static void analytics_detections_keep_their_class_and_score(void)
{
    const Harness h = start(PLAIN "roi-types=face,caption,dog");
    GstBuffer *buffer = harness_buffer(h, 0, 0);
    GstAnalyticsRelationMeta *meta = gst_buffer_add_analytics_relation_meta(buffer);
    GstAnalyticsClsMtd label;

    add_object(meta, "face", 0.75f);
    CHECK(gst_analytics_relation_meta_add_one_cls_mtd(meta, 1, g_quark_from_string("dog"), &label));
    add_object(meta, "car", 1);
    add_object(meta, NULL, 1);
    add_object(meta, "caption", 0.25f);
    add_object(gst_buffer_add_analytics_relation_meta(buffer), "dog", NAN);

    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, buffer);
    CHECK_EQUAL(sent[0].n_detections, 3);
    check_detection(0, CARVE_CLASS_FACE, 0.75);
    check_detection(1, CARVE_CLASS_TEXT, 0.25);
    check_detection(2, CARVE_CLASS_OBJECT, 1);
    /* The entries of both metas leave in one, whatever their types. */
    CHECK_EQUAL(gst_analytics_relation_get_length(gst_buffer_get_analytics_relation_meta(output)),
                6);
    harness_free(h);
}
#endif

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_frames_time_is_its_stream_time_where_it_has_one),
        TEST(each_tag_means_what_it_does_to_videoflip),
        TEST(a_streams_tag_overrules_the_global_one),
        TEST(the_orientation_outlasts_a_seek_but_not_the_stream),
        TEST(held_frames_keep_their_orientation_when_they_are_sent_again),
        TEST(region_metas_keep_their_class_and_score),
        TEST(the_engine_chooses_among_too_many_metas_of_the_listed_types),
        TEST(the_engine_gets_boxes_from_the_corner_of_a_crop),
#ifdef HAVE_GST_ANALYTICS
        TEST(analytics_detections_keep_their_class_and_score),
#endif
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
