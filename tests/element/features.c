/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Caps that say more than a format and a size: other kinds of memory, overlays and stereo. */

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
        TEST(carving_other_memory_is_refused_by_name),
        TEST(frames_with_the_overlay_feature_are_carved),
        TEST(carving_packed_stereo_warns_once),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
