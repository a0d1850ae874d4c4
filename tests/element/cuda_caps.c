/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* When the element agrees to CUDA memory, and which context and pools it uses. */

#include "tests/cuda/standin/standin.h"
#include "tests/element/cuda_rig.h"

#define FIELDS ",width=64,height=48,framerate=25/1"
#define CUDA_NV12 RIG_CUDA ",format=NV12" FIELDS
#define SYSTEM_NV12 RIG_SYSTEM ",format=NV12" FIELDS

/* What decoders ask with. A videoconvert adds every format in system memory. */
#define H264 RIG_CUDA ",format=NV12; " RIG_SYSTEM ",format=NV12"
#define H265_FORMATS ",format={NV12,P010_10LE,P016_LE}"
#define H265 RIG_CUDA H265_FORMATS "; " RIG_SYSTEM H265_FORMATS
#define CONVERTED "; " RIG_SYSTEM

static bool has_cuda(const GstCaps *caps)
{
    for (guint i = 0; i < gst_caps_get_size(caps); i++)
        if (gst_caps_features_contains(gst_caps_get_features(caps, i),
                                       GST_CAPS_FEATURE_MEMORY_CUDA_MEMORY))
            return true;
    return false;
}

static void a_decoder_is_offered_cuda_memory_only_where_that_works(void)
{
    static const struct {
        const char *properties, *decoder, *sink;
        int n_gpus;
        bool is_offered;
    } cases[] = {
        {"backend=auto width=40", H264, RIG_CUDA, 1, true},
        {"backend=cuda width=40", H264, RIG_SYSTEM, 1, true},
        {"backend=auto view=energy", H264, RIG_SYSTEM, 1, true},
        {"backend=auto width=40", H265, RIG_CUDA H265_FORMATS, 1, true},
        {"backend=auto width=40", H264 CONVERTED, RIG_SYSTEM ",format=NV12", 1, true},
        {"backend=auto width=40", H264 CONVERTED, RIG_SYSTEM ",format=I420", 1, false},
        {"backend=auto width=40", H265 CONVERTED, RIG_SYSTEM ",format=NV12", 1, false},
        {"backend=auto width=40", H265 CONVERTED, RIG_CUDA, 1, false},
        {"backend=cpu width=40", H264, RIG_CUDA CONVERTED, 1, false},
        {"backend=auto width=40", H264, RIG_CUDA CONVERTED, 0, false},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        StandinMachine machine = standin_default_machine();

        machine.n_devices = cases[i].n_gpus;
        standin_reset(machine);
        const Harness h = harness_new(cases[i].properties, NULL, cases[i].sink);
        g_autoptr(GstCaps) filter = gst_caps_from_string(cases[i].decoder),
                           offer = gst_pad_peer_query_caps(h.gst->srcpad, filter);

        test_case("case %d", i);
        CHECK(!gst_caps_is_empty(offer));
        CHECK_EQUAL(has_cuda(offer), cases[i].is_offered);
        harness_free(h);
    }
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

static void upstream_gets_a_pool_with_room_for_the_lookahead(void)
{
    static const struct {
        const char *properties;
        guint min;
    } cases[] = {
        {"width=40 lookahead=200000000", 6}, {"width=40 lookahead=4000000000", 62}, {"", 0}};

    standin_reset(standin_default_machine());
    for (int i = 0; i < COUNT(cases); i++) {
        Rig *rig = rig_new(cases[i].properties, RIG_CUDA, RIG_SYSTEM, true);
        g_autoptr(GstCaps) caps = gst_caps_from_string(CUDA_NV12);
        GstQuery *query = gst_query_new_allocation(caps, TRUE);
        GstBufferPool *pool;
        guint min, max;

        rig_set_caps(rig, "NV12", (CarveSize){64, 48});
        CHECK(gst_pad_peer_query(rig->gpu.gst->srcpad, query));
        CHECK(gst_query_find_allocation_meta(query, GST_VIDEO_META_API_TYPE, NULL));
        gst_query_parse_nth_allocation_pool(query, 0, &pool, NULL, &min, &max);
        CHECK(GST_CUDA_BUFFER_POOL(pool)->context == rig->context);
        CHECK_EQUAL(min, cases[i].min);
        CHECK_EQUAL(max, 0);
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
        TEST(a_decoder_is_offered_cuda_memory_only_where_that_works),
        TEST(frames_stay_in_their_memory_where_downstream_knows_it),
        TEST(what_cannot_be_carved_in_cuda_memory_is_refused_by_name),
        TEST(upstream_gets_a_pool_with_room_for_the_lookahead),
        TEST(only_a_context_on_a_fit_and_allowed_gpu_is_shared),
        TEST(a_context_that_comes_before_the_start_is_the_only_one),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
