/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels against the reference and the CPU. With TEST_GPU=1 in the environment, on sizes that
 * only a real GPU has time for as well. */

#include <stdlib.h>

#include "tests/support/carving.h"
#include "tests/support/test.h"

static CarveEngine *open_cuda(void)
{
    return open_engine((CarveParams){.backend = CARVE_BACKEND_CUDA});
}

static void check_sizes(CarveSize in, CarveSize out, Pattern pattern)
{
    CarveEngine *engine = open_cuda();
    const CarveFormat format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ARGB);
    check_carving(engine, (CarveConfig){.format = format, .in = in, .out = out}, pattern, 1);
    carve_close(engine);
}

static void random_frames_match_the_reference(void)
{
    CarveEngine *engine = open_cuda();
    for (int i = 0; i < 30; i++)
        check_carving(engine, random_config((CarveSize){70, 50}, 12), i % N_PATTERNS,
                      test_between(1, 3));
    carve_close(engine);
}

static void frames_of_several_blocks_and_stages_match_the_reference(void)
{
    check_sizes((CarveSize){320, 180}, (CarveSize){304, 176}, PATTERN_SCENE);
    for (Pattern pattern = 0; pattern < N_PATTERNS; pattern++) {
        const CarveSize in = {test_between(330, 900), test_between(130, 280)};
        check_sizes(in, (CarveSize){in.width - 3, in.height}, pattern);
    }
}

static void the_smallest_frames_work(void)
{
    for (int width = 1; width <= 3; width++)
        for (int height = 1; height <= 3; height++)
            for (int n = 0; n < width * height; n++)
                check_sizes((CarveSize){width, height}, (CarveSize){1 + n % width, 1 + n / width},
                            PATTERN_NOISE);
}

static void thin_frames_at_the_limit_work(void)
{
    check_sizes((CarveSize){CARVE_MAX_SIDE, 1}, (CarveSize){CARVE_MAX_SIDE - 2, 1}, PATTERN_SCENE);
    check_sizes((CarveSize){3, CARVE_MAX_SIDE}, (CarveSize){2, CARVE_MAX_SIDE - 1}, PATTERN_NOISE);
}

static void streams_match_the_cpu(void)
{
    static const struct {
        CarveSize largest;
        int max_seams, n_frames, n_rounds;
    } cases[] = {{{60, 40}, 6, 12, 2}, {{2200, 1300}, 700, 12, 60}, {{9000, 9000}, 300, 1, 4}};
    CarveEngine *engines[] = {open_engine((CarveParams){0}), open_cuda()};

    for (int i = 0; i < (getenv("TEST_GPU") ? COUNT(cases) : 1); i++) {
        for (int round = 0; round < cases[i].n_rounds; round++) {
            CarveConfig config = random_config(cases[i].largest, cases[i].max_seams);
            config.max_frame_delay = -1;
            check_engines_agree(engines, config, round % N_PATTERNS, cases[i].n_frames);
        }
    }
    carve_close(engines[0]);
    carve_close(engines[1]);
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(random_frames_match_the_reference),
        TEST(frames_of_several_blocks_and_stages_match_the_reference),
        TEST(the_smallest_frames_work),
        TEST(thin_frames_at_the_limit_work),
        TEST(streams_match_the_cpu),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
