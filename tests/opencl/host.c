/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests how the back end uses OpenCL, within a device's limits, and what it does when a call fails.
 */

#include <string.h>

#include "tests/opencl/spy.h"
#include "tests/support/agreement.h"
#include "tests/support/reference.h"
#include "tests/support/video.h"

static const CarveConfig small = {
    .format = CARVE_FORMAT_RGBA, .in = {24, 18}, .out = {23, 17}, .max_frame_delay = 1};
static const CarveParams opencl = {
    .mode = CARVE_MODE_EXACT, .n_threads = 1, .backend = CARVE_BACKEND_OPENCL};

static void check_words(const char *text, const char *words)
{
    test_case("expecting \"%s\" in \"%s\"", words, text);
    CHECK(strstr(text, words));
}

static void a_frame_is_one_upload_one_download_one_wait_and_no_new_object(void)
{
    const CarveConfig config = {CARVE_FORMAT_RGBA, {300, 140}, {220, 130}, -1};

    spy = (Spy){0};
    CarveEngine *engine = open_engine(opencl);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK(carve_frame_delay(engine) > 0);

    const Spy before = spy;
    check_frames(engine, config, PATTERN_SCENE, 4);
    CHECK_EQUAL(spy.objects_made, before.objects_made);
    CHECK_EQUAL(spy.uploads, 4);
    CHECK_EQUAL(spy.bytes_up, 4 * 300 * 140 * 4);
    /* The frame, and its map. */
    CHECK_EQUAL(spy.downloads, 4 * 2);
    CHECK_EQUAL(spy.bytes_down, 4 * (220 * 130 * 4 + 2 * sizeof(CarvePlaces)));
    CHECK_EQUAL(spy.waits - before.waits, 4);
    carve_close(engine);
    CHECK_EQUAL(spy.live, 0);
}

static void later_steady_frames_make_no_object(void)
{
    const CarveConfig config = {CARVE_FORMAT_RGBA, {64, 48}, {48, 48}};
    const Picture in = picture_new(config.format, config.in, 0),
                  out = picture_new(config.format, config.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);

    spy = (Spy){0};
    CarveEngine *engine = video_engine((CarveParams){.backend = CARVE_BACKEND_OPENCL});
    CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_AUTO, NULL), CARVE_OK);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);

    const long n_objects = spy.objects_made;
    for (int i = 0; i < 12; i++) {
        picture_paint(in, PATTERN_SCENE, &test_random);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    }
    CHECK_EQUAL(spy.objects_made, n_objects);
    carve_close(engine);
    picture_free(in);
    picture_free(out);
}

