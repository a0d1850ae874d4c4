/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Frames in CUDA memory come out with the bytes that the CPU makes of them in system memory. */

#include "gst/gstseamcarvecuda.h"
#include "tests/element/cuda_rig.h"
#include "tests/support/video.h"

#define HOLDING "lookahead=80000000 max-frame-delay=2 "
#define NARROWER HOLDING "width=60"

enum {
    N_FRAMES = 4, /* enough to hold some, and to use each output buffer again */
};

static const CarveSize usual = {64, 48}, odd = {63, 47};

static const char *const sides[][2] = {
    {RIG_CUDA, RIG_CUDA}, {RIG_CUDA, RIG_SYSTEM}, {RIG_SYSTEM, RIG_CUDA}};

static void check_stream(const char *properties, const char *format, CarveSize size, int side)
{
    Rig *rig = rig_new(properties, sides[side][0], sides[side][1], true);
    CarveBackend backend;

    test_case("%s, %s of %dx%d, from %s to %s", properties, format, size.width, size.height,
              sides[side][0], sides[side][1]);
    rig_set_caps(rig, format, size);
    rig_run(rig, N_FRAMES);
    rig_check(rig);
    g_object_get(rig->gpu.element, "active-backend", &backend, NULL);
    CHECK_EQUAL(backend, CARVE_BACKEND_CUDA);
    rig_free(rig);
}

static void every_mode_and_layout_matches_with_detectors(void)
{
    static const char *const properties[] = {
        "mode=steady width=48",
        "mode=auto width=28",
        "mode=exact width=60 height=46 detect=none",
        "mode=exact width=62",
        "mode=reframe width=28 layout=auto",
        "mode=reframe width=28 layout=window",
        "mode=reframe width=28 layout=stack",
        "mode=reframe width=28 layout=fit",
    };

    if (!needs_models())
        return;
    for (int i = 0; i < COUNT(properties); i++) {
        g_autofree gchar *all =
            g_strconcat(HOLDING "detect=faces+subject+text+bars ", properties[i], NULL);

        /* A slow build takes every third. */
        if (i % (3 / test_scaled(3)) == test_variant.value % (3 / test_scaled(3)))
            check_stream(all, test_variant.name, usual, 0);
    }
}

static void either_side_may_be_system_memory(void)
{
    for (int side = 1; side < COUNT(sides); side++) {
        check_stream(NARROWER, test_variant.name, odd, side);
        check_stream(NARROWER " mode=exact", test_variant.name, odd, side);
    }
}

static void frames_that_keep_their_size_only_move(void)
{
    for (int side = 0; side < COUNT(sides); side++)
        check_stream("mode=reframe layout=fit", test_variant.name, odd, side);
}

static void an_odd_width_keeps_its_last_pair_of_pixels(void)
{
    for (int side = 1; side < COUNT(sides); side++)
        check_stream("", "UYVY", odd, side);
}

static void every_offered_format_matches_at_random_sizes(void)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    g_autoptr(GstPad) pad = gst_element_get_static_pad(element, "sink");
    g_autoptr(GstCaps) caps = gst_pad_get_pad_template_caps(pad);
    const GValue *formats = gst_structure_get_value(gst_caps_get_structure(caps, 1), "format");
    const int n_formats = (int)gst_value_list_get_size(formats);

    CHECK(gst_caps_features_contains(gst_caps_get_features(caps, 1), GST_SEAM_CARVE_CUDA_FEATURE));
    for (int i = 0; i < test_amount(n_formats, 10 * n_formats); i++) {
        /* GStreamer itself lays I420 out wrongly at an odd height in 1.22, and NV21 in 1.24. */
        const CarveSize size = {test_between(8, 40), 2 * test_between(4, 16)};
        g_autofree gchar *properties = g_strdup_printf(
            HOLDING "mode=%s width=%d height=%d", test_between(0, 1) ? "exact" : "steady",
            size.width + test_between(-3, 3), size.height + 2 * test_between(-1, 1));

        check_stream(properties,
                     g_value_get_string(gst_value_list_get_value(formats, i % n_formats)), size,
                     test_between(0, COUNT(sides) - 1));
    }
}

