/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What applications see of layouts: their properties, the position, messages, metas and the mouse.
 */

#include <gst/controller/controller.h>
#include <string.h>

#include "tests/element/ramp.h"

#define FOLLOWING "n-threads=1 mode=reframe width=100 height=200 plan-location=plan.json "
/* Under FOLLOWING, the ramp's left half is at the top in its true size, its columns from 80 to 180
 * and upper 60 rows are at the bottom, and the 40 rows between them are fill. */
#define TWO_PANES                                                                                  \
    RAMP_PLAN("{\"layout\": \"stack\", \"panes\": ["                                               \
              "{\"to\": [0, 0, 1, 0.5], \"from\": [0, 0, 0.5, 1]},"                                \
              "{\"to\": [0, 0.7, 1, 0.3], \"from\": [0.4, 0, 0.5, 0.6]}]}")

static Harness follow(const char *plan, const char *properties, const char *caps)
{
    ramp_enter_folder();
    ramp_write_plan(plan);
    const Harness h = harness_new(properties, caps, NULL);
    ramp_leave_folder();
    return h;
}

static GstStructure *pop_message(Harness h)
{
    g_autoptr(GstMessage) message = gst_bus_pop_filtered(h.bus, GST_MESSAGE_ELEMENT);

    CHECK(message && gst_message_has_name(message, "seamcarve"));
    return gst_structure_copy(gst_message_get_structure(message));
}

static CarveArea area_in(const GstStructure *message, guint pane, const char *field)
{
    const GValue *panes = gst_structure_get_value(message, "panes");
    double shares[4];

    CHECK(pane < gst_value_array_get_size(panes));
    const GValue *array = gst_structure_get_value(
        gst_value_get_structure(gst_value_array_get_value(panes, pane)), field);
    CHECK_EQUAL(gst_value_array_get_size(array), 4);
    for (guint i = 0; i < 4; i++)
        shares[i] = g_value_get_double(gst_value_array_get_value(array, i));
    return (CarveArea){shares[0], shares[1], shares[2], shares[3]};
}

static void check_area(CarveArea got, CarveArea expected)
{
    CHECK_WITHIN(got.x - expected.x, -1e-3, 1e-3);
    CHECK_WITHIN(got.y - expected.y, -1e-3, 1e-3);
    CHECK_WITHIN(got.width - expected.width, -1e-3, 1e-3);
    CHECK_WITHIN(got.height - expected.height, -1e-3, 1e-3);
}

static void auto_mode_chooses_anew_with_each_size(void)
{
    const Harness h = harness_new(
        "n-threads=1 mode=auto layout=window strength=0 post-messages=true", RAMP_CAPS, NULL);
    static const struct {
        int width;
        double share_shown;
    } steps[] = {{150, 1}, {50, 0.25}, {100, 1}, {98, 0.49}};

    for (int i = 0; i < COUNT(steps); i++) {
        g_object_set(h.element, "width", steps[i].width, NULL);
        ramp_push(h, i, 1);
        g_autoptr(GstStructure) message = pop_message(h);
        CHECK_WITHIN(area_in(message, 0, "from").width - steps[i].share_shown, -0.01, 0.01);
    }
    harness_free(h);
}

static void the_layout_and_the_fill_change_while_playing(void)
{
    const Harness h =
        harness_new(RAMP_WINDOW "layout=fit fill=color fill-color=0x00fa0ac8", RAMP_CAPS, NULL);
    static const char *const changes[][2] = {
        {"fill", "color"}, {"fill", "blur"}, {"fill", "color"}, {"layout", "window"}};

    for (int i = 0; i < COUNT(changes); i++) {
        guint8 corner[4];

        test_case("step %d", i);
        gst_util_set_object_arg(G_OBJECT(h.element), changes[i][0], changes[i][1]);
        ramp_push(h, i, 1);
        g_autoptr(GstBuffer) output = gst_harness_try_pull(h.gst);
        ramp_pixel(h, output, 0, 0, corner);
        CHECK_EQUAL(!memcmp(corner, "\xfa\x0a\xc8\xff", 4), i % 2 == 0);
    }
    harness_free(h);
}

