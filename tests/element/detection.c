/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The built-in detectors and their model files, through the element. Tests that need a model look
 * for it in $SEAMCARVE_MODELS, and are skipped without it. */

#include <glib/gstdio.h>
#include <string.h>

#include "tests/element/harness.h"

/* A photograph of Grace Hopper, from Debian's python-matplotlib-data. */
#define PORTRAIT "/usr/share/matplotlib/mpl-data/sample_data/grace_hopper.jpg"
#define PORTRAIT_CAPS "video/x-raw,format=RGBA,width=128,height=150,pixel-aspect-ratio=1/1"

static const CarveSize scene_size = {480, 240};
static const CarveBox portrait = {330, 20, 128, 150}, face = {374, 52, 44, 50};

/* Returns the path of an installed model. If there is none, it skips the test and returns NULL. */
static gchar *need_model(const char *file)
{
    const gchar *folder = g_getenv("SEAMCARVE_MODELS");
    g_autofree gchar *path = folder ? g_build_filename(folder, file, NULL) : NULL;

    if (path && g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    test_skip("$SEAMCARVE_MODELS lacks a model");
    return NULL;
}

static bool has_model(const char *file)
{
    g_autofree gchar *path = need_model(file);
    return path != NULL;
}

/* Starts an element whose model directory holds the one file, or with NULL none, and stops it
 * again. Returns the text of its error, or else of its warning, or else NULL. */
static gchar *try_to_start(const char *mode, const char *detect, const char *file,
                           const gchar *bytes, gsize size, bool starts)
{
    g_autoptr(GstElement) element =
        gst_object_ref_sink(gst_element_factory_make("seamcarve", NULL));
    g_autoptr(GstBus) bus = gst_bus_new();
    g_autofree gchar *folder = g_dir_make_tmp("a \"folder\" ! 100%d XXXXXX", NULL);
    g_autofree gchar *path = file ? g_build_filename(folder, file, NULL) : NULL;
    g_autoptr(GError) error = NULL;

    test_case("mode=%s detect=%s, with %zu bytes of %s", mode, detect, size,
              file ? file : "nothing");
    CHECK(!path || g_file_set_contents(path, bytes, (gssize)size, NULL));
    gst_util_set_object_arg(G_OBJECT(element), "mode", mode);
    gst_util_set_object_arg(G_OBJECT(element), "detect", detect);
    g_object_set(element, "backend", CARVE_BACKEND_CPU, "model-directory", folder, NULL);
    gst_element_set_bus(element, bus);
    CHECK_EQUAL(gst_element_set_state(element, GST_STATE_PAUSED) != GST_STATE_CHANGE_FAILURE,
                starts);
    gst_element_set_state(element, GST_STATE_NULL);
    CHECK((!path || !g_unlink(path)) && !g_rmdir(folder));

    g_autoptr(GstMessage) message =
        gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING);
    CHECK(!gst_bus_pop_filtered(bus, GST_MESSAGE_ERROR | GST_MESSAGE_WARNING));
    if (!message)
        return NULL;
    CHECK_EQUAL(message->type, starts ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR);
    gst_structure_get(gst_message_get_structure(message), "gerror", G_TYPE_ERROR, &error, NULL);
    CHECK_EQUAL(error->domain, GST_RESOURCE_ERROR);
    return g_strdup(error->message);
}

/* Frees the text. */
static void check_says(gchar *text, const char *words)
{
    test_case("expecting \"%s\" in \"%s\"", words, text ? text : "");
    CHECK(text && strstr(text, words) && strstr(text, "seamcarve-install-models"));
    g_free(text);
}

/* This must be the first test that leaves detect at auto. */
static void auto_names_the_missing_models_once(void)
{
    CHECK(!try_to_start("exact", "auto", NULL, NULL, 0, true));
    CHECK(!try_to_start("steady", "none", NULL, NULL, 0, true));
    CHECK(!try_to_start("steady", "text+bars", NULL, NULL, 0, true));
    check_says(try_to_start("steady", "auto", NULL, NULL, 0, true), "\"faces\" or \"subject\"");
    CHECK(!try_to_start("reframe", "auto", NULL, NULL, 0, true));
}

