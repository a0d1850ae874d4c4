/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests the engine's queue of frames, and its checks of arguments, against what carve.h
 * promises. */

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "carve/cpu/exact_frame.h"
#include "tests/support/carving.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"
#include "tests/support/video.h"

static const CarveConfig small = {
    .format = CARVE_FORMAT_RGBA, .in = {40, 30}, .out = {30, 30}, .max_frame_delay = 2};

static void check_error(CarveEngine *engine, CarveStatus status, CarveStatus expected,
                        const char *words)
{
    test_case("expecting \"%s\" in \"%s\"", words, carve_error(engine));
    CHECK_EQUAL(status, expected);
    CHECK(strstr(carve_error(engine), words));
}

static void frames_are_held_for_the_delay_and_then_due(void)
{
    CarveEngine *engine = open_engine((CarveParams){.n_threads = 3});
    const Picture in = picture_new(small.format, small.in, 0),
                  out = picture_new(small.format, small.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);

    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    CHECK_EQUAL(carve_frame_delay(engine), 2);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < 2; i++) {
            CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
            CHECK_EQUAL(carve_receive(engine, &output), CARVE_NEED_MORE);
        }
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_FULL);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
        check_error(engine, carve_configure(engine, &small), CARVE_ERROR_USAGE, "drain or flush");

        CHECK_EQUAL(carve_send(engine, NULL), CARVE_OK);
        for (int i = 0; i < 2; i++) {
            CHECK_EQUAL(carve_send(engine, &input), CARVE_FULL);
            CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
        }
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_END);
    }
    carve_close(engine);
    picture_free(in);
    picture_free(out);
}

static void frames_are_held_only_where_that_helps(void)
{
    static const struct {
        int n_threads, allowed, side, delay;
    } cases[] = {{1, -1, 64, 0},
                 {1, 5, 64, 0},
                 {4, 0, 64, 0},
                 {4, 1, 64, 1},
                 {4, -1, 64, 4},
                 {4, INT32_MAX, 64, 4},
                 {4, -1, CARVE_MAX_SIDE, 0}};

    for (int i = 0; i < COUNT(cases); i++) {
        CarveEngine *engine = open_engine((CarveParams){.n_threads = cases[i].n_threads});
        const CarveConfig config = {.format = CARVE_FORMAT_RGBA,
                                    .in = {cases[i].side, cases[i].side},
                                    .out = {1, cases[i].side},
                                    .max_frame_delay = cases[i].allowed};
        test_case("case %d", i);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_frame_delay(engine), cases[i].delay);
        carve_close(engine);
    }
}

static void the_longest_frames_have_a_latency(void)
{
    for (CarveMode mode = 0; mode < CARVE_N_MODES; mode++) {
        CarveEngine *engine = video_engine((CarveParams){mode, 3, .backend = CARVE_BACKEND_CPU});
        CarveConfig config = small;

        config.frame_duration = test_between(0, 1) ? INT64_MAX : INT64_MAX - 1;
        config.lookahead = INT64_MAX;
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK(carve_latency(engine) > INT64_C(86400000000000) * carve_frame_delay(engine));
        carve_close(engine);
    }
}

static void flushed_frames_are_gone_and_no_longer_read(void)
{
    CarveEngine *engine = open_engine((CarveParams){.n_threads = 2});
    const CarveConfig config = {
        .format = CARVE_FORMAT_RGBA, .in = {600, 400}, .out = {9, 9}, .max_frame_delay = 2};

    for (int round = 0; round < 10; round++) {
        const Picture in = picture_new(config.format, config.in, 0);
        const CarveFrame input = picture_frame(in);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        for (int n = test_between(1, 3); n > 0; n--)
            CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        carve_flush(engine);
        picture_free(in);
        CHECK_EQUAL(carve_send(engine, NULL), CARVE_OK);
        CHECK_EQUAL(carve_peek(engine), CARVE_END);
        check_carving(engine, small, PATTERN_SCENE, 4);
    }
    carve_close(engine);
}

static void *interrupt(void *engine)
{
    carve_interrupt(engine);
    return NULL;
}