static void the_fill_colour_follows_the_colorimetry(void)
{
    /* The luma of pure green. */
    static const struct {
        const char *colorimetry;
        int luma;
    } cases[] = {
        {"bt601", 145}, {"bt709", 173}, {"bt2020", 164}, {"1:4:0:0", 150}, {"1:3:0:0", 182}};
    const Harness h = follow(TWO_PANES, FOLLOWING "fill=color fill-color=0xff00ff00", NULL);

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *caps =
            g_strconcat(HARNESS_CAPS ",colorimetry=(string)", cases[i].colorimetry, NULL);
        guint8 luma;

        test_case("%s", caps);
        harness_set_input_caps(h, caps);
        harness_push(h, i, 1);
        g_autoptr(GstBuffer) output = gst_harness_try_pull(h.gst);
        CHECK(output && gst_buffer_extract(output, 120 * 100 + 50, &luma, 1));
        CHECK_WITHIN(luma, cases[i].luma - 1, cases[i].luma + 1);
    }
    harness_free(h);
}

static void a_position_applies_to_the_next_frame_out(void)
{
    const Harness h = harness_new(RAMP_WINDOW "lookahead=200000000", RAMP_CAPS, NULL);

    ramp_push(h, 0, 5);
    CHECK_EQUAL(harness_waiting(h), 0);
    for (int i = 5; i < 20; i++) {
        const int middle = test_between(25, 175);

        g_object_set(h.element, "position", (double)middle / RAMP_WIDTH, NULL);
        ramp_push(h, i, 1);
        CHECK_WITHIN(ramp_pull_middle(h), middle - 1, middle + 1);
    }
    harness_free(h);
}

