/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/agreement.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "tests/support/video.h"

enum {
    FORMAT_STEP = 10, /* going round the formats in such steps meets every one */
    GPU_SECONDS = 45, /* for a test's rounds at those sizes, so that a slow host finishes too */
};

_Static_assert(CARVE_N_FORMATS % 2 && CARVE_N_FORMATS % 5,
               "it has no factor in common with FORMAT_STEP");

static CarveEngine *open_tested(void)
{
    return open_engine((CarveParams){.backend = tested_backend});
}

void agreement_check_sizes(CarveSize in, CarveSize out, Pattern pattern)
{
    CarveEngine *engine = open_tested();
    const CarveFormat format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ARGB);
    check_carving(engine, (CarveConfig){.format = format, .in = in, .out = out}, pattern, 1);
    carve_close(engine);
}

static void random_frames_match_the_reference(void)
{
    CarveEngine *engine = open_tested();
    for (int i = 0; i < test_amount(30, 300); i++)
        check_carving(engine, random_config((CarveSize){70, 50}, 12), i % N_PATTERNS,
                      test_between(1, 3));
    carve_close(engine);
}

static void frames_of_several_blocks_and_rounds_match_the_reference(void)
{
    agreement_check_sizes((CarveSize){320, 180}, (CarveSize){304, 176}, PATTERN_SCENE);
    for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
        const CarveSize in = {test_between(330, 900), test_between(130, 280)};
        agreement_check_sizes(in, (CarveSize){in.width - 3, in.height}, pattern);
    }
}

static void the_smallest_frames_work(void)
{
    /* A lone column is doubled without a seam, and later passes must see that copy. */
    agreement_check_sizes((CarveSize){1, 14}, (CarveSize){4, 19}, PATTERN_NOISE);
    for (int width = 1; width <= 3; width++)
        for (int height = 1; height <= 3; height++)
            for (int n = 0; n < width * height; n++)
                agreement_check_sizes((CarveSize){width, height},
                                      (CarveSize){1 + n % width, 1 + n / width}, PATTERN_NOISE);
}

static void thin_frames_at_the_limit_work(void)
{
    agreement_check_sizes((CarveSize){CARVE_MAX_SIDE, 1}, (CarveSize){CARVE_MAX_SIDE - 2, 1},
                          PATTERN_SCENE);
    agreement_check_sizes((CarveSize){3, CARVE_MAX_SIDE}, (CarveSize){2, CARVE_MAX_SIDE - 1},
                          PATTERN_NOISE);
}

/* Whether a test that began at `start` should leave out its rounds from number `done` on. */
static bool is_out_of_time(time_t start, int done, int n_rounds)
{
    if (!getenv("TEST_GPU") || time(NULL) - start < GPU_SECONDS)
        return false;
    printf("# There was time for %d of %d random cases.\n", done, n_rounds);
    return true;
}

static void check_streams(CarveSize largest, int max_seams, int n_frames, int n_rounds)
{
    CarveEngine *engines[] = {open_engine((CarveParams){0}), open_tested()};
    const time_t start = time(NULL);

    for (int i = 0; i < n_rounds && !is_out_of_time(start, i, n_rounds); i++) {
        CarveConfig config = random_config(largest, max_seams);
        config.max_frame_delay = -1;
        check_engines_agree(engines, config, i % N_PATTERNS, n_frames);
    }
    carve_close(engines[0]);
    carve_close(engines[1]);
}

static void streams_match_the_cpu(void)
{
    if (getenv("TEST_GPU"))
        check_streams((CarveSize){2200, 1300}, 700, 12, 60);
    else
        check_streams((CarveSize){60, 40}, 6, 12, 2);
}

static void stills_match_the_cpu(void)
{
    if (getenv("TEST_GPU"))
        check_streams((CarveSize){9000, 9000}, 300, 1, 4);
    else
        check_streams((CarveSize){90, 90}, 3, 1, 2);
}

static void the_largest_still_matches_the_cpu(void)
{
    const int side = getenv("TEST_GPU") ? CARVE_MAX_SIDE : 64;
    CarveEngine *engines[] = {open_engine((CarveParams){0}), open_tested()};

    check_engines_agree(engines, (CarveConfig){.in = {side, side}, .out = {side - 9, side - 5}},
                        PATTERN_NOISE, 1);
    carve_close(engines[0]);
    carve_close(engines[1]);
}

