/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* When the element agrees to CUDA memory, and which context and pools it uses. */

#include "tests/cuda/standin/standin.h"
#include "tests/element/cuda_rig.h"

#define FIELDS ",width=64,height=48,framerate=25/1"
#define CUDA_NV12 RIG_CUDA ",format=NV12" FIELDS
#define SYSTEM_NV12 RIG_SYSTEM ",format=NV12" FIELDS

#define DECODED RIG_CUDA ",format=NV12; " RIG_SYSTEM ",format=NV12"
#define ENCODED RIG_SYSTEM "; " RIG_CUDA

static bool has_cuda(const GstCaps *caps)
{
    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        if (gst_caps_features_contains(gst_caps_get_features(caps, i),
                                       GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY))
            return true;
    return false;
}

static GstPadProbeReturn answer_caps(GstPad *pad, GstPadProbeInfo *info, gpointer caps)
{
    if (GST_QUERY_TYPE(GST_PAD_PROBE_INFO_QUERY(info)) != GST_QUERY_CAPS)
        return GST_PAD_PROBE_OK;
    gst_query_set_caps_result(GST_PAD_PROBE_INFO_QUERY(info), caps);
    return GST_PAD_PROBE_HANDLED;
}

/* Returns whether a decoder with these caps would be led to CUDA memory by a chain of elements. */
static bool is_offered_cuda(const char *decoder, const char *chain, const char *sink)
{
    g_autofree gchar *description =
        g_strconcat("appsrc name=decoder ! ", chain, " ! appsink name=sink", NULL);
    g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(description, NULL)),
                          source = gst_bin_get_by_name(GST_BIN(pipeline), "decoder");
    g_autoptr(GstCaps) filter = gst_caps_from_string(decoder), taken = gst_caps_from_string(sink);

    test_case("%s ! %s ! %s", decoder, chain, sink);
    gst_child_proxy_set(GST_CHILD_PROXY(pipeline), "sink::caps", taken, NULL);
    gst_pad_add_probe(source->srcpads->data, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, answer_caps, filter,
                      NULL);
    CHECK(gst_element_set_state(pipeline, GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE);

    g_autoptr(GstCaps) offer = gst_pad_peer_query_caps(source->srcpads->data, filter);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    CHECK(!gst_caps_is_empty(offer));
    return has_cuda(offer);
}

static void a_decoder_is_offered_cuda_memory_only_if_frames_can_stay_there(void)
{
    static const struct {
        const char *decoder, *chain, *sink;
        bool is_offered;
    } cases[] = {
        {DECODED, "seamcarve width=40", ENCODED, true},
        {DECODED, "queue ! tee ! queue ! seamcarve view=energy ! queue", ENCODED, true},
        {DECODED, "seamcarve width=40 ! seamcarve height=20", ENCODED, true},
        {CUDA_NV12, "seamcarve width=40", RIG_SYSTEM, true},
        {CUDA_NV12, "seamcarve width=40", "ANY", true},
        {DECODED, "seamcarve width=40 backend=cuda", RIG_SYSTEM, false},
        {DECODED, "seamcarve width=40", "ANY", false},
        {DECODED, "seamcarve width=40 ! tee name=t ! fakesink t.", ENCODED, false},
        {DECODED, "seamcarve width=40 ! tee name=t ! queue name=q t. ! fakesink q.", ENCODED,
         false},
        {DECODED, "seamcarve", "ANY", false},
        {DECODED, "videoconvert ! queue ! seamcarve width=40", ENCODED, false},
        {DECODED, "seamcarve width=40 ! videoconvert", ENCODED, false},
        {DECODED, "seamcarve width=40 backend=cpu", ENCODED, false},
    };
    StandinMachine machine = standin_default_machine();

    standin_reset(machine);
    for (int i = 0; i < COUNT(cases); i++)
        CHECK_EQUAL(is_offered_cuda(cases[i].decoder, cases[i].chain, cases[i].sink),
                    cases[i].is_offered);
    machine.n_devices = 0;
    standin_reset(machine);
    CHECK(!is_offered_cuda(DECODED, "seamcarve width=40", ENCODED));
}

static void frames_stay_in_their_memory_where_downstream_knows_it(void)
{
    static const struct {
        const char *properties, *in, *sink;
        bool is_cuda;
    } cases[] = {
        {"width=40", CUDA_NV12, RIG_SYSTEM "; " RIG_CUDA, true},
        {"width=40", SYSTEM_NV12, RIG_CUDA "; " RIG_SYSTEM, false},
        {"width=40", CUDA_NV12, NULL, false},
        {"width=40", CUDA_NV12, "video/x-raw(ANY)", false},
        {"width=40", CUDA_NV12, RIG_CUDA ",width=[48,64]; " RIG_SYSTEM, false},
        {"", CUDA_NV12, NULL, true},
        {"view=energy", CUDA_NV12, NULL, false},
        {"", CUDA_NV12, RIG_CUDA ",width=40", true},
        {"", RIG_CUDA ",format=P016_LE" FIELDS, NULL, true},
    };

    standin_reset(standin_default_machine());
    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *properties = g_strconcat("backend=auto ", cases[i].properties, NULL);
        const Harness h = harness_new(properties, cases[i].in, cases[i].sink);
        g_autoptr(GstCaps) caps = gst_pad_get_current_caps(h.gst->sinkpad);

        CHECK(caps);
        CHECK_EQUAL(has_cuda(caps), cases[i].is_cuda);
        harness_free(h);
    }
}