static void sizes_and_views_change_in_mid_stream(void)
{
    for (int is_exact = 0; is_exact < 2; is_exact++) {
        Rig *rig = rig_new(is_exact ? NARROWER " mode=exact" : NARROWER, RIG_CUDA, RIG_CUDA, true);

        rig_set_caps(rig, "NV12", usual);
        rig_run(rig, 3);
        rig_set_property(rig, "width", "56");
        rig_run(rig, 2);
        rig_set_caps(rig, "P010_10LE", (CarveSize){58, 30});
        rig_run(rig, 2);
        rig_set_property(rig, "view", "energy");
        rig_run(rig, 2);
        rig_set_property(rig, "view", "result");
        rig_set_property(rig, "width", "58");
        rig_run(rig, 2);
        rig_set_property(rig, "width", "54");
        rig_run(rig, 2);
        rig_check(rig);
        rig_free(rig);
    }
}

static GstCudaContext *context_of_result(const Rig *rig, guint index)
{
    return GST_CUDA_MEMORY_CAST(gst_buffer_peek_memory(rig->results->pdata[index], 0))->context;
}

static void a_context_that_was_not_announced_is_followed(void)
{
    Rig *rig = rig_new(NARROWER, RIG_CUDA, RIG_CUDA, false);

    rig_set_caps(rig, "NV12", usual);
    rig_run(rig, N_FRAMES);
    rig_check(rig);
    CHECK(context_of_result(rig, 0) == rig->context);
    rig_free(rig);
}

static void frames_from_elsewhere_in_mid_stream_are_copied(void)
{
    Rig *rig = rig_new(NARROWER, RIG_CUDA, RIG_CUDA, true);
    GstCudaContext *foreign = rig_new_context();

    rig_set_caps(rig, "NV12", usual);
    rig_run(rig, 3);
    rig_use_pool(rig, foreign, 0);
    rig_run(rig, 3);
    rig->in = RIG_SYSTEM;
    rig_run(rig, 2);
    rig_check(rig);
    CHECK(context_of_result(rig, 7) == rig->context);
    rig_free(rig);
    gst_object_unref(foreign);
}

static void a_decoder_with_one_surface_is_not_starved(void)
{
    for (int is_lent = 0; is_lent < 2; is_lent++) {
        Rig *rig = rig_new("lookahead=200000000 width=60", RIG_CUDA, RIG_CUDA, true);

        rig_set_caps(rig, "NV12", usual);
        rig_use_pool(rig, rig->context, is_lent ? 0 : 1);
        for (int i = 0; i < 8; i++) {
            g_autoptr(GstBuffer) surface = rig_decode(rig, rig_paint(rig, usual));
            GstMemory *memory = gst_buffer_peek_memory(surface, 0);
            GstBuffer *input = is_lent ? gst_buffer_copy(surface) : gst_buffer_ref(surface);

            /* The memory knows its own pitch. */
            if (is_lent && i % 2)
                CHECK(gst_buffer_remove_meta(input, &gst_buffer_get_video_meta(input)->meta));
            CHECK_EQUAL(gst_harness_push(rig->gpu.gst, input), GST_FLOW_OK);
            CHECK(gst_buffer_is_writable(surface) && GST_MINI_OBJECT_REFCOUNT_VALUE(memory) == 1);
            rig_encode(rig);
        }
        CHECK_EQUAL(rig->results->len, 3);
        rig_check(rig);
        rig_free(rig);
    }
}

static void crops_and_regions_survive_every_copy(void)
{
    for (int i = 0; i < 3; i++) {
        Rig *rig = rig_new(i < 2 ? NARROWER : "", RIG_CUDA, i < 2 ? RIG_CUDA : RIG_SYSTEM, true);
        g_autoptr(GstCaps) stored =
            gst_caps_from_string(RIG_CUDA ",format=NV12,width=80,height=60");

        rig_set_caps(rig, "NV12", usual);
        rig->pool = rig_new_pool(rig->context, stored, i == 1 ? 1 : 0);
        for (int n = 0; n < N_FRAMES; n++) {
            GstBuffer *frame = rig_paint(rig, (CarveSize){80, 60});
            GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta(frame);

            crop->x = crop->y = 2 * n;
            crop->width = usual.width;
            crop->height = usual.height;
            gst_buffer_add_video_region_of_interest_meta(frame, "face", 30, 10, 20, 20);
            CHECK_EQUAL(gst_harness_push(rig->gpu.gst, rig_decode(rig, frame)), GST_FLOW_OK);
            rig_encode(rig);
        }
        rig_check(rig);
        rig_free(rig);
    }
}