void agreement_check_mode(CarveMode mode, int n_rounds, bool steered)
{
    const bool on_gpu = getenv("TEST_GPU");
    const CarveSize largest = !on_gpu   ? (CarveSize){48, 24}
                              : steered ? (CarveSize){700, 400}
                                        : (CarveSize){2200, 1300};
    CarveEngine *engines[] = {video_engine((CarveParams){mode, .backend = CARVE_BACKEND_CPU}),
                              video_engine((CarveParams){mode, .backend = tested_backend})};
    const int n_cases = (on_gpu ? 8 : test_amount(1, 8)) * n_rounds;
    const time_t start = time(NULL);

    for (int i = 0; i < n_cases && (i < n_rounds || !is_out_of_time(start, i, n_cases)); i++) {
        CarveConfig config = random_video_config(largest);
        config.format = (steered ? FORMAT_STEP * i : i) % CARVE_N_FORMATS;
        if (steered)
            steer_at_random(engines, 2);
        check_videos_agree(engines, 2, config, on_gpu ? 12 : i % 8 ? 1 : 3);
    }
    carve_close(engines[0]);
    carve_close(engines[1]);
}

static void exact_mode_matches_the_cpu(void)
{
    agreement_check_mode(CARVE_MODE_EXACT, 4, false);
}

static void steered_exact_mode_matches_the_cpu(void)
{
    agreement_check_mode(CARVE_MODE_EXACT, 16, true);
}

static void steady_mode_matches_the_cpu_in_every_format(void)
{
    agreement_check_mode(CARVE_MODE_STEADY, CARVE_N_FORMATS, false);
}

static void steered_steady_mode_matches_the_cpu(void)
{
    agreement_check_mode(CARVE_MODE_STEADY, 6, true);
}

static void steered_reframe_mode_matches_the_cpu(void)
{
    agreement_check_mode(CARVE_MODE_REFRAME, 3, true);
}

/* The first view does not have the shape of its pane, so it is carved. */
static void add_two_panes(CarveEngine *engine)
{
    const CarveKey keys[] = {{0, {0.1, 0, 0.8, 1}}, {0, {0.55, 0.3, 0.2, 0.4}}};
    const CarveShotPane panes[] = {{{0, 0.1, 1, 0.4}, &keys[0], 1},
                                   {{0.2, 0.5, 0.6, 0.3}, &keys[1], 1}};

    CHECK_EQUAL(carve_add_shot(engine, &(CarveShot){sizeof(CarveShot), 0, 1000000000, 0, panes, 2}),
                CARVE_OK);
}

/* Each round of layouts ends with a plan. */
static void every_layout_and_a_plan_match_the_cpu(void)
{
    const int scale = getenv("TEST_GPU") ? 9 : 1, n_kinds = CARVE_N_LAYOUTS + 1;

    for (int i = 0; i < test_amount(3, 48) * n_kinds; i++) {
        const int kind = i % n_kinds;
        const CarveSize wide = {scale * test_between(90, 100), scale * test_between(48, 54)},
                        high = {scale * test_between(48, 54), scale * test_between(90, 100)};
        const CarveConfig config = {FORMAT_STEP * i % CARVE_N_FORMATS, i % 5 ? wide : high,
                                    i % 5 ? high : wide, .frame_duration = 40000000};
        const int colour = test_between(0, 0xffffff);
        CarveEngine *engines[2];

        for (int e = 0; e < 2; e++) {
            engines[e] = video_engine((CarveParams){
                CARVE_MODE_REFRAME, .backend = e ? tested_backend : CARVE_BACKEND_CPU});
            CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_FILL, i / n_kinds % 2), CARVE_OK);
            CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_FILL_COLOR, colour), CARVE_OK);
            if (kind == CARVE_N_LAYOUTS)
                add_two_panes(engines[e]);
            else
                CHECK_EQUAL(carve_set_option(engines[e], CARVE_OPTION_LAYOUT, kind), CARVE_OK);
        }
        check_videos_agree(engines, 2, config, scale);
        carve_close(engines[0]);
        carve_close(engines[1]);
    }
}

static const Test tests[] = {
    TEST(random_frames_match_the_reference),
    TEST(frames_of_several_blocks_and_rounds_match_the_reference),
    TEST(the_smallest_frames_work),
    TEST(thin_frames_at_the_limit_work),
    TEST(streams_match_the_cpu),
    TEST(stills_match_the_cpu),
    TEST(the_largest_still_matches_the_cpu),
    TEST(exact_mode_matches_the_cpu),
    TEST(steered_exact_mode_matches_the_cpu),
    TEST(steady_mode_matches_the_cpu_in_every_format),
    TEST(steered_steady_mode_matches_the_cpu),
    TEST(steered_reframe_mode_matches_the_cpu),
    TEST(every_layout_and_a_plan_match_the_cpu),
};

const TestGroup agreement_tests = {tests, COUNT(tests)};