static void a_named_detector_needs_its_model(void)
{
    check_says(try_to_start("steady", "faces", NULL, NULL, 0, false), "face");
    check_says(try_to_start("exact", "auto+faces", NULL, NULL, 0, false), "face");
    check_says(try_to_start("reframe", "subject+text", NULL, NULL, 0, false), "subject");
}

static void a_file_that_is_no_model_is_named(void)
{
    static const gchar zeros[4096];

    check_says(try_to_start("steady", "auto", "faces.model", zeros, 0, false),
               "faces.model\" is truncated");
    check_says(try_to_start("steady", "subject", "subject.model", zeros, sizeof zeros, false),
               "subject.model\" is not a seamcarve model");
    CHECK(!try_to_start("steady", "bars", "faces.model", zeros, sizeof zeros, true));
}

static void a_spoilt_model_is_named(void)
{
    g_autofree gchar *path = need_model("faces.model"), *bytes = NULL;
    gsize size;

    if (!path)
        return;
    CHECK(g_file_get_contents(path, &bytes, &size, NULL));
    CHECK(!try_to_start("steady", "faces", "faces.model", bytes, size, true));
    check_says(try_to_start("steady", "faces", "faces.model", bytes, size / 2, false), "truncated");
    check_says(try_to_start("steady", "subject", "subject.model", bytes, size, false),
               "another network");
    bytes[size / 2] ^= 1;
    check_says(try_to_start("steady", "auto", "faces.model", bytes, size, false), "damaged");
}

/* Takes ownership of the buffer. */
static GstBuffer *run_through(GstHarness *harness, GstBuffer *buffer)
{
    GstBuffer *result = gst_harness_push_and_pull(harness, buffer);

    CHECK(result);
    /* The copy keeps no pool alive. */
    GstBuffer *copy = gst_buffer_copy_deep(result);
    gst_buffer_unref(result);
    gst_harness_teardown(harness);
    return copy;
}

/* The portrait, off centre among gaudy tiles that the cues rate higher, in RGBA. */
static GstBuffer *paint_scene(void)
{
    GstHarness *decoder = gst_harness_new_parse(
        "jpegdec ! videoconvert ! videoscale method=lanczos add-borders=false");
    const Picture scene = picture_new(CARVE_FORMAT_RGBA, scene_size, 0);
    gchar *bytes;
    gsize size;

    CHECK(g_file_get_contents(PORTRAIT, &bytes, &size, NULL));
    gst_harness_set_caps_str(decoder, "image/jpeg,framerate=25/1", PORTRAIT_CAPS);
    g_autoptr(GstBuffer) photo = run_through(decoder, gst_buffer_new_wrapped(bytes, size));

    for (int y = 0; y < scene_size.height; y++)
        for (int x = 0; x < scene_size.width; x++) {
            Random tile = {x / 6 * 1000 + y / 6};
            for (int c = 0; c < 4; c++)
                picture_pixel(scene, x, y)[c] =
                    x >= portrait.x - 20 || c == 3 ? 128 : 255 * random_between(&tile, 0, 1);
        }
    for (int y = 0; y < portrait.height; y++)
        gst_buffer_extract(photo, 4 * portrait.width * y,
                           picture_pixel(scene, portrait.x, portrait.y + y), 4 * portrait.width);

    GstBuffer *buffer =
        gst_buffer_new_memdup(scene.plane.data, scene.plane.stride * scene_size.height);
    picture_free(scene);
    return buffer;
}

/* A way to store the scene. */
typedef struct Storage {
    const char *format;
    const char *tag; /* may be NULL */
    /* What is done to the upright scene, in this order. */
    bool mirrors_x, mirrors_y, transposes;
} Storage;