static void keep_frame(GstElement *sink, GstBuffer *buffer, GstPad *pad, GPtrArray *frames)
{
    g_ptr_array_add(frames, gst_buffer_copy_deep(buffer));
}

static GstPadProbeReturn note_context(GstPad *pad, GstPadProbeInfo *info, gpointer context)
{
    GstMemory *memory = gst_buffer_peek_memory(GST_PAD_PROBE_INFO_BUFFER(info), 0);

    *(gpointer *)context =
        gst_is_cuda_memory(memory) ? GST_CUDA_MEMORY_CAST(memory)->context : NULL;
    return GST_PAD_PROBE_OK;
}

static GPtrArray *run_three_in_a_row(const char *backend, const char *memory)
{
    g_autofree gchar *description = g_strdup_printf(
        "videotestsrc num-buffers=6 pattern=ball ! video/x-raw,format=NV12,width=64,height=48 ! "
        "seamcarve name=0 backend=%1$s detect=none width=60 ! %2$s ! queue ! "
        "seamcarve name=1 backend=%1$s mode=exact width=58 ! %2$s ! queue ! "
        "seamcarve name=2 backend=%1$s detect=none mode=reframe width=28 ! "
        "fakesink name=sink signal-handoffs=true",
        backend, memory);
    g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(description, NULL)),
                          sink = gst_bin_get_by_name(GST_BIN(pipeline), "sink");
    GPtrArray *frames = g_ptr_array_new_with_free_func((GDestroyNotify)gst_buffer_unref);
    gpointer contexts[3];

    for (int i = 0; i < 3; i++) {
        g_autoptr(GstElement) element =
            gst_bin_get_by_name(GST_BIN(pipeline), (const char[]){(char)('0' + i), 0});
        gst_pad_add_probe(element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, note_context,
                          &contexts[i], NULL);
    }
    g_signal_connect(sink, "handoff", G_CALLBACK(keep_frame), frames);
    harness_run_to_the_end(pipeline);
    gst_element_set_state(pipeline, GST_STATE_NULL);
    CHECK_EQUAL(contexts[0] != NULL, g_str_equal(memory, RIG_CUDA));
    CHECK(contexts[1] == contexts[0] && !contexts[2]);
    CHECK_EQUAL(frames->len, 6);
    return frames;
}

static void elements_in_a_pipeline_share_one_context(void)
{
    g_autoptr(GPtrArray) got = run_three_in_a_row("auto", RIG_CUDA),
                         expected = run_three_in_a_row("cpu", RIG_SYSTEM);

    for (guint i = 0; i < got->len; i++)
        rig_check_same_picture(got->pdata[i], expected->pdata[i]);
}

int main(int argc, char **argv)
{
    static const TestVariant formats[] = {{"NV12", 0}, {"P010_10LE", 1}, {"RGBA", 2}, {NULL}};
    static const Test by_format[] = {
        TEST(every_mode_and_layout_matches_with_detectors),
        TEST(either_side_may_be_system_memory),
        TEST(frames_that_keep_their_size_only_move),
    };
    static const Test once[] = {
        TEST(an_odd_width_keeps_its_last_pair_of_pixels),
        TEST(every_offered_format_matches_at_random_sizes),
        TEST(sizes_and_views_change_in_mid_stream),
        TEST(a_context_that_was_not_announced_is_followed),
        TEST(frames_from_elsewhere_in_mid_stream_are_copied),
        TEST(a_decoder_with_one_surface_is_not_starved),
        TEST(crops_and_regions_survive_every_copy),
        TEST(elements_in_a_pipeline_share_one_context),
    };
    static const TestGroup groups[] = {{by_format, COUNT(by_format), formats}, {once, COUNT(once)}};

    return harness_main_groups(groups, COUNT(groups), argc, argv);
}