/* Frames 4 and 14 have control points. The earlier frames keep the value that was set by hand. */
static void a_controlled_position_follows_each_frames_own_time(void)
{
    const Harness h = harness_new(RAMP_WINDOW "lookahead=200000000 position=0.5", RAMP_CAPS, NULL);
    g_autoptr(GstControlSource) source = gst_interpolation_control_source_new();
    GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE(source);

    g_object_set(source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
    gst_timed_value_control_source_set(points, 10 * GST_SECOND + 4 * HARNESS_FRAME, 0.25);
    gst_timed_value_control_source_set(points, 10 * GST_SECOND + 14 * HARNESS_FRAME, 0.75);
    CHECK(gst_object_add_control_binding(
        GST_OBJECT(h.element),
        gst_direct_control_binding_new_absolute(GST_OBJECT(h.element), "position", source)));
    ramp_seek(h, 0, 10 * GST_SECOND);
    ramp_push(h, 0, 15);
    for (int i = 0; i < 10; i++) {
        test_case("frame %d", i);
        CHECK_WITHIN(ramp_pull_middle(h) - (i < 4 ? 100 : 10 + 10 * i), -1, 1);
    }

    gst_object_set_control_binding_disabled(GST_OBJECT(h.element), "position", TRUE);
    g_object_set(h.element, "position", 0.2, NULL);
    ramp_push(h, 15, 1);
    CHECK_WITHIN(ramp_pull_middle(h), 39, 41);
    harness_free(h);
}

static void a_message_has_the_times_the_layout_and_the_panes(void)
{
    const Harness h = follow(TWO_PANES, FOLLOWING "post-messages=true", RAMP_CAPS);
    GstClockTime timestamp, stream_time, running_time;

    ramp_seek(h, GST_SECOND, 7 * GST_SECOND);
    ramp_push(h, 50, 1);
    g_autoptr(GstStructure) message = pop_message(h);
    CHECK(gst_structure_get(message, "timestamp", G_TYPE_UINT64, &timestamp, "stream-time",
                            G_TYPE_UINT64, &stream_time, "running-time", G_TYPE_UINT64,
                            &running_time, NULL));
    CHECK_EQUAL(timestamp, 2 * GST_SECOND);
    CHECK_EQUAL(stream_time, 8 * GST_SECOND);
    CHECK_EQUAL(running_time, GST_SECOND);
    CHECK(!g_strcmp0(gst_structure_get_string(message, "layout"), "stack"));
    CHECK_EQUAL(gst_value_array_get_size(gst_structure_get_value(message, "panes")), 2);
    check_area(area_in(message, 0, "from"), (CarveArea){0, 0, 0.5, 1});
    check_area(area_in(message, 0, "to"), (CarveArea){0, 0, 1, 0.5});
    check_area(area_in(message, 1, "from"), (CarveArea){0.4, 0, 0.5, 0.6});
    check_area(area_in(message, 1, "to"), (CarveArea){0, 0.7, 1, 0.3});
    harness_free(h);
}

static int messages_for(Harness h, int first, int count)
{
    ramp_push(h, first, count);
    return harness_messages(h, GST_MESSAGE_ELEMENT, NULL);
}

static void messages_come_only_with_a_change(void)
{
    const Harness h = harness_new(RAMP_WINDOW "position=0.3", RAMP_CAPS, NULL);

    CHECK_EQUAL(messages_for(h, 0, 3), 0);
    g_object_set(h.element, "post-messages", TRUE, NULL);
    CHECK_EQUAL(messages_for(h, 3, 3), 1);
    g_object_set(h.element, "position", 0.6, NULL);
    CHECK_EQUAL(messages_for(h, 6, 3), 1);
    g_object_set(h.element, "post-messages", FALSE, "post-messages", TRUE, NULL);
    CHECK_EQUAL(messages_for(h, 9, 3), 1);
    ramp_seek(h, 0, 0);
    CHECK_EQUAL(messages_for(h, 0, 3), 1);
    g_object_set(h.element, "post-messages", FALSE, "position", 0.4, NULL);
    CHECK_EQUAL(messages_for(h, 3, 3), 0);
    harness_free(h);
}

static void exact_mode_and_passthrough_report_one_whole_pane(void)
{
    static const char *const cases[] = {"post-messages=true",
                                        "post-messages=true mode=exact width=195"};

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_new(cases[i], RAMP_CAPS, NULL);

        ramp_push(h, 0, 1);
        g_autoptr(GstStructure) message = pop_message(h);
        CHECK(!g_strcmp0(gst_structure_get_string(message, "layout"), "single"));
        check_area(area_in(message, 0, "from"), (CarveArea){0, 0, 1, 1});
        check_area(area_in(message, 0, "to"), (CarveArea){0, 0, 1, 1});
        CHECK_EQUAL(messages_for(h, 1, 2), 0);
        harness_free(h);
    }
}

static void a_region_meta_goes_to_the_pane_that_shows_the_most_of_it(void)
{
    static const CarveBox cases[][2] = {
        {{10, 20, 30, 40}, {10, 20, 30, 40}},    /* in the first pane only */
        {{120, 10, 30, 20}, {40, 150, 30, 20}},  /* in the second only */
        {{70, 10, 35, 20}, {70, 10, 30, 20}},    /* more in the first */
        {{75, 10, 40, 20}, {0, 150, 35, 20}},    /* more in the second */
        {{120, -30, 30, 50}, {40, 140, 30, 20}}, /* it must not reach into the fill */
        {{120, 70, 30, 20}, {0}},                /* in neither */
    };
    const Harness h = follow(TWO_PANES, FOLLOWING "roi-types=", RAMP_CAPS);

    for (int i = 0; i < COUNT(cases); i++) {
        const CarveBox in = cases[i][0], out = cases[i][1];
        GstBuffer *input = ramp_buffer(i * HARNESS_FRAME);

        test_case("case %d", i);
        gst_buffer_add_video_region_of_interest_meta(input, "car", in.x, in.y, in.width, in.height)
            ->id = 7;
        g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, input);
        const GstVideoRegionOfInterestMeta *moved =
            gst_buffer_get_video_region_of_interest_meta_id(output, 7);
        CHECK_EQUAL(gst_buffer_get_n_meta(output, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
                    out.width > 0);
        if (!out.width)
            continue;
        CHECK_EQUAL(moved->x, out.x);
        CHECK_EQUAL(moved->y, out.y);
        CHECK_EQUAL(moved->w, out.width);
        CHECK_EQUAL(moved->h, out.height);
    }
    harness_free(h);
}