static CarveBox stored_box(Storage storage, CarveBox box)
{
    if (storage.mirrors_x)
        box.x = scene_size.width - box.x - box.width;
    if (storage.mirrors_y)
        box.y = scene_size.height - box.y - box.height;
    return storage.transposes ? (CarveBox){box.y, box.x, box.height, box.width} : box;
}

static gchar *caps_for(const char *format, CarveBox frame)
{
    return g_strdup_printf("video/x-raw,format=%s,width=%d,height=%d,framerate=25/1", format,
                           frame.width, frame.height);
}

/* Halves the scene's upright width, and returns the last of a few frames. It has a region meta
 * where the face went, which has not steered. */
static GstBuffer *carve_scene(Storage storage, const char *properties)
{
    const CarveBox whole = {0, 0, scene_size.width, scene_size.height},
                   box = stored_box(storage, face);
    g_autofree gchar *upright_caps = caps_for("RGBA", whole),
                     *caps = caps_for(storage.format, stored_box(storage, whole));
    g_autofree gchar *steps = g_strdup_printf(
        "videoflip video-direction=%s ! videoflip video-direction=%s ! videoflip "
        "video-direction=%s ! videoconvert",
        storage.mirrors_x ? "horiz" : "identity", storage.mirrors_y ? "vert" : "identity",
        storage.transposes ? "ul-lr" : "identity");
    g_autofree gchar *all =
        g_strdup_printf("n-threads=1 roi-types= %s=%d %s", storage.transposes ? "height" : "width",
                        scene_size.width / 2, properties);
    GstHarness *store = gst_harness_new_parse(steps);

    gst_harness_set_caps_str(store, upright_caps, caps);
    g_autoptr(GstBuffer) stored = run_through(store, paint_scene());
    gst_buffer_add_video_region_of_interest_meta(stored, "marker", box.x, box.y, box.width,
                                                 box.height);

    const Harness h = harness_new(all, caps, NULL);
    GstBuffer *result = NULL;
    if (storage.tag)
        CHECK(gst_harness_push_event(h.gst, gst_event_new_tag(gst_tag_list_new(
                                                GST_TAG_IMAGE_ORIENTATION, storage.tag, NULL))));
    for (int i = 0; i < 2; i++) {
        GstBuffer *frame = gst_buffer_copy(stored);
        GST_BUFFER_PTS(frame) = i * HARNESS_FRAME;
        gst_clear_buffer(&result);
        result = gst_harness_push_and_pull(h.gst, frame);
        CHECK(result);
    }
    harness_free(h);
    test_case("%s, in %s with the tag %s", properties, storage.format,
              storage.tag ? storage.tag : "absent");
    return result;
}

/* The face's width over its height in the output, as a share of that in the input. */
static double face_shape(Storage storage, const char *properties)
{
    g_autoptr(GstBuffer) result = carve_scene(storage, properties);
    const GstVideoRegionOfInterestMeta *roi = gst_buffer_get_video_region_of_interest_meta(result);

    if (!roi)
        return 0;
    return (storage.transposes ? (double)roi->h / roi->w : (double)roi->w / roi->h) * face.height /
           face.width;
}

static void check_face_is_kept(Storage storage, const char *properties)
{
    CHECK_WITHIN(face_shape(storage, properties), 0.95, 1.05);
}

static void a_real_face_keeps_its_shape_in_rgb_and_yuv(void)
{
    static const char *const formats[] = {"RGB", "BGRx", "I420", "NV12", "P010_10LE"};

    if (!has_model("faces.model"))
        return;
    for (int i = 0; i < COUNT(formats); i++) {
        CHECK_WITHIN(face_shape((Storage){formats[i]}, "detect=none"), 0, 0.7);
        check_face_is_kept((Storage){formats[i]}, "detect=faces");
    }
}

