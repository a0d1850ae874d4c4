/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element follows a plan file, and saves one whole or not at all. */

#include <glib/gstdio.h>
#include <signal.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/element/ramp.h"

#define FOLLOW "plan-location=plan.json "
#define SAVE "save-plan-location=plan.json "
/* The window's middle is at column 25 from 1 s, and at column 175 from 2 s to 3 s. */
#define LEFT_THEN_RIGHT                                                                            \
    RAMP_PLAN("{\"start\": 1, \"panes\": [{\"from\": [0, 0, 0.25, 1]}]},"                          \
              "{\"start\": 2, \"end\": 3, \"panes\": [{\"from\": [0.75, 0, 0.25, 1]}]}")

static void push_eos(Harness h)
{
    gst_harness_push_event(h.gst, gst_event_new_eos());
}

static void check_plan_is(const char *expected)
{
    g_autofree gchar *text = ramp_read_plan();

    CHECK(g_str_equal(text, expected));
    CHECK_EQUAL(ramp_count_files(), 1);
}

static void a_plan_is_followed_by_stream_time(void)
{
    static const char *const modes[] = {"reframe", "steady", "auto"};

    ramp_enter_folder();
    ramp_write_plan(LEFT_THEN_RIGHT);
    for (int i = 0; i < COUNT(modes); i++) {
        g_autofree gchar *properties =
            g_strconcat(RAMP_WINDOW FOLLOW "lookahead=80000000 mode=", modes[i], NULL);
        const Harness h = harness_new(properties, RAMP_CAPS, NULL);

        for (int seek = 0; seek < 4; seek++) {
            const int first = test_between(0, 100000), n_left = test_between(1, 4);

            ramp_seek(h, first * HARNESS_FRAME, 2 * GST_SECOND - n_left * HARNESS_FRAME);
            ramp_push(h, first, 7);
            for (int frame = 0; frame < 5; frame++)
                CHECK_WITHIN(ramp_pull_middle(h) - (frame < n_left ? 25 : 175), -1, 1);
        }
        harness_free(h);
    }
    ramp_leave_folder();
}

static void a_plan_needs_no_change_of_size(void)
{
    ramp_enter_folder();
    ramp_write_plan(RAMP_PLAN("{\"panes\": [{\"from\": [0, 0, 0.5, 0.5]}]}"));
    Harness h = harness_new(FOLLOW, RAMP_CAPS, NULL);
    ramp_push(h, 0, 1);
    CHECK_WITHIN(ramp_pull_middle(h), 49, 51);
    harness_free(h);

    h = harness_new(SAVE, RAMP_CAPS, NULL);
    ramp_push(h, 0, 5);
    push_eos(h);
    g_autofree gchar *text = ramp_read_plan();
    CHECK(strstr(text, "{\"start\": 0, \"end\": 0.2"));
    harness_free(h);
    ramp_leave_folder();
}