static void move_mouse(Harness h, double *x, double *y)
{
    int n_events = 0;

    gst_harness_push_upstream_event(
        h.gst, gst_event_new_navigation(gst_structure_new(
                   "application/x-gst-navigation", "event", G_TYPE_STRING, "mouse-move",
                   "pointer_x", G_TYPE_DOUBLE, *x, "pointer_y", G_TYPE_DOUBLE, *y, NULL)));
    for (GstEvent *event; (event = gst_harness_try_pull_upstream_event(h.gst));
         gst_event_unref(event))
        if (GST_EVENT_TYPE(event) == GST_EVENT_NAVIGATION)
            n_events += gst_structure_get(gst_event_get_structure(event), "pointer_x",
                                          G_TYPE_DOUBLE, x, "pointer_y", G_TYPE_DOUBLE, y, NULL);
    CHECK_EQUAL(n_events, 1);
}

static void the_mouse_points_at_what_the_nearest_pane_shows(void)
{
    const Harness h = follow(TWO_PANES, FOLLOWING, RAMP_CAPS);
    g_autoptr(GstBuffer) output = gst_harness_push_and_pull(h.gst, ramp_buffer(0));

    for (int i = 0; i < 100; i++) {
        const int column = test_between(0, 99), row = test_between(0, 199);
        double x = column + 0.5, y = row + 0.5;
        guint8 shown[4];

        test_case("at %d, %d", column, row);
        ramp_pixel(h, output, column, row < 120 ? MIN(row, 99) : MAX(row, 140), shown);
        move_mouse(h, &x, &y);
        CHECK_WITHIN(x - shown[0], -0.1, 1.1);
        CHECK_WITHIN(y - shown[1], -0.1, 1.1);
    }
    harness_free(h);
}

static void count_warning(const gchar *domain, GLogLevelFlags level, const gchar *text,
                          gpointer count)
{
    *(int *)count += strstr(text, "not supported while it is paused or playing") != NULL;
}

/* Sets a property, and checks whether that took effect or gave a warning. */
static void check_setting(Harness h, const char *name, const char *text, bool is_taken)
{
    const GParamSpec *spec = g_object_class_find_property(G_OBJECT_GET_CLASS(h.element), name);
    g_auto(GValue) before = G_VALUE_INIT, after = G_VALUE_INIT;
    int n_warnings = 0;

    test_case("%s=%s", name, text);
    g_object_get_property(G_OBJECT(h.element), name, g_value_init(&before, spec->value_type));
    const GLogLevelFlags fatal = g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    const guint handler = g_log_set_handler(NULL, G_LOG_LEVEL_WARNING, count_warning, &n_warnings);
    gst_util_set_object_arg(G_OBJECT(h.element), name, text);
    g_log_remove_handler(NULL, handler);
    g_log_set_always_fatal(fatal);
    g_object_get_property(G_OBJECT(h.element), name, g_value_init(&after, spec->value_type));
    CHECK_EQUAL(n_warnings, !is_taken);
    CHECK_EQUAL(g_param_values_cmp((GParamSpec *)spec, &before, &after) != 0, is_taken);
}

