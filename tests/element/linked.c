/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The calls for programs that link the element: sharing analysis, and only planning. */

#include <glib/gstdio.h>
#include <string.h>

#include "gst/gstseamcarve.h"
#include "tests/element/ramp.h"
#include "tests/support/analyses.h"

#define CAPS(width) "video/x-raw,format=I420,height=48,framerate=25/1,width=" #width

enum {
    N_SHAPES = 3,
    N_FRAMES = 5, /* of each size */
};

static GstElement *make_element(int width)
{
    CHECK(GST_ELEMENT_REGISTER(seamcarve, NULL));

    GstElement *element = gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    g_object_set(element, "mode", CARVE_MODE_AUTO, "backend", CARVE_BACKEND_CPU, "detect",
                 CARVE_DETECT_BARS, "width", width, "height", 48, "lookahead",
                 (gint64)(2 * HARNESS_FRAME), NULL);
    return element;
}

static Harness start(GstElement *element)
{
    Harness h = {.element = element, .bus = gst_bus_new()};

    gst_element_set_bus(element, h.bus);
    h.gst = gst_harness_new_with_element(element, "sink", "src");
    return h;
}

/* Both must have given the same buffers. Frees both. */
static void finish(Harness joined, Harness alone, int n_frames)
{
    CHECK(gst_harness_push_event(joined.gst, gst_event_new_eos()));
    CHECK(gst_harness_push_event(alone.gst, gst_event_new_eos()));
    CHECK_EQUAL(harness_waiting(joined), n_frames);
    CHECK_EQUAL(harness_waiting(alone), n_frames);

    g_autoptr(GBytes) got = gst_harness_take_all_data_as_bytes(joined.gst);
    g_autoptr(GBytes) expected = gst_harness_take_all_data_as_bytes(alone.gst);
    CHECK(g_bytes_equal(got, expected));
    harness_free(joined);
    harness_free(alone);
}

/* Each of the first two shapes passes some sizes through, and the third is reframed. Any one of
 * them ends early. */
static void joined_elements_analyse_once_through_changes_of_size(void)
{
    static const int widths[N_SHAPES] = {96, 80, 24};
    static const char *const caps[] = {CAPS(96), CAPS(80), CAPS(96), CAPS(112), CAPS(112)};

    for (int leaver = 0; leaver < N_SHAPES; leaver++) {
        const int n_early = COUNT(caps) * N_FRAMES - 3;
        Harness joined[N_SHAPES], alone[N_SHAPES];
        GstElement *elements[N_SHAPES];
        int n_shared = 0;

        for (int i = 0; i < N_SHAPES; i++) {
            elements[i] = make_element(widths[i]);
            gst_seam_carve_share_analysis(GST_SEAM_CARVE(elements[i]), GST_SEAM_CARVE(*elements));
        }
        for (int i = 0; i < N_SHAPES; i++) {
            joined[i] = start(elements[i]);
            alone[i] = start(make_element(widths[i]));
        }
        test_case("element %d leaves", leaver);
        for (int frame = 0; frame < COUNT(caps) * N_FRAMES; frame++)
            for (int i = 0; i < N_SHAPES; i++) {
                if (i == leaver && frame == n_early)
                    finish(joined[i], alone[i], n_early);
                if (i == leaver && frame >= n_early)
                    continue;
                if (frame % N_FRAMES == 0) {
                    harness_set_input_caps(joined[i], caps[frame / N_FRAMES]);
                    harness_set_input_caps(alone[i], caps[frame / N_FRAMES]);
                }
                harness_push(alone[i], frame, 1);
                n_analyses = 0;
                harness_push(joined[i], frame, 1);
                n_shared += n_analyses;
            }
        CHECK_EQUAL(n_shared, COUNT(caps) * N_FRAMES);
        for (int i = 0; i < N_SHAPES; i++)
            if (i != leaver)
                finish(joined[i], alone[i], COUNT(caps) * N_FRAMES);
    }
}

static gchar *save_plan(gboolean is_planning_only)
{
    GstElement *element = make_element(24);

    g_object_set(element, "save-plan-location", "plan.json", "post-messages", TRUE, NULL);
    gst_seam_carve_set_planning_only(GST_SEAM_CARVE(element), is_planning_only);

    const Harness h = start(element);
    harness_set_input_caps(h, CAPS(96));
    harness_push(h, 0, N_FRAMES);
    harness_set_input_caps(h, CAPS(112));
    harness_push(h, N_FRAMES, N_FRAMES);
    CHECK(gst_harness_push_event(h.gst, gst_event_new_eos()));
    CHECK_EQUAL(harness_waiting(h), is_planning_only ? 0 : 2 * N_FRAMES);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ELEMENT, NULL) > 0, !is_planning_only);
    harness_free(h);

    gchar *text = ramp_read_plan();
    CHECK_EQUAL(g_remove("plan.json"), 0);
    return text;
}

static void planning_only_saves_the_same_plan_and_outputs_nothing(void)
{
    ramp_enter_folder();

    g_autofree gchar *expected = save_plan(FALSE), *got = save_plan(TRUE);
    CHECK(strstr(expected, "\"keys\"") && g_str_equal(got, expected));
    ramp_leave_folder();
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(joined_elements_analyse_once_through_changes_of_size),
        TEST(planning_only_saves_the_same_plan_and_outputs_nothing),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