static void check_does_not_start(const char *mode, const char *property, const char *location,
                                 const char *words)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    g_autoptr(GstBus) bus = gst_bus_new();

    gst_util_set_object_arg(G_OBJECT(element), "mode", mode);
    g_object_set(element, "backend", CARVE_BACKEND_CPU, "detect", 0, property, location, NULL);
    gst_element_set_bus(element, bus);
    test_case("%s=%s", property, location);
    CHECK_EQUAL(gst_element_set_state(element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    CHECK_EQUAL(harness_messages((Harness){.bus = bus}, GST_MESSAGE_ERROR, words), 1);
    gst_element_set_state(element, GST_STATE_NULL);
    gst_bus_set_flushing(bus, TRUE);
}

static void a_wrong_location_stops_the_start(void)
{
    ramp_enter_folder();
    CHECK(!mkfifo("pipe", 0600));
    check_does_not_start("auto", "plan-location", "plan.json", "\"plan.json\": No such file");
    check_does_not_start("auto", "plan-location", "pipe", "\"pipe\": It is not a file");
    check_does_not_start("auto", "plan-location", ".", "not a file");
    check_does_not_start("auto", "plan-location", "\xff%s", "No such file");
    check_does_not_start("auto", "save-plan-location", "no/plan.json", "\"no/plan.json\": No such");
    check_does_not_start("auto", "save-plan-location", "no/", "No such");
    check_does_not_start("auto", "save-plan-location", "pipe", "not a file");
    check_does_not_start("auto", "save-plan-location", ".", "not a file");
    CHECK(!g_unlink("pipe"));

    ramp_write_plan(LEFT_THEN_RIGHT);
    check_does_not_start("exact", "plan-location", "plan.json", "Exact mode has no plans");
    check_does_not_start("exact", "save-plan-location", "plan.json", "Exact mode has no plans");
    ramp_write_plan(RAMP_PLAN("{\"end\": 3}, {\"start\": 2.5}"));
    check_does_not_start("auto", "plan-location", "plan.json", "\"plan.json\": Shot 2, at 2.5 s: ");
    CHECK(!truncate("plan.json", 17 << 20));
    check_does_not_start("auto", "plan-location", "plan.json", "limit of 16 MiB");
    ramp_leave_folder();
}

static GstPadProbeReturn read_at_eos(GstPad *pad, GstPadProbeInfo *info, gpointer text)
{
    if (GST_EVENT_TYPE(info->data) == GST_EVENT_EOS && !*(gchar **)text)
        *(gchar **)text = ramp_read_plan();
    return GST_PAD_PROBE_OK;
}

static void a_plan_is_saved_before_the_first_eos_and_then_stays(void)
{
    g_autofree gchar *text = NULL;

    ramp_enter_folder();
    const Harness h =
        harness_new(RAMP_WINDOW SAVE "layout=fit lookahead=200000000", RAMP_CAPS, NULL);
    gst_pad_add_probe(h.gst->sinkpad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, read_at_eos, &text,
                      NULL);
    ramp_seek(h, 0, 3 * GST_SECOND);
    ramp_push(h, 0, 10);
    CHECK(!g_file_test("plan.json", G_FILE_TEST_EXISTS));
    push_eos(h);
    CHECK(text && strstr(text, "{\"start\": 3, \"end\": 3.4, \"layout\": \"fit\""));

    ramp_seek(h, 0, 9 * GST_SECOND);
    ramp_push(h, 0, 10);
    push_eos(h);
    CHECK_EQUAL(harness_waiting(h), 20);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING, NULL), 0);
    harness_free(h);
    check_plan_is(text);
    ramp_leave_folder();
}

static void a_plan_can_be_saved_over_the_one_that_is_followed(void)
{
    struct stat status;

    ramp_enter_folder();
    ramp_write_plan(LEFT_THEN_RIGHT);
    CHECK(!g_chmod("plan.json", 0600) && !symlink("plan.json", "link"));
    Harness h = harness_new(RAMP_WINDOW FOLLOW "save-plan-location=link", RAMP_CAPS, NULL);
    ramp_push(h, 20, 35);
    push_eos(h);
    harness_free(h);
    CHECK(g_file_test("link", G_FILE_TEST_IS_SYMLINK) && !g_unlink("link"));
    CHECK(!stat("plan.json", &status) && (status.st_mode & 0777) == 0600);
    g_autofree gchar *text = ramp_read_plan();
    CHECK(strstr(text, "{\"start\": 0.8, "));

    h = harness_new(RAMP_WINDOW FOLLOW, RAMP_CAPS, NULL);
    ramp_push(h, 49, 2);
    CHECK_WITHIN(ramp_pull_middle(h), 24, 26);
    CHECK_WITHIN(ramp_pull_middle(h), 174, 176);
    harness_free(h);
    ramp_leave_folder();
}

