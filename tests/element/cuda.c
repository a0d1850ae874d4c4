/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element on the CUDA stand-in. */

#include <glib/gstdio.h>

#include "tests/cuda/standin/standin.h"
#include "tests/element/harness.h"

static const CarveSize in = {64, 48}, out = {60, 48};

static CarveBackend active_backend(Harness h)
{
    CarveBackend backend;
    g_object_get(h.element, "active-backend", &backend, NULL);
    return backend;
}

static gpointer carve_a_stream(gpointer data)
{
    const Harness h = *(Harness *)data;

    harness_push(h, 0, 5);
    gst_harness_push_event(h.gst, gst_event_new_eos());
    for (int i = 0; i < 5; i++)
        harness_expect(h, i, in, out);
    return NULL;
}

static void two_elements_carve_at_once(void)
{
    standin_reset(standin_default_machine());
    Harness harnesses[] = {
        harness_new("mode=exact backend=cuda width=60", HARNESS_CAPS, NULL),
        harness_new("mode=exact backend=cuda width=60 max-frame-delay=2", HARNESS_CAPS, NULL)};
    GThread *threads[2];

    for (int i = 0; i < 2; i++)
        threads[i] = g_thread_new(NULL, carve_a_stream, &harnesses[i]);
    for (int i = 0; i < 2; i++) {
        g_thread_join(threads[i]);
        CHECK_EQUAL(active_backend(harnesses[i]), CARVE_BACKEND_CUDA);
        harness_free(harnesses[i]);
    }
    CHECK_EQUAL(standin_counts().uploads, 10);
    CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
}

/* Returns how many warnings an element posts, each of which must hold `words`. */
static int count_warnings(StandinMachine machine, const char *properties, const char *words)
{
    g_autofree gchar *all = g_strconcat("mode=exact width=60 ", properties, NULL);

    standin_reset(machine);
    Harness h = harness_new(all, HARNESS_CAPS, NULL);
    carve_a_stream(&h);
    CHECK_EQUAL(active_backend(h), CARVE_BACKEND_CPU);
    const int count = harness_messages(h, GST_MESSAGE_WARNING, words);
    harness_free(h);
    return count;
}

static void a_card_that_cannot_be_used_is_named_once_for_each_cause(void)
{
    StandinMachine old_driver = standin_default_machine(), old_card = old_driver;

    old_driver.driver_version = 11040;
    old_card.capability[0] = 52;
    CHECK_EQUAL(count_warnings(old_card, "backend=cpu", NULL), 0);
    for (int i = 0; i < 2; i++) {
        CHECK_EQUAL(count_warnings(old_card, "backend=auto", "compute capability 5.2"), !i);
        CHECK_EQUAL(count_warnings(old_driver, "backend=auto", ". The CPU is used instead."), !i);
    }
}

static void no_card_or_a_faster_cpu_is_no_cause_for_a_warning(void)
{
    StandinMachine machine = standin_default_machine();

    CHECK_EQUAL(count_warnings(machine, "backend=auto", NULL), 0);
    CHECK_EQUAL(standin_counts().launches, 0);
    machine.n_devices = 0;
    CHECK_EQUAL(count_warnings(machine, "backend=auto", NULL), 0);
}

/* An element that is better off on a large card. Only its caps are set, as frames would be slow. */
static Harness start_large_stream(const char *more)
{
    g_autofree gchar *properties = g_strconcat(
        "mode=exact backend=auto width=1440 n-threads=1 max-frame-delay=7 ", more, NULL);
    return harness_new(properties, "video/x-raw,width=1920,height=1080,framerate=25/1", NULL);
}

static StandinMachine large_card(void)
{
    StandinMachine machine = standin_default_machine();

    machine.n_multiprocessors = 132;
    return machine;
}

static void auto_takes_the_gpu_for_the_caps_that_suit_it(void)
{
    standin_reset(large_card());
    const Harness h = start_large_stream("");

    CHECK_EQUAL(active_backend(h), CARVE_BACKEND_CUDA);
    harness_set_input_caps(h, "video/x-raw,width=1441,height=1080,framerate=25/1");
    CHECK_EQUAL(active_backend(h), CARVE_BACKEND_CPU);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, NULL), 0);
    harness_free(h);
}

static void auto_knows_of_steering_before_the_first_frame(void)
{
    g_autofree gchar *mask = harness_write_file("videotestsrc num-buffers=1 ! pngenc"),
                     *masked = g_strconcat("protect-mask-location=", mask, NULL);

    for (int i = 0; i < 2; i++) {
        standin_reset(large_card());
        const Harness h = start_large_stream(i ? masked : "energy=forward");

        CHECK_EQUAL(active_backend(h), CARVE_BACKEND_CPU);
        harness_free(h);
    }
    CHECK(!g_unlink(mask));
}

static void too_little_memory_means_the_cpu_with_one_warning_or_an_error(void)
{
    StandinMachine machine = large_card();
    machine.memory = 1000;
    standin_reset(machine);

    Harness h = start_large_stream("");
    CHECK_EQUAL(active_backend(h), CARVE_BACKEND_CPU);
    harness_set_input_caps(h, "video/x-raw,width=2048,height=1080,framerate=25/1");
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, "Out of CUDA memory: carving a 1920"), 1);
    harness_free(h);

    h = harness_new("mode=exact backend=cuda width=60", HARNESS_CAPS, NULL);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "Out of CUDA memory"), 1);
    harness_free(h);
}

static void a_missing_device_stops_the_start(void)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    g_autoptr(GstBus) bus = gst_bus_new();

    standin_reset(standin_default_machine());
    gst_element_set_bus(element, bus);
    g_object_set(element, "backend", CARVE_BACKEND_CUDA, "cuda-device-id", 1, NULL);
    CHECK_EQUAL(gst_element_set_state(element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    CHECK_EQUAL(harness_messages((Harness){.bus = bus}, GST_MESSAGE_ERROR, "no CUDA device 1"), 1);
    gst_element_set_state(element, GST_STATE_NULL);
    gst_bus_set_flushing(bus, TRUE);
}

static void a_fault_in_the_stream_is_named(void)
{
    standin_reset(standin_default_machine());
    const Harness h = harness_new("mode=exact backend=cuda width=60", HARNESS_CAPS, NULL);

    harness_push(h, 0, 2);
    standin_inject(standin_counts().calls + 2, CUDA_ERROR_ILLEGAL_ADDRESS);
    CHECK_EQUAL(gst_harness_push(h.gst, harness_buffer(h, 2, 0)), GST_FLOW_ERROR);
    CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "CUDA_ERROR_ILLEGAL_ADDRESS"), 1);
    harness_free(h);
    CHECK_EQUAL(standin_counts().live, 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(two_elements_carve_at_once),
        TEST(a_card_that_cannot_be_used_is_named_once_for_each_cause),
        TEST(no_card_or_a_faster_cpu_is_no_cause_for_a_warning),
        TEST(auto_takes_the_gpu_for_the_caps_that_suit_it),
        TEST(auto_knows_of_steering_before_the_first_frame),
        TEST(too_little_memory_means_the_cpu_with_one_warning_or_an_error),
        TEST(a_missing_device_stops_the_start),
        TEST(a_fault_in_the_stream_is_named),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
