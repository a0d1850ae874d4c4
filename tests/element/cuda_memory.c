/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* What the element asks of the driver for frames in CUDA memory, and what it does when that fails.
 */

#include <string.h>

#include "tests/cuda/standin/standin.h"
#include "tests/element/cuda_rig.h"
#include "tests/support/video.h"

#define HOLDING "lookahead=80000000 max-frame-delay=2 "

static const CarveSize small = {64, 48};

static void check_left_clean(void)
{
    if (standin_counts().misuses)
        test_case("%s", standin_complaint());
    CHECK_EQUAL(standin_counts().misuses + standin_counts().live, 0);
}

/* Returns what the element, and not the rig, does for some frames. */
static StandinCounts count_frames(Rig *rig, CarveSize size, int n_frames)
{
    StandinCounts sum = {0};

    for (int i = 0; i < n_frames; i++) {
        GstBuffer *input = rig_decode(rig, rig_paint(rig, size));
        const StandinCounts before = standin_counts();

        CHECK_EQUAL(gst_harness_push(rig->gpu.gst, input), GST_FLOW_OK);
        const StandinCounts after = standin_counts();
        sum.allocations += after.allocations - before.allocations;
        sum.bytes_up += after.bytes_up - before.bytes_up;
        sum.bytes_down += after.bytes_down - before.bytes_down;
        rig_encode(rig);
    }
    return sum;
}

/* Thumbnails, the detectors' pictures and meshes do cross the bus, so the frames must be large. */
static void no_frame_crosses_the_bus(void)
{
    static const char *const properties[] = {
        "mode=reframe width=406 layout=fit",
        "mode=exact width=1279 detect=none",
        "mode=steady width=960",
        "mode=exact width=1279",
    };
    static const CarveSize size = {1280, 720};
    const int n_frames = 2, frame_bytes = size.width * size.height * 3 / 2;

    for (int i = 0; i < test_scaled(COUNT(properties)) && needs_models(); i++) {
        g_autofree gchar *all = g_strconcat("detect=faces+subject+text+bars ", properties[i], NULL);

        standin_reset(standin_default_machine());
        Rig *rig = rig_new(all, RIG_CUDA, RIG_CUDA, true);
        rig_set_caps(rig, "NV12", size);
        count_frames(rig, size, 1);

        const StandinCounts counts = count_frames(rig, size, n_frames);
        CHECK_EQUAL(rig->results->len, 1 + n_frames);
        CHECK_WITHIN(counts.bytes_down, 1, n_frames * frame_bytes / 3.0);
        CHECK_WITHIN(counts.bytes_up, 0, n_frames * frame_bytes / 10.0);
        rig_free(rig);
        check_left_clean();
    }
}

static void only_the_side_in_system_memory_crosses_the_bus(void)
{
    for (int uploads = 0; uploads < 2; uploads++) {
        standin_reset(standin_default_machine());
        Rig *rig = rig_new("mode=exact width=60", uploads ? RIG_SYSTEM : RIG_CUDA,
                           uploads ? RIG_CUDA : RIG_SYSTEM, true);
        rig_set_caps(rig, "RGBA", small);

        const StandinCounts counts = count_frames(rig, small, 1);
        CHECK_EQUAL(counts.bytes_up, uploads ? 64 * 48 * 4 : 0);
        CHECK_EQUAL(counts.bytes_down, (uploads ? 0 : 60 * 48 * 4) + sizeof(CarvePlaces));
        rig_free(rig);
        check_left_clean();
    }
}

static void nothing_is_allocated_after_the_first_frames(void)
{
    static const char *const properties[] = {
        HOLDING "mode=steady width=48 detect=auto",
        HOLDING "mode=reframe width=28 layout=fit detect=auto",
        HOLDING "mode=exact width=62",
        HOLDING "mode=exact width=63 detect=text",
    };

    for (int i = 0; i < 2 * COUNT(properties); i++) {
        standin_reset(standin_default_machine());
        Rig *rig = rig_new(properties[i / 2], RIG_CUDA, RIG_CUDA, true);
        rig_set_caps(rig, "NV12", small);
        if (i % 2)
            rig_use_pool(rig, rig->context, 1);

        CHECK(count_frames(rig, small, 4).allocations > 0);
        CHECK_EQUAL(count_frames(rig, small, test_scaled(9)).allocations, 0);
        rig_check(rig);
        rig_free(rig);
        check_left_clean();
    }
}