/* Each result that is delivered must be right. Returns the first error. */
static CarveStatus live_a_whole_life(CarveMode mode, CarveEnergy energy, Picture in,
                                     Picture expected)
{
    const Picture out = picture_new(small.format, small.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    CarveParams params = opencl;
    CarveEngine *engine;

    params.mode = mode;
    CarveStatus status = carve_open(&engine, &params);
    if (status == CARVE_OK) {
        CHECK_EQUAL(carve_set_detectors(engine, CARVE_DETECT_NONE, NULL), CARVE_OK);
        CHECK_EQUAL(carve_set_option(engine, CARVE_OPTION_ENERGY, energy), CARVE_OK);
        status = carve_configure(engine, &small);
    }
    if (status == CARVE_OK && (status = carve_send(engine, &input)) == CARVE_OK &&
        (status = carve_send(engine, NULL)) == CARVE_OK &&
        (status = carve_receive(engine, &output)) == CARVE_OK)
        CHECK_EQUAL(picture_differences(out, expected), 0);
    if (status != CARVE_OK)
        check_words(carve_error(engine), "OpenCL");
    carve_close(engine);
    picture_free(out);
    return status;
}

static const cl_int failures[] = {CL_OUT_OF_RESOURCES, CL_MEM_OBJECT_ALLOCATION_FAILURE,
                                  CL_INVALID_VALUE};

static void an_error_in_any_call_that_makes_the_context_leaks_nothing(void)
{
    spy = (Spy){0};
    for (long call = 1; !spy.failed || strcmp(spy.failed, "clCreateKernel") != 0; call++) {
        CarveEngine *engine;

        spy = (Spy){.failing_call = call, .failure = failures[call % COUNT(failures)]};
        /* With several devices, another may be taken. */
        if (carve_open(&engine, &opencl) != CARVE_OK)
            check_words(carve_error(engine), "OpenCL");
        carve_close(engine);
        CHECK(spy.failed);
        CHECK_EQUAL(spy.live, 0);
    }
}

static void check_every_error(CarveMode mode, CarveEnergy energy, Picture in)
{
    const Picture expected = reference_carve(in, small.out);
    const long live = spy.live;
    int n_failures = 0;

    spy = (Spy){.live = live};
    CHECK_EQUAL(live_a_whole_life(mode, energy, in, expected), CARVE_OK);

    /* A slow build takes every third. */
    const long n_calls = spy.calls;
    for (long call = 1; call <= n_calls; call += 3 / test_scaled(3)) {
        test_case("mode %d, call %ld", mode, call);
        spy = (Spy){.live = live,
                    .failing_call = call,
                    .failure = failures[test_between(0, COUNT(failures) - 1)]};
        n_failures += live_a_whole_life(mode, energy, in, expected) != CARVE_OK;
        CHECK(spy.failed);
        CHECK_EQUAL(spy.live, live);
    }
    CHECK_WITHIN(n_failures, n_calls / 6.0, n_calls);
    picture_free(expected);
}

static void an_error_in_any_later_call_leaks_nothing(void)
{
    const Picture in = picture_new(small.format, small.in, 0);

    /* This one keeps the program compiled. */
    spy = (Spy){0};
    CarveEngine *keeper = open_engine(opencl);

    /* Every mode and energy makes the same of a blank frame. */
    check_every_error(CARVE_MODE_STEADY, CARVE_ENERGY_DUAL_GRADIENT, in);
    check_every_error(CARVE_MODE_EXACT, CARVE_ENERGY_FORWARD, in);
    picture_paint(in, PATTERN_SCENE, &test_random);
    check_every_error(CARVE_MODE_EXACT, CARVE_ENERGY_DUAL_GRADIENT, in);
    carve_close(keeper);
    CHECK_EQUAL(spy.live, 0);
    picture_free(in);
}

static void what_cannot_work_is_named(void)
{
    static const struct {
        Spy spy;
        int device;
        CarveStatus status;
        const char *words;
    } cases[] = {
        {{.has_no_platform = true}, 0, CARVE_ERROR_DEVICE, "There is no OpenCL platform"},
        {{0}, 100, CARVE_ERROR_DEVICE, "There is no OpenCL device 99"},
        {{.version = "OpenCL 1.1 Mesa"}, 0, CARVE_ERROR_DEVICE, "too old: it has OpenCL 1.1,"},
        {{.local_memory = 512}, 0, CARVE_ERROR_DEVICE, "too little local memory: 512 bytes"},
        {{.text_to_find = "barrier(", .other_line = "mistake;\n"},
         0,
         CARVE_ERROR_DEVICE,
         "undeclared identifier 'mistake'"},
        {{.memory = 10000}, 0, CARVE_ERROR_MEMORY, "Out of OpenCL memory: carving a 24x18"},
        {{.largest_buffer = 10000},
         0,
         CARVE_ERROR_MEMORY,
         "a buffer of 1 MiB, and the device allows 0"},
    };

    for (int i = 0; i < COUNT(cases); i++) {
        CarveParams params = opencl;
        CarveEngine *engine;

        spy = cases[i].spy;
        params.cuda_device = cases[i].device;
        CarveStatus status = carve_open(&engine, &params);
        if (status == CARVE_OK)
            status = carve_configure(engine, &small);
        check_words(carve_error(engine), cases[i].words);
        CHECK_EQUAL(status, cases[i].status);
        carve_close(engine);
        CHECK_EQUAL(spy.live, 0);
    }
}

static void small_work_groups_and_little_local_memory_change_nothing(void)
{
    static const Spy devices[] = {{.group_size = 1, .local_memory = 1024},
                                  {.group_size = 24, .local_memory = 4096}};

    for (int i = 0; i < COUNT(devices); i++) {
        spy = devices[i];
        agreement_check_sizes((CarveSize){test_between(130, 200), test_between(130, 160)},
                              (CarveSize){125, 165}, PATTERN_TIES);
        agreement_check_mode(CARVE_MODE_EXACT, 2, true);
    }
}

static void a_lookahead_may_be_larger_than_any_buffer(void)
{
    const CarveConfig config = {CARVE_FORMAT_Y444,
                                {640, 360},
                                {600, 360},
                                .frame_duration = 40000000,
                                .lookahead = 1000000000};

    spy = (Spy){.largest_buffer = 8000000};
    CarveEngine *engines[] = {video_engine((CarveParams){.backend = CARVE_BACKEND_CPU}),
                              video_engine((CarveParams){.backend = CARVE_BACKEND_OPENCL})};
    check_videos_agree(engines, 2, config, 4);
    CHECK(carve_frame_delay(engines[1]) * 640 * 360 * 3 > 2 * (int)spy.largest_buffer);
    carve_close(engines[0]);
    carve_close(engines[1]);
    CHECK_EQUAL(spy.live, 0);
}

static void too_little_memory_for_several_frames_leaves_one(void)
{
    spy = (Spy){.memory = 70000};
    CarveEngine *engine = open_engine(opencl);

    check_carving(engine, small, PATTERN_SCENE, 2);
    CHECK_EQUAL(carve_frame_delay(engine), 0);
    carve_close(engine);
}

static void auto_never_touches_opencl(void)
{
    CarveEngine *engine;

    spy = (Spy){0};
    CHECK_EQUAL(carve_open(&engine, &(CarveParams){.mode = CARVE_MODE_EXACT}), CARVE_OK);
    check_carving(engine, small, PATTERN_SCENE, 1);
    carve_close(engine);
    CHECK_EQUAL(spy.calls, 0);
}

static void a_listed_device_can_be_chosen_and_listing_starts_none(void)
{
    CarveParams params = opencl;
    int id = -1;

    spy = (Spy){0};
    CHECK_EQUAL(carve_list_devices(CARVE_BACKEND_OPENCL, &id, 1), 1);
    CHECK_EQUAL(spy.objects_made, 0);
    params.cuda_device = id + 1;
    CarveEngine *engine = open_engine(params);
    check_words(carve_describe(engine), "OpenCL (");
    CHECK_EQUAL(carve_active_backend(engine), CARVE_BACKEND_OPENCL);
    carve_close(engine);
}

static void an_interruption_ends_the_queueing_of_seams(void)
{
    const CarveConfig config = {CARVE_FORMAT_RGBA, {400, 20}, {100, 30}};
    const Picture in = picture_new(config.format, config.in, 0);
    const CarveFrame input = picture_frame(in);

    spy = (Spy){0};
    CarveEngine *engine = open_engine(opencl);
    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    spy.engine_to_interrupt = engine;
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    CHECK_WITHIN(spy.launches, 4, 40);
    CHECK_EQUAL(carve_peek(engine), CARVE_INTERRUPTED);
    spy.engine_to_interrupt = NULL;
    carve_flush(engine);
    picture_free(in);
    check_frames(engine, config, PATTERN_SCENE, 1);
    carve_close(engine);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(a_frame_is_one_upload_one_download_one_wait_and_no_new_object),
        TEST(later_steady_frames_make_no_object),
        TEST(an_error_in_any_call_that_makes_the_context_leaks_nothing),
        TEST(an_error_in_any_later_call_leaks_nothing),
        TEST(what_cannot_work_is_named),
        TEST(small_work_groups_and_little_local_memory_change_nothing),
        TEST(a_lookahead_may_be_larger_than_any_buffer),
        TEST(too_little_memory_for_several_frames_leaves_one),
        TEST(auto_never_touches_opencl),
        TEST(a_listed_device_can_be_chosen_and_listing_starts_none),
        TEST(an_interruption_ends_the_queueing_of_seams),
    };

    tested_backend = CARVE_BACKEND_OPENCL;
    return test_main(tests, COUNT(tests), argc, argv);
}