static void stop_early(Harness h)
{
    ramp_push(h, 0, 5);
    gst_element_set_state(h.element, GST_STATE_READY);
}

static void send_no_frame(Harness h)
{
    push_eos(h);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, "no plan was saved"), 1);
}

static void send_a_short_buffer(Harness h)
{
    ramp_push(h, 0, 5);
    CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_new_allocate(NULL, 9, NULL)), GST_FLOW_ERROR);
    push_eos(h);
}

static void send_oversized_caps(Harness h)
{
    g_autoptr(GstCaps) caps =
        gst_caps_from_string("video/x-raw,format=RGBA,width=20000,height=100");

    ramp_push(h, 0, 5);
    gst_harness_push_event(h.gst, gst_event_new_caps(caps));
    push_eos(h);
}

static GstFlowReturn refuse_buffer(GstPad *pad, GstObject *parent, GstBuffer *buffer)
{
    gst_buffer_unref(buffer);
    return GST_FLOW_ERROR;
}

static void fail_downstream(Harness h)
{
    ramp_push(h, 0, 5);
    gst_pad_set_chain_function(h.gst->sinkpad, refuse_buffer);
    CHECK_EQUAL(gst_harness_push(h.gst, ramp_buffer(5 * HARNESS_FRAME)), GST_FLOW_ERROR);
    push_eos(h);
}

/* A limit on the size of files stands in for a full disk. */
static void run_out_of_room(Harness h)
{
    struct rlimit old;

    ramp_push(h, 0, 5);
    signal(SIGXFSZ, SIG_IGN);
    CHECK(!getrlimit(RLIMIT_FSIZE, &old) &&
          !setrlimit(RLIMIT_FSIZE, &(struct rlimit){40, old.rlim_max}));
    push_eos(h);
    CHECK(!setrlimit(RLIMIT_FSIZE, &old));
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "\"plan.json\": File too large"), 1);
}

static void a_stream_that_fails_leaves_the_old_plan(void)
{
    static void (*const failures[])(Harness) = {stop_early,          send_no_frame,
                                                send_a_short_buffer, send_oversized_caps,
                                                fail_downstream,     run_out_of_room};

    ramp_enter_folder();
    ramp_write_plan("old");
    for (int i = 0; i < COUNT(failures); i++) {
        const Harness h = harness_new(RAMP_WINDOW SAVE, RAMP_CAPS, NULL);

        test_case("failure %d", i);
        failures[i](h);
        check_plan_is("old");
        harness_free(h);
    }
    ramp_leave_folder();
}

/* Runs a few frames to their end, and counts the warnings, each of which must hold `words`. */
static int count_warnings(const char *properties, const char *caps, const char *words)
{
    const Harness h = harness_new(properties, caps, NULL);

    ramp_push(h, 0, 3);
    push_eos(h);
    const int count = harness_messages(h, GST_MESSAGE_WARNING, words);
    harness_free(h);
    return count;
}

static void panes_that_were_saved_for_another_shape_warn_once(void)
{
    static const char *const wide_pixels = RAMP_CAPS ",pixel-aspect-ratio=2/1";
    static const char *const words =
        "\"plan.json\" was made for a shape of 1:1, but the output is ";

    ramp_enter_folder();
    CHECK_EQUAL(count_warnings(RAMP_WINDOW SAVE, wide_pixels, NULL), 0);
    CHECK_EQUAL(count_warnings(FOLLOW "width=101", RAMP_CAPS, NULL), 0);
    CHECK_EQUAL(count_warnings(FOLLOW "width=60 height=60", RAMP_CAPS, NULL), 0);
    CHECK_EQUAL(count_warnings(FOLLOW "width=103", RAMP_CAPS, words), 1);
    CHECK_EQUAL(count_warnings(FOLLOW "width=97", RAMP_CAPS, words), 1);
    /* Saving the panes again does not make them suit the new shape. */
    CHECK_EQUAL(count_warnings(FOLLOW SAVE "width=50", RAMP_CAPS, "output is 0.5:1"), 1);
    CHECK_EQUAL(count_warnings(FOLLOW "width=50", RAMP_CAPS, words), 1);

    ramp_write_plan("{\"version\": 1, \"aspect\": 1, \"shots\": [{\"layout\": \"fit\"}]}");
    CHECK_EQUAL(count_warnings(FOLLOW "width=50", RAMP_CAPS, NULL), 0);
    ramp_write_plan(LEFT_THEN_RIGHT);
    CHECK_EQUAL(count_warnings(FOLLOW "width=100", RAMP_CAPS, NULL), 0);
    ramp_leave_folder();
}