enum {
    LIFE = 3, /* frames */
};

/* Runs a new element, which has to make a context, follow another, and copy frames that are only
 * lent. Returns whether it put all of them out, and else checks that it has said why not. */
static bool live_a_whole_life(const char *properties, GstBuffer *const *inputs, GPtrArray *outputs)
{
    const Harness h =
        harness_new(properties, RIG_CUDA ",format=NV12,width=16,height=8,framerate=25/1", RIG_CUDA);
    GstFlowReturn flow = GST_FLOW_OK;

    for (int i = 0; i < LIFE && flow == GST_FLOW_OK; i++)
        flow = gst_harness_push(h.gst, gst_buffer_copy(inputs[i]));
    gst_harness_push_event(h.gst, gst_event_new_eos());
    for (GstBuffer *output; (output = gst_harness_try_pull(h.gst));)
        g_ptr_array_add(outputs, output);

    const bool is_whole = outputs->len == LIFE;
    test_case("%s, with an error in %s", properties,
              standin_injected() ? standin_injected() : "no call");
    CHECK(is_whole || flow == GST_FLOW_NOT_NEGOTIATED ||
          harness_messages(h, GST_MESSAGE_ERROR, NULL));
    harness_free(h);
    return is_whole;
}

/* Makes one of the element's calls fail. Returns false if it makes fewer. */
static bool check_error(const char *mode, long call, int *n_failures)
{
    g_autofree gchar *properties =
                         g_strconcat("lookahead=40000000 max-frame-delay=1 width=14 ", mode, NULL),
                     *on_gpu = g_strconcat("backend=auto ", properties, NULL);
    GPtrArray *outputs = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    GstBuffer *inputs[LIFE];

    standin_reset(standin_default_machine());
    Rig *rig = rig_new(properties, RIG_CUDA, RIG_CUDA, true);
    rig_set_caps(rig, "NV12", (CarveSize){16, 8});
    for (int i = 0; i < LIFE; i++)
        inputs[i] = rig_decode(rig, rig_paint(rig, (CarveSize){16, 8}));
    gst_harness_push_event(rig->cpu.gst, gst_event_new_eos());

    standin_inject(standin_counts().calls + call,
                   test_between(0, 1) ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_ILLEGAL_ADDRESS);
    *n_failures += !live_a_whole_life(on_gpu, inputs, outputs);
    const char *failed = standin_injected();
    standin_inject(-1, CUDA_SUCCESS);

    for (guint i = 0; i < outputs->len; i++) {
        g_autoptr(GstBuffer) expected = gst_harness_try_pull(rig->cpu.gst);
        rig_check_same_picture(outputs->pdata[i], expected);
    }
    g_ptr_array_unref(outputs);
    for (int i = 0; i < LIFE; i++)
        gst_buffer_unref(inputs[i]);
    rig_free(rig);
    CHECK_EQUAL(standin_counts().live, 0);
    /* Without a current context nothing can be freed, though GStreamer tries. It goes with the
     * context. */
    if (!failed || !strstr(failed, "cuCtxPushCurrent")) {
        check_left_clean();
        CHECK_EQUAL(standin_counts().reclaimed, 0);
    }
    return failed;
}

static void an_error_in_any_call_leaks_nothing(void)
{
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        int n_calls = 0, n_failures = 0;

        /* A slow build takes every third. */
        while (check_error(is_exact ? "mode=exact" : "mode=steady", n_calls, &n_failures))
            n_calls += 3 / test_scaled(3);
        CHECK_WITHIN(n_failures, n_calls / 9.0, n_calls);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(no_frame_crosses_the_bus),
        TEST(only_the_side_in_system_memory_crosses_the_bus),
        TEST(nothing_is_allocated_after_the_first_frames),
        TEST(an_error_in_any_call_leaks_nothing),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
