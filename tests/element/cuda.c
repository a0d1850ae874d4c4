/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element on the CUDA stand-in. */

#include "tests/cuda/standin/standin.h"
#include "tests/element/rig.h"

static const CarveSize in = {64, 48}, out = {60, 48};

static CarveBackend active_backend(Rig rig)
{
    CarveBackend backend;
    g_object_get(rig.element, "active-backend", &backend, NULL);
    return backend;
}

static gpointer carve_a_stream(gpointer data)
{
    const Rig rig = *(Rig *)data;

    rig_push(rig, 0, 5);
    gst_harness_push_event(rig.harness, gst_event_new_eos());
    for (int i = 0; i < 5; i++)
        rig_expect(rig, i, in, out);
    return NULL;
}

static void two_elements_carve_at_once(void)
{
    standin_reset(standin_default_machine());
    Rig rigs[] = {rig_new("backend=auto width=60", RIG_CAPS, NULL),
                  rig_new("backend=cuda width=60 max-frame-delay=2", RIG_CAPS, NULL)};
    GThread *threads[2];

    for (int i = 0; i < 2; i++)
        threads[i] = g_thread_new(NULL, carve_a_stream, &rigs[i]);
    for (int i = 0; i < 2; i++) {
        g_thread_join(threads[i]);
        CHECK_EQUAL(active_backend(rigs[i]), CARVE_BACKEND_CUDA);
        rig_free(rigs[i]);
    }
    CHECK_EQUAL(standin_counts().uploads, 10);
    CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
}

static void too_little_memory_means_the_cpu_or_an_error(void)
{
    StandinMachine machine = standin_default_machine();
    machine.memory = 1000;
    standin_reset(machine);

    Rig rig = rig_new("backend=auto width=60", RIG_CAPS, NULL);
    carve_a_stream(&rig);
    CHECK_EQUAL(active_backend(rig), CARVE_BACKEND_CPU);
    rig_free(rig);

    rig = rig_new("backend=cuda width=60", RIG_CAPS, NULL);
    CHECK(rig_messages(rig, GST_MESSAGE_ERROR, "Out of CUDA memory") > 0);
    rig_free(rig);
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
    CHECK_EQUAL(rig_messages((Rig){.bus = bus}, GST_MESSAGE_ERROR, "no CUDA device 1"), 1);
    gst_element_set_state(element, GST_STATE_NULL);
    gst_bus_set_flushing(bus, TRUE);
}

static void a_fault_in_the_stream_is_named(void)
{
    standin_reset(standin_default_machine());
    const Rig rig = rig_new("backend=auto width=60", RIG_CAPS, NULL);

    rig_push(rig, 0, 2);
    standin_inject(standin_counts().calls + 2, CUDA_ERROR_ILLEGAL_ADDRESS);
    CHECK_EQUAL(gst_harness_push(rig.harness, rig_buffer(rig, 2, 0)), GST_FLOW_ERROR);
    CHECK_EQUAL(rig_messages(rig, GST_MESSAGE_ERROR, "CUDA_ERROR_ILLEGAL_ADDRESS"), 1);
    rig_free(rig);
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
    return rig_main(tests, COUNT(tests), argc, argv);
}
