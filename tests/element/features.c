/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps that say more than a format and a size: other kinds of memory, overlays and stereo. */

#include <gst/base/gstbasetransform.h>

#include "tests/element/harness.h"

#define FIELDS ",width=64,height=48,framerate=25/1"
#define GL_CAPS "video/x-raw(memory:GLMemory),format=RGBA" FIELDS
#define OVERLAY_CAPS                                                                               \
    "video/x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition),format=I420" FIELDS

static void other_memory_passes_through_in_any_format(void)
{
    static const char *const caps[] = {GL_CAPS, "video/x-raw(memory:DMABuf),format=v210" FIELDS};
    static const char *const properties[] = {"", "width=64", "aspect-ratio=4/3", "mode=exact"};

    for (int i = 0; i < COUNT(caps) * COUNT(properties); i++) {
        const Harness h = harness_new(properties[i / COUNT(caps)], caps[i % COUNT(caps)], NULL);
        g_autoptr(GstCaps) expected = gst_caps_from_string(caps[i % COUNT(caps)]),
                           got = gst_pad_get_current_caps(h.gst->sinkpad);
        g_autoptr(GstBuffer) input = gst_buffer_new();

        CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_ref(input)), GST_FLOW_OK);
        g_autoptr(GstBuffer) output = gst_harness_try_pull(h.gst);
        CHECK(output == input && gst_caps_is_subset(got, expected));
        harness_free(h);
    }
}

static void upstream_is_offered_other_memory_only_if_it_can_pass(void)
{
    static const struct {
        const char *properties, *caps;
        gboolean is_offered;
    } cases[] = {
        {"", GL_CAPS, TRUE},
        {"width=64", GL_CAPS, TRUE},
        {"aspect-ratio=4/3", GL_CAPS, TRUE},
        {"width=40", GL_CAPS, FALSE},
        {"height=40", GL_CAPS, FALSE},
        {"aspect-ratio=1/1", GL_CAPS, FALSE},
        {"aspect-ratio=1/1", "video/x-raw(memory:GLMemory)", FALSE},
        {"width=40", "video/x-raw(memory:GLMemory)", FALSE},
        {"height=40", "video/x-raw(memory:GLMemory),height=[1,4096]", FALSE},
        {"view=energy", GL_CAPS, FALSE},
        {"width=40", OVERLAY_CAPS, TRUE},
        {"", "video/x-raw,format=v210" FIELDS, FALSE},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        const Harness h = harness_new(cases[i].properties, NULL, "video/x-raw(ANY)");
        g_autoptr(GstCaps) filter = gst_caps_from_string(cases[i].caps),
                           filtered = gst_pad_peer_query_caps(h.gst->srcpad, filter),
                           all = gst_pad_peer_query_caps(h.gst->srcpad, NULL);

        test_case("%s, %s", cases[i].properties, cases[i].caps);
        CHECK_EQUAL(!gst_caps_is_empty(filtered), cases[i].is_offered);
        CHECK(cases[i].is_offered || !gst_caps_can_intersect(all, filter));
        CHECK(gst_caps_features_is_equal(gst_caps_get_features(all, 0),
                                         GST_CAPS_FEATURES_MEMORY_SYSTEM_MEMORY));
        harness_free(h);
    }
}

static void a_pipeline_with_other_memory_links_and_plays(void)
{
    static const char *const properties[] = {"", "width=64", "aspect-ratio=4/3"};

    for (int i = 0; i < COUNT(properties); i++) {
        g_autofree gchar *description =
            g_strconcat("fakesrc num-buffers=3 ! " GL_CAPS " ! queue ! seamcarve ", properties[i],
                        " ! fakesink", NULL);
        g_autoptr(GError) error = NULL;
        g_autoptr(GstElement) pipeline = gst_object_ref_sink(gst_parse_launch(description, &error));

        CHECK(!error);
        harness_run_to_the_end(pipeline);
        gst_element_set_state(pipeline, GST_STATE_NULL);
    }
}