static void a_shot_with_a_layout_takes_the_position_in_steady_mode(void)
{
    ramp_enter_folder();
    ramp_write_plan(RAMP_PLAN("{\"layout\": \"window\"}"));
    const Harness h = harness_new(FOLLOW "mode=steady width=50 position=0.2", RAMP_CAPS, NULL);
    ramp_push(h, 0, 1);
    CHECK_WITHIN(ramp_pull_middle(h), 39, 41);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, NULL), 0);
    harness_free(h);
    ramp_leave_folder();
}

static void a_shot_that_does_nothing_warns_of_an_unknown_field(void)
{
    g_autoptr(GString) many = g_string_new("{\"version\": 1, \"shots\": [{}");

    ramp_enter_folder();
    ramp_write_plan(
        RAMP_PLAN("{\"end\": 1, \"note\": \"as usual\", \"panes\": []},"
                  "{\"start\": 1.5, \"note\": \"a slide\", \"layuot\": \"fit\"},"
                  "{\"start\": 2, \"layout\": \"fit\", \"id\": 3},"
                  "{\"start\": 3, \"panes\": [{\"from\": [0, 0, 0.25, 1]}], \"id\": 4}"));
    CHECK_EQUAL(count_warnings(RAMP_WINDOW FOLLOW, RAMP_CAPS,
                               "\"plan.json\": Shot 2, at 1.5 s: \"layuot\" is not"),
                1);

    for (int i = 1; i < 30; i++)
        g_string_append_printf(many, ", {\"start\": %d, \"pane\": []}", i);
    ramp_write_plan(g_string_append(many, "]}")->str);
    CHECK_EQUAL(count_warnings(RAMP_WINDOW FOLLOW, RAMP_CAPS, "\"pane\" is not"), 10);
    ramp_leave_folder();
}

static void only_a_frame_that_is_later_than_all_before_it_is_recorded(void)
{
    ramp_enter_folder();
    const Harness h = harness_new(SAVE "width=190", RAMP_CAPS, NULL);
    ramp_push(h, 50, 5);
    ramp_seek(h, 0, 0);
    ramp_push(h, 0, 60);
    push_eos(h);
    harness_free(h);
    g_autofree gchar *text = ramp_read_plan();
    CHECK(g_str_has_prefix(text, "{\"version\": 1, \"shots\": [\n  {\"start\": 2, "));
    CHECK(strstr(text, "\"end\": 2.4}\n]"));
    ramp_leave_folder();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_plan_is_followed_by_stream_time),
        TEST(a_plan_needs_no_change_of_size),
        TEST(a_shot_with_a_layout_takes_the_position_in_steady_mode),
        TEST(a_wrong_location_stops_the_start),
        TEST(a_shot_that_does_nothing_warns_of_an_unknown_field),
        TEST(a_plan_is_saved_before_the_first_eos_and_then_stays),
        TEST(only_a_frame_that_is_later_than_all_before_it_is_recorded),
        TEST(a_plan_can_be_saved_over_the_one_that_is_followed),
        TEST(panes_that_were_saved_for_another_shape_warn_once),
        TEST(a_stream_that_fails_leaves_the_old_plan),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