static void a_property_that_cannot_change_warns_and_stays(void)
{
    static const char *const settings[][2] = {
        {"mode", "exact"},           {"backend", "auto"},
        {"cuda-device-id", "3"},     {"n-threads", "2"},
        {"max-frame-delay", "1"},    {"lookahead", "5"},
        {"detect", "bars"},          {"model-directory", "models"},
        {"plan-location", "a.json"}, {"save-plan-location", "b.json"}};
    static const GstState states[] = {GST_STATE_PLAYING, GST_STATE_PAUSED, GST_STATE_READY};
    const Harness h = harness_new(RAMP_WINDOW, RAMP_CAPS, NULL);

    for (int i = 0; i < COUNT(states); i++) {
        CHECK_EQUAL(gst_element_set_state(h.element, states[i]), GST_STATE_CHANGE_SUCCESS);
        for (int j = 0; j < COUNT(settings); j++)
            check_setting(h, settings[j][0], settings[j][1], states[i] == GST_STATE_READY);
    }
    /* An application must be able to correct what has kept the element from starting. */
    CHECK_EQUAL(gst_element_set_state(h.element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    check_setting(h, "mode", "steady", true);
    harness_free(h);
}

static void a_layout_or_a_position_that_is_ignored_warns_once(void)
{
    static const char *const cases[][2] = {
        {"width=190 layout=fit", "Steady mode ignores the layout."},
        {"width=190 mode=auto position=0", "Steady mode ignores the position."},
        {"width=190 mode=exact layout=window position=1",
         "Exact mode ignores the layout and the position."},
        {"width=190", NULL},
        {"width=190 mode=reframe layout=fit position=0", NULL},
        {"width=50 mode=auto layout=fit", NULL},
        {"layout=fit", NULL},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_new(cases[i][0], RAMP_CAPS, NULL);

        ramp_push(h, 0, 3);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, cases[i][1]), cases[i][1] != NULL);
        harness_free(h);
    }

    const Harness h = harness_new("width=190", RAMP_CAPS, NULL);
    ramp_push(h, 0, 1);
    g_object_set(h.element, "position", 0.5, NULL);
    ramp_push(h, 1, 2);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, "ignores the position"), 1);
    harness_free(h);
}

static void tiny_changes_post_a_message_only_once_they_add_up(void)
{
    const Harness h =
        follow(RAMP_PLAN("{\"panes\": [{\"from\": [0.1, 0, 0.25, 1]}]},"
                         "{\"start\": 0.04, \"panes\": [{\"from\": [0.100007, 0, 0.25, 1]}]},"
                         "{\"start\": 0.08, \"panes\": [{\"from\": [0.100014, 0, 0.25, 1]}]}"),
               FOLLOWING "post-messages=true", RAMP_CAPS);

    CHECK_EQUAL(messages_for(h, 0, 1), 1);
    CHECK_EQUAL(messages_for(h, 1, 1), 0);
    CHECK_EQUAL(messages_for(h, 2, 1), 1);
    harness_free(h);
}

static void a_message_names_the_layout_that_is_in_effect(void)
{
    static const char *const cases[][3] = {
        {RAMP_PLAN("{\"panes\": [{\"from\": [0, 0, 0.25, 1]}]}"), "", "auto"},
        {RAMP_PLAN(""), "strength=0", "single"},
        {RAMP_PLAN(""), "regions=<<10,10,20,20>>", "single"},
        {RAMP_PLAN(""), "regions=<<10,10,20,20>> layout=fit", "fit"},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *properties =
            g_strconcat(FOLLOWING "post-messages=true ", cases[i][1], NULL);
        const Harness h = follow(cases[i][0], properties, RAMP_CAPS);

        ramp_push(h, 0, 1);
        g_autoptr(GstStructure) message = pop_message(h);
        CHECK(!g_strcmp0(gst_structure_get_string(message, "layout"), cases[i][2]));
        harness_free(h);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(auto_mode_chooses_anew_with_each_size),
        TEST(the_layout_and_the_fill_change_while_playing),
        TEST(the_fill_colour_follows_the_colorimetry),
        TEST(a_position_applies_to_the_next_frame_out),
        TEST(a_controlled_position_follows_each_frames_own_time),
        TEST(a_layout_or_a_position_that_is_ignored_warns_once),
        TEST(a_message_has_the_times_the_layout_and_the_panes),
        TEST(messages_come_only_with_a_change),
        TEST(tiny_changes_post_a_message_only_once_they_add_up),
        TEST(exact_mode_and_passthrough_report_one_whole_pane),
        TEST(a_message_names_the_layout_that_is_in_effect),
        TEST(a_region_meta_goes_to_the_pane_that_shows_the_most_of_it),
        TEST(the_mouse_points_at_what_the_nearest_pane_shows),
        TEST(a_property_that_cannot_change_warns_and_stays),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