/* Upstream either gives way to system memory, or ends its negotiation with the same caps. */
static void a_later_change_asks_upstream_for_system_memory(void)
{
    for (int i = 0; i < 4; i++) {
        const Harness h = harness_new("lookahead=0", GL_CAPS, NULL);
        g_autoptr(GstCaps) caps = gst_caps_from_string(GL_CAPS);
        g_autoptr(GstQuery) allocation = gst_query_new_allocation(caps, FALSE);

        CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_new()), GST_FLOW_OK);
        gst_pad_check_reconfigure(h.gst->srcpad);
        gst_util_set_object_arg(G_OBJECT(h.element), i % 2 ? "view" : "width",
                                i % 2 ? "energy" : "40");
        for (int frame = 0; frame < 2; frame++)
            CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_new()), GST_FLOW_OK);
        CHECK(gst_pad_check_reconfigure(h.gst->srcpad));
        CHECK_EQUAL(gst_harness_buffers_received(h.gst), 3);

        if (i < 2)
            gst_harness_set_src_caps_str(h.gst, "video/x-raw,format=RGBA" FIELDS);
        else
            gst_pad_peer_query(h.gst->srcpad, allocation);
        const GstFlowReturn flow =
            gst_harness_push(h.gst, gst_buffer_new_memdup((guint32[64 * 48]){0}, 64 * 48 * 4));
        CHECK_EQUAL(flow == GST_FLOW_OK, i < 2);
        CHECK_EQUAL(gst_base_transform_is_passthrough(GST_BASE_TRANSFORM(h.element)), i >= 2);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "memory:GLMemory can only pass"),
                    i >= 2);
        harness_free(h);
    }
}

static void carving_other_memory_is_refused_by_name(void)
{
    static const char *const properties[] = {"width=40", "aspect-ratio=1/1", "view=energy"};

    for (int i = 0; i < COUNT(properties); i++) {
        const Harness h = harness_new(properties[i], GL_CAPS, NULL);

        CHECK_EQUAL(gst_harness_push(h.gst, gst_buffer_new()), GST_FLOW_NOT_NEGOTIATED);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_ERROR, "memory:GLMemory can only pass"), 1);
        harness_free(h);
    }
}

static void frames_with_the_overlay_feature_are_carved(void)
{
    const Harness h = harness_new("width=40", OVERLAY_CAPS, NULL);
    g_autoptr(GstCaps) caps = gst_pad_get_current_caps(h.gst->sinkpad);

    harness_push(h, 0, 1);
    harness_expect(h, 0, (CarveSize){64, 48}, (CarveSize){40, 48});
    CHECK(gst_caps_features_contains(gst_caps_get_features(caps, 0),
                                     GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION));
    harness_free(h);
}

static void carving_packed_stereo_warns_once(void)
{
    static const struct {
        const char *mode;
        int n_warnings;
    } cases[] = {
        {"side-by-side", 1},
        {"side-by-side-quincunx", 1},
        {"column-interleaved", 1},
        {"row-interleaved", 1},
        {"top-bottom", 1},
        {"checkerboard", 1},
        {"mono", 0},
        {"left", 0},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        g_autofree gchar *caps = g_strconcat(HARNESS_CAPS ",multiview-mode=", cases[i].mode, NULL);
        const Harness h = harness_new("", caps, NULL);

        harness_push(h, 0, 1);
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, NULL), 0);
        for (int frame = 1; frame < 3; frame++) {
            g_object_set(h.element, "width", 20 * frame, NULL);
            harness_push(h, frame, 1);
        }
        CHECK_EQUAL(harness_messages(h, GST_MESSAGE_WARNING, cases[i].mode), cases[i].n_warnings);
        harness_free(h);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(other_memory_passes_through_in_any_format),
        TEST(upstream_is_offered_other_memory_only_if_it_can_pass),
        TEST(a_pipeline_with_other_memory_links_and_plays),
        TEST(a_later_change_asks_upstream_for_system_memory),
        TEST(carving_other_memory_is_refused_by_name),
        TEST(frames_with_the_overlay_feature_are_carved),
        TEST(carving_packed_stereo_warns_once),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