static void what_cannot_be_carved_in_cuda_memory_is_refused_by_name(void)
{
    static const struct {
        const char *properties, *in, *words;
        size_t memory;
    } cases[] = {
        {"backend=cpu width=40", CUDA_NV12, "CUDAMemory can only pass", 1 << 30},
        {"backend=auto width=40", RIG_CUDA ",format=GRAY8" FIELDS, "CUDAMemory can only pass",
         1 << 30},
        {"backend=auto width=40", CUDA_NV12, "Out of CUDA memory", 1000},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        StandinMachine machine = standin_default_machine();

        machine.memory = cases[i].memory;
        standin_reset(machine);
        const Harness h = harness_new(cases[i].properties, cases[i].in, NULL);
        CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_new()), GST_FLOW_NOT_NEGOTIATED);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, cases[i].words), 1);
        harness_free(h);
    }
}

static void upstream_gets_a_pool_without_a_limit(void)
{
    static const char *const cases[] = {"width=40 lookahead=200000000", ""};

    standin_reset(standin_default_machine());
    for (int i = 0; i < COUNT(cases); i++) {
        Rig *rig = rig_new(cases[i], RIG_CUDA, RIG_SYSTEM, true);
        g_autoptr(GstCaps) caps = gst_caps_from_string(CUDA_NV12);
        GstQuery *query = gst_query_new_allocation(caps, TRUE);
        GstBufferPool *pool;
        guint min, max;

        rig_set_caps(rig, "NV12", (CarveSize){64, 48});
        CHECK(gst_pad_peer_query(rig->gpu.gst->srcpad, query));
        CHECK(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
        gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, &min, &max);
        CHECK(GST_CUDA_BUFFER_POOL(pool)->context == rig->context);
        CHECK_EQUAL(min + max, 0);
        gst_object_unref(pool);
        gst_query_unref(query);
        rig_free(rig);
    }
}

/* Returns the context that the element names to its neighbours, without a reference. */
static GstCudaContext *context_of(Harness h)
{
    g_autoptr(GstQuery) query = gst_query_new_context(GST_CUDA_CONTEXT_TYPE);
    GstCudaContext *found = NULL;
    GstContext *context;

    CHECK(gst_pad_peer_query(h.gst->srcpad, query));
    gst_query_parse_context(query, &context);
    CHECK(gst_cuda_handle_set_context(h.element, context, -1, &found));
    gst_object_unref(found);
    return found;
}

static void only_a_context_on_a_fit_and_allowed_gpu_is_shared(void)
{
    static const struct {
        const char *properties;
        int first_capability;
        bool is_shared;
    } cases[] = {{"", 90, true},
                 {"cuda-device-id=0", 90, true},
                 {"cuda-device-id=1", 90, false},
                 {"", 52, false}};

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *properties =
            g_strconcat("backend=auto width=40 ", cases[i].properties, NULL);
        StandinMachine machine = standin_default_machine();
        guint id;

        machine.n_devices = 2;
        machine.capability[0] = cases[i].first_capability;
        standin_reset(machine);
        const Harness h = harness_new(properties, NULL, RIG_CUDA);
        GstCudaContext *first = gst_cuda_context_new(0);
        GstContext *context = gst_context_new_cuda_context(first);

        gst_element_set_context(h.element, context);
        harness_set_input_caps(h, CUDA_NV12);
        CHECK_EQUAL(context_of(h) == first, cases[i].is_shared);
        g_object_get(context_of(h), "cuda-device-id", &id, NULL);
        CHECK_EQUAL(id, !cases[i].is_shared);
        harness_free(h);
        gst_context_unref(context);
        gst_object_unref(first);
        CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
    }
}

static void a_context_that_comes_before_the_start_is_the_only_one(void)
{
    standin_reset(standin_default_machine());
    GstCudaContext *shared = rig_new_context();
    GstContext *context = gst_context_new_cuda_context(shared);
    GstElement *element = gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));

    gst_element_set_context(element, context);
    CHECK(gst_element_set_state(element, GST_STATE_PAUSED) == GST_STATE_CHANGE_SUCCESS);
    CHECK_EQUAL(standin_counts().live, 2); /* that context, and the kernels */
    gst_element_set_state(element, GST_STATE_NULL);
    gst_object_unref(element);
    gst_context_unref(context);
    gst_object_unref(shared);
    CHECK_EQUAL(standin_counts().live + standin_counts().misuses, 0);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_decoder_is_offered_cuda_memory_only_if_frames_can_stay_there),
        TEST(frames_stay_in_their_memory_where_downstream_knows_it),
        TEST(what_cannot_be_carved_in_cuda_memory_is_refused_by_name),
        TEST(upstream_gets_a_pool_without_a_limit),
        TEST(only_a_context_on_a_fit_and_allowed_gpu_is_shared),
        TEST(a_context_that_comes_before_the_start_is_the_only_one),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
