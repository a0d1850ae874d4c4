/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element on the CUDA stand-in. */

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
        harness_new("mode=exact backend=auto width=60", HARNESS_CAPS, NULL),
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

static void too_little_memory_means_the_cpu_or_an_error(void)
{
    StandinMachine machine = standin_default_machine();
    machine.memory = 1000;
    standin_reset(machine);

    Harness h = harness_new("mode=exact backend=auto width=60", HARNESS_CAPS, NULL);
    carve_a_stream(&h);
    CHECK_EQUAL(active_backend(h), CARVE_BACKEND_CPU);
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
    const Harness h = harness_new("mode=exact backend=auto width=60", HARNESS_CAPS, NULL);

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
        TEST(too_little_memory_means_the_cpu_or_an_error),
        TEST(a_missing_device_stops_the_start),
        TEST(a_fault_in_the_stream_is_named),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