static void an_interrupt_lasts_until_a_flush(void)
{
    CarveEngine *engine = open_engine((CarveParams){.n_threads = 2});
    const CarveConfig config = {.format = CARVE_FORMAT_RGBA, .in = {8000, 2000}, .out = {1, 1}};
    const Picture in = picture_new(config.format, config.in, 0),
                  out = picture_new(config.format, config.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    pthread_t thread;

    CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    CHECK(!pthread_create(&thread, NULL, interrupt, engine));
    CHECK_EQUAL(carve_receive(engine, &output), CARVE_INTERRUPTED);
    pthread_join(thread, NULL);
    CHECK_EQUAL(carve_send(engine, &input), CARVE_INTERRUPTED);
    carve_flush(engine);
    check_carving(engine, small, PATTERN_SCENE, 2);
    carve_close(engine);
    picture_free(in);
    picture_free(out);
}

static Picture upside_down(Picture picture)
{
    picture.plane.data = carve_row(picture.plane, picture.plane.height - 1);
    picture.plane.stride *= -1;
    return picture;
}

static void strides_may_be_negative(void)
{
    CarveEngine *engine = open_engine((CarveParams){0});

    for (int round = 0; round < 30; round++) {
        CarveConfig config = random_config((CarveSize){60, 60}, 10);
        const Picture in = picture_new(config.format, config.in, 1),
                      out = picture_new(config.format, config.out, 3);
        CarveFrame input = picture_frame(upside_down(in)), output = picture_frame(upside_down(out));

        config.max_frame_delay = 0;
        picture_paint(in, PATTERN_SCENE, &test_random);
        CHECK_EQUAL(carve_configure(engine, &config), CARVE_OK);
        CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
        CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
        const Picture expected = reference_carve(upside_down(in), config.out);
        CHECK_EQUAL(picture_differences(upside_down(out), expected), 0);
        picture_free(expected);
        picture_free(in);
        picture_free(out);
    }
    carve_close(engine);
}

static void bad_params_are_named(void)
{
    static const struct {
        CarveParams params;
        const char *words;
    } cases[] = {
        {{.mode = 77}, "mode 77"},
        {{.mode = CARVE_MODE_EXACT, .n_threads = -1}, "threads, not -1"},
        {{.mode = CARVE_MODE_EXACT, .n_threads = 257}, "threads, not 257"},
        {{.mode = CARVE_MODE_EXACT, .max_simd = 9}, "SIMD level 9"},
        {{.mode = CARVE_MODE_EXACT, .backend = 9}, "back end 9"},
        {{.mode = CARVE_MODE_EXACT, .cuda_device = -1}, "cuda_device"},
        {{.mode = CARVE_MODE_EXACT, .backend = CARVE_BACKEND_CPU}, "CARVE_SIMD must be"},
    };

    setenv("CARVE_SIMD", "mmx", 1);
    for (int i = 0; i < COUNT(cases); i++) {
        CarveEngine *engine;
        const CarveStatus status = carve_open(&engine, &cases[i].params);
        check_error(engine, status, CARVE_ERROR_USAGE, cases[i].words);
        check_error(engine, carve_configure(engine, &small), CARVE_ERROR_USAGE, "did not open");
        carve_close(engine);
    }
    unsetenv("CARVE_SIMD");

    CarveEngine *engine;
    CHECK_EQUAL(carve_open(&engine, NULL), CARVE_ERROR_USAGE);
    carve_close(engine);
}

static void the_environment_can_limit_simd(void)
{
    setenv("CARVE_SIMD", "c", 1);
    CarveEngine *engine = open_engine((CarveParams){.n_threads = 3});
    CHECK(!strcmp(carve_describe(engine), "CPU (c, 3 threads)"));
    carve_close(engine);
    unsetenv("CARVE_SIMD");
}

static void without_a_gpu_auto_says_why_and_cuda_fails(void)
{
    CarveParams params = {.mode = CARVE_MODE_EXACT, .backend = CARVE_BACKEND_CUDA};
    CarveEngine *cuda, *automatic;
    const CarveStatus status = carve_open(&cuda, &params);

    if (status == CARVE_OK) {
        test_skip("this machine has a GPU");
    } else {
        params.backend = CARVE_BACKEND_AUTO;
        CHECK_EQUAL(status, CARVE_ERROR_DEVICE);
        CHECK(*carve_error(cuda));
        CHECK_EQUAL(carve_open(&automatic, &params), CARVE_OK);
        check_carving(automatic, small, PATTERN_SCENE, 2);
        CHECK_EQUAL(carve_active_backend(automatic), CARVE_BACKEND_CPU);
        CHECK(strstr(carve_describe(automatic), carve_error(cuda)));
        carve_close(automatic);
    }
    carve_close(cuda);
}

static void bad_configs_are_named(void)
{
    static const struct {
        CarveConfig config;
        CarveStatus status;
        const char *words;
    } cases[] = {
        {{.in = {64, 48}, .out = {32, 16385}}, CARVE_ERROR_SIZE, "32x16385 frame is too large"},
        {{.in = {2, 2}, .out = {1, 1}, .view = 99}, CARVE_ERROR_USAGE, "view 99"},
        {{.in = {2, 2}, .out = {1, 1}, .lookahead = -2}, CARVE_ERROR_USAGE, "look-ahead"},
        {{.in = {2, 2}, .out = {1, 1}, .pixel_stretch = -1}, CARVE_ERROR_USAGE, "stretched"},
        {{.in = {64, 48}, .out = {0, 48}}, CARVE_ERROR_SIZE, "empty"},
        {{.in = {16385, 2}, .out = {1, 1}}, CARVE_ERROR_SIZE, "16385x2 frame is too large"},
        {{.in = {INT32_MAX, INT32_MAX}, .out = {1, 1}}, CARVE_ERROR_SIZE, "16384 pixels"},
        {{.format = 99, .in = {2, 2}, .out = {1, 1}}, CARVE_ERROR_USAGE, "format 99"},
        {{.in = {2, 2}, .out = {1, 1}, .max_frame_delay = -2}, CARVE_ERROR_USAGE, "delay"},
    };
    CarveEngine *engine = open_engine((CarveParams){0});

    for (int i = 0; i < COUNT(cases); i++) {
        check_carving(engine, small, PATTERN_SCENE, 1);
        check_error(engine, carve_configure(engine, &cases[i].config), cases[i].status,
                    cases[i].words);
        check_error(engine, carve_send(engine, &(CarveFrame){0}), CARVE_ERROR_USAGE,
                    "not configured");
    }
    check_error(engine, carve_configure(engine, NULL), CARVE_ERROR_USAGE, "no configuration");
    carve_close(engine);
}

static void bad_frames_are_refused_and_lose_nothing(void)
{
    CarveEngine *engine = open_engine((CarveParams){.n_threads = 1});
    const Picture in = picture_new(small.format, small.in, 0),
                  out = picture_new(small.format, small.out, 0);
    CarveFrame input = picture_frame(in), output = picture_frame(out);
    CarveFrame cramped = {.data = {in.plane.data}, .stride = {119}};

    CHECK_EQUAL(carve_configure(engine, &small), CARVE_OK);
    check_error(engine, carve_send(engine, &(CarveFrame){0}), CARVE_ERROR_USAGE, "no pixels");
    check_error(engine, carve_send(engine, &cramped), CARVE_ERROR_USAGE, "119 bytes");
    check_error(engine,
                carve_send(engine, &(CarveFrame){.data = {&input}, .memory = CARVE_MEMORY_CUDA}),
                CARVE_ERROR_USAGE, "needs the CUDA back end");
    CHECK_EQUAL(carve_send(engine, &input), CARVE_OK);
    check_error(engine, carve_receive(engine, NULL), CARVE_ERROR_USAGE, "no pixels");
    check_error(engine, carve_receive(engine, &cramped), CARVE_ERROR_USAGE, "row of 120");
    CHECK_EQUAL(carve_receive(engine, &output), CARVE_OK);
    carve_close(engine);
    picture_free(in);
    picture_free(out);
}

static void working_memory_is_at_most_12_bytes_a_pixel(void)
{
    for (int round = 0; round < 2000; round++) {
        CarveConfig config =
            random_config((CarveSize){round % 2 ? 200 : 16000, round % 3 ? 200 : 16000}, 300);
        config.in = (CarveSize){config.in.width + 63, config.in.height + 63};
        config.out = (CarveSize){config.out.width + 63, config.out.height + 63};
        test_case("%dx%d", config.in.width, config.in.height);
        config.out.width = carve_min(config.out.width, config.in.width);
        config.out.height = carve_min(config.out.height, config.in.height);
        CHECK(carve_cpu_frame_memory(&config) <= (size_t)12 * config.in.width * config.in.height);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(frames_are_held_for_the_delay_and_then_due),
        TEST(frames_are_held_only_where_that_helps),
        TEST(the_longest_frames_have_a_latency),
        TEST(flushed_frames_are_gone_and_no_longer_read),
        TEST(an_interrupt_lasts_until_a_flush),
        TEST(strides_may_be_negative),
        TEST(bad_params_are_named),
        TEST(the_environment_can_limit_simd),
        TEST(without_a_gpu_auto_says_why_and_cuda_fails),
        TEST(bad_configs_are_named),
        TEST(bad_frames_are_refused_and_lose_nothing),
        TEST(working_memory_is_at_most_12_bytes_a_pixel),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