static void faces_are_kept_by_default_but_in_exact_mode_only_if_named(void)
{
    const Storage rgba = {"RGBA"};

    if (!has_model("faces.model"))
        return;
    check_face_is_kept(rgba, "detect=auto");
    check_face_is_kept(rgba, "detect=auto mode=reframe");
    CHECK_WITHIN(face_shape(rgba, "detect=auto mode=exact"), 0, 0.7);
    check_face_is_kept(rgba, "detect=faces mode=exact");
}

static void a_turned_face_is_found_by_its_tag(void)
{
    static const Storage storages[] = {
        {"I420", "rotate-0"},
        {"RGB", "flip-rotate-0", .mirrors_x = true},
        {"I420", "flip-rotate-180", .mirrors_y = true},
        {"RGB", "rotate-180", .mirrors_x = true, .mirrors_y = true},
        {"RGB", "flip-rotate-270", .transposes = true},
        {"I420", "rotate-90", .mirrors_x = true, .transposes = true},
        {"RGB", "rotate-270", .mirrors_y = true, .transposes = true},
        {"I420", "flip-rotate-90", .mirrors_x = true, .mirrors_y = true, .transposes = true},
    };

    if (!has_model("faces.model"))
        return;
    for (int i = 0; i < COUNT(storages); i++) {
        CHECK_WITHIN(face_shape(storages[i], "detect=none"), 0, 0.7);
        check_face_is_kept(storages[i], "detect=faces");
    }
}

static void the_detections_view_marks_the_face(void)
{
    if (!has_model("faces.model"))
        return;

    g_autoptr(GstBuffer) plain = carve_scene((Storage){"RGBA"}, "view=detections detect=none");
    g_autoptr(GstBuffer) marked = carve_scene((Storage){"RGBA"}, "view=detections detect=faces");
    const int width = scene_size.width / 2;
    int n_changed[2] = {0}; /* left of the portrait, and from there on */

    for (int i = 0; i < width * scene_size.height; i++) {
        guint8 pixel[4];
        CHECK_EQUAL(gst_buffer_extract(plain, 4 * i, pixel, sizeof pixel), sizeof pixel);
        n_changed[i % width >= portrait.x / 2] +=
            gst_buffer_memcmp(marked, 4 * i, pixel, sizeof pixel) != 0;
    }
    CHECK_EQUAL(n_changed[0], 0);
    CHECK(n_changed[1] >= face.width + face.height);
}

static void check_live_source_is_not_delayed(const char *properties)
{
    const Harness h =
        harness_new(properties, "video/x-raw,width=320,height=180,framerate=25/1", NULL);

    gst_harness_set_upstream_latency(h.gst, 7);
    for (int i = 0; i < 15; i++) {
        harness_push(h, i, 1);
        CHECK_EQUAL(harness_waiting(h), i + 1);
    }
    CHECK_EQUAL(gst_harness_query_latency(h.gst), 7);
    harness_free(h);
}

static void detectors_add_no_latency_to_a_live_source(void)
{
    check_live_source_is_not_delayed("width=300 detect=none");
    check_live_source_is_not_delayed("width=300 detect=text+bars");
}

static void networks_add_no_latency_to_a_live_source(void)
{
    if (!has_model("faces.model") || !has_model("subject.model"))
        return;
    check_live_source_is_not_delayed("width=300 detect=faces+subject+text+bars");
    check_live_source_is_not_delayed("width=300 detect=faces+subject mode=reframe");
    check_live_source_is_not_delayed("width=300 detect=faces mode=exact");
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(auto_names_the_missing_models_once),
        TEST(a_named_detector_needs_its_model),
        TEST(a_file_that_is_no_model_is_named),
        TEST(a_spoilt_model_is_named),
        TEST(a_real_face_keeps_its_shape_in_rgb_and_yuv),
        TEST(faces_are_kept_by_default_but_in_exact_mode_only_if_named),
        TEST(a_turned_face_is_found_by_its_tag),
        TEST(the_detections_view_marks_the_face),
        TEST(detectors_add_no_latency_to_a_live_source),
        TEST(networks_add_no_latency_to_a_live_source),
    };
    return harness_main(tests, COUNT(tests), argc, argv);
}
