/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares exact mode's fast path with the brute-force reference in support/reference.c. */

#include <string.h>

#include "carve/ops/energy.h"
#include "carve/seam/dp.h"
#include "tests/support/carving.h"
#include "tests/support/reference.h"
#include "tests/support/test.h"

static void check_at_every_level(CarveSize in, CarveSize out, Pattern pattern, int n_threads)
{
    for (CarveSimd simd = CARVE_SIMD_C; simd <= CARVE_SIMD_AVX512; simd++) {
        CarveEngine *engine = open_engine((CarveParams){.n_threads = n_threads, .max_simd = simd});
        const CarveFormat format = test_between(CARVE_FORMAT_RGB, CARVE_FORMAT_ARGB);
        check_carving(engine, (CarveConfig){.format = format, .in = in, .out = out}, pattern, 1);
        carve_close(engine);
    }
}

static void energy_has_its_known_value(void)
{
    /* fx = 15^2 + 1^2 = 226 and fy = 11^2 + 3^2 + 2^2 = 134, whose sum has the root 18.97. */
    const Picture picture = picture_new(CARVE_FORMAT_RGB, (CarveSize){3, 3}, 0);
    memcpy(picture_pixel(picture, 2, 1), (uint8_t[]){15, 1, 0}, 3);
    memcpy(picture_pixel(picture, 1, 2), (uint8_t[]){11, 3, 2}, 3);

    CHECK_EQUAL(reference_energy(picture, 1, 1), 19);
    CHECK_EQUAL(carve_dual_gradient(0, 0x7700010f, 0, 0x5502030b, 0xffffff), 19);
    picture_free(picture);
}

static void energy_rounds_like_double_precision(void)
{
    for (int i = 0; i < 1000000; i++) {
        const uint32_t a = random_bits(&test_random), b = random_bits(&test_random);
        const int squares = carve_squared_distance(a << 8, 0) + carve_squared_distance(b << 8, 0);
        CHECK_EQUAL(carve_dual_gradient(a, 0, b, 0, 0xffffff), lrint(sqrt(squares)));
    }
}

static void costs_have_their_known_values(void)
{
    static const int expected[16] = {1, 2, 3, 4, 6, 7, 9, 11, 15, 16, 18, 21, 28, 29, 31, 34};
    int entries[16];
    CarveDsp dsp;

    for (int i = 0; i < 16; i++)
        entries[i] = i + 1;
    reference_costs(entries, (CarveSize){4, 4});
    CHECK(!memcmp(entries, expected, sizeof entries));

    /* The engine keeps the bottom row, so each row is checked as the bottom of a lower grid. */
    carve_dsp_init(&dsp, CARVE_SIMD_AVX512);
    for (int height = 1; height <= 4; height++) {
        CarveArena arena = {0};
        CarveDp seams;
        carve_dp_reserve(&seams, &arena, (CarveSize){4, height});
        CHECK(carve_arena_allocate(&arena));
        carve_dp_reserve(&seams, &arena, (CarveSize){4, height});
        carve_dp_reset(&seams, &dsp);
        for (int y = 0; y < height; y++) {
            uint16_t *row = carve_dp_new_row(&seams, y);
            for (int x = 0; x < 4; x++)
                row[x] = 4 * y + x + 1;
        }
        carve_dp_update(&seams, 0, NULL, 1);
        for (int x = 0; x < 4; x++)
            CHECK_EQUAL(seams.cost[seams.n_bands][x], expected[4 * (height - 1) + x]);
        carve_arena_free(&arena);
    }
}

static void random_frames_match_the_reference(void)
{
    for (int round = 0; round < test_amount(12, 240); round++) {
        CarveEngine *engine =
            open_engine((CarveParams){.n_threads = 1 + round % 4, .max_simd = 1 + round % 3});
        for (int i = 0; i < 25; i++) {
            const CarveConfig config = i < 20 ? random_config((CarveSize){70, 50}, 70)
                                              : random_config((CarveSize){520, 270}, 12);
            check_carving(engine, config, i % N_PATTERNS, test_between(1, 3));
        }
        carve_close(engine);
    }
}

static void the_smallest_frames_work(void)
{
    for (int width = 1; width <= 4; width++)
        for (int height = 1; height <= 4; height++)
            for (int n = 0; n < width * height; n++)
                check_at_every_level((CarveSize){width, height},
                                     (CarveSize){1 + n % width, 1 + n / width}, PATTERN_NOISE, 1);
}

static void long_runs_of_removed_columns_are_crossed(void)
{
    for (Pattern pattern = 0; (int)pattern < test_scaled(N_PATTERNS); pattern++)
        check_at_every_level((CarveSize){400, 17}, (CarveSize){1, 17}, pattern, 1);
    check_at_every_level((CarveSize){2300, 2}, (CarveSize){3, 2}, PATTERN_SCENE, 1);
}

static void thin_frames_at_the_limit_work(void)
{
    enum {
        SIDE = CARVE_MAX_SIDE
    };
    check_at_every_level((CarveSize){SIDE, 1}, (CarveSize){SIDE - 9, 1}, PATTERN_SCENE, 2);
    check_at_every_level((CarveSize){1, SIDE}, (CarveSize){1, SIDE - 9}, PATTERN_NOISE, 2);
    check_at_every_level((CarveSize){7, SIDE}, (CarveSize){2, SIDE - 3}, PATTERN_NOISE, 2);
    check_at_every_level((CarveSize){SIDE, 7}, (CarveSize){SIDE - 3, 2}, PATTERN_CLIFFS, 2);
}

static void costs_beyond_sixteen_bits_are_exact(void)
{
    for (int i = 0; i < test_scaled(3); i++)
        check_at_every_level((CarveSize){330, 500}, (CarveSize){300, 500}, PATTERN_CLIFFS, 1);
    check_at_every_level((CarveSize){60, 1500}, (CarveSize){50, 1500}, PATTERN_NOISE, 1);
}

static void threads_that_share_a_frame_match_the_reference(void)
{
    for (Pattern pattern = 0; (int)pattern < test_scaled(N_PATTERNS); pattern++) {
        CarveEngine *engine = open_engine((CarveParams){.n_threads = test_between(2, 6)});
        const CarveSize in = {test_between(2400, 2600), test_between(500, 700)};
        check_carving(engine,
                      (CarveConfig){.format = CARVE_FORMAT_RGBA,
                                    .in = in,
                                    .out = {in.width - 6, in.height - 2}},
                      pattern, 1);
        carve_close(engine);
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {
        TEST(energy_has_its_known_value),
        TEST(energy_rounds_like_double_precision),
        TEST(costs_have_their_known_values),
        TEST(random_frames_match_the_reference),
        TEST(the_smallest_frames_work),
        TEST(long_runs_of_removed_columns_are_crossed),
        TEST(thin_frames_at_the_limit_work),
        TEST(costs_beyond_sixteen_bits_are_exact),
        TEST(threads_that_share_a_frame_match_the_reference),
    };
    return test_main(tests, COUNT(tests), argc, argv);
}
