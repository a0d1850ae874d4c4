/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The element on OpenCL. */

#include "tests/element/harness.h"

static const CarveSize in = {64, 48}, out = {60, 48};

static gpointer carve_a_stream(gpointer properties)
{
    const Harness h = harness_new(properties, HARNESS_CAPS, NULL);
    CarveBackend backend;

    harness_push(h, 0, 3);
    gst_harness_push_event(h.gst, gst_event_new_flush_start());
    gst_harness_push_event(h.gst, gst_event_new_flush_stop(FALSE));
    while (harness_waiting(h))
        gst_buffer_unref(gst_harness_pull(h.gst));
    harness_set_input_caps(h, HARNESS_CAPS);
    harness_push(h, 3, 5);
    gst_harness_push_event(h.gst, gst_event_new_eos());
    for (int i = 3; i < 8; i++)
        harness_expect(h, i, in, out);
    g_object_get(h.element, "active-backend", &backend, NULL);
    CHECK_EQUAL(backend, CARVE_BACKEND_OPENCL);
    harness_free(h);
    return NULL;
}

static void elements_carve_at_once_and_after_a_flush(void)
{
    static char *const properties[] = {
        "backend=opencl width=60 " HARNESS_HOLDING,
        "backend=opencl width=60 mode=exact " HARNESS_HOLDING,
        "backend=opencl width=60 mode=exact opencl-device-id=0 cuda-device-id=99",
    };
    GThread *threads[COUNT(properties)];

    for (int i = 0; i < COUNT(threads); i++)
        threads[i] = g_thread_new(NULL, carve_a_stream, properties[i]);
    for (int i = 0; i < COUNT(threads); i++)
        g_thread_join(threads[i]);
}

static void a_missing_device_stops_the_start(void)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    g_autoptr(GstBus) bus = gst_bus_new();

    gst_element_set_bus(element, bus);
    g_object_set(element, "backend", CARVE_BACKEND_OPENCL, "opencl-device-id", 99, NULL);
    CHECK_EQUAL(gst_element_set_state(element, GST_STATE_PAUSED), GST_STATE_CHANGE_FAILURE);
    CHECK_EQUAL(harness_messages((Harness){.bus = bus}, GST_MESSAGE_ERROR, "no OpenCL device 99"),
                1);
    gst_element_set_state(element, GST_STATE_NULL);
    gst_bus_set_flushing(bus, TRUE);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(elements_carve_at_once_and_after_a_flush),
        TEST(a_missing_device_stops_the_start),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
