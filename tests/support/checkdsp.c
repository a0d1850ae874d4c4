/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/checkdsp.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/picture.h"

enum {
    ROUNDS = 400,
    EVERY_WIDTH_UP_TO = 70, /* pixels; the later rounds take random widths */
    MAX_WIDTH = 700,
    BENCH_WIDTH = 1280,
};

bool benching;
double ns_per_call;

uint64_t digest(uint64_t hash, const void *data, size_t size)
{
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const uint8_t *)data)[i]) * UINT64_C(0x100000001b3) + 1;
    return hash;
}

CarvePlane noise_plane(int width, int height, int pixel_size)
{
    const size_t bytes = (size_t)width * height * pixel_size;
    uint8_t *data = must_allocate(bytes, 1);
    const uint32_t extreme = test_between(0, 1);

    for (size_t i = 0; i < bytes; i++)
        data[i] = (uint8_t)(extreme ? -(random_bits(&test_random) & 1) : random_bits(&test_random));
    return (CarvePlane){
        data, (ptrdiff_t)width * pixel_size, width, height, pixel_size, CARVE_MEMORY_HOST};
}

uint64_t digest_plane(CarvePlane plane)
{
    const uint64_t hash = digest(0, plane.data, plane.stride * plane.height);
    free(plane.data);
    return hash;
}

static void time_kernel(const char *name, Trial *trial)
{
    CarveDsp dsp;

    for (CarveSimd level = CARVE_SIMD_C; carve_dsp_init(&dsp, level) == level; level++) {
        trial(&dsp, BENCH_WIDTH);
        printf("# %-13s %-6s %8.1f ns\n", name, dsp.name, ns_per_call);
    }
    test_skip("the kernel was timed, not compared");
}

static void compare_kernel(Trial *trial, CarveSimd level)
{
    CarveDsp plain, fast;
    const bool has_level = carve_dsp_init(&fast, level) == level;

    carve_dsp_init(&plain, CARVE_SIMD_C);
    for (int round = 0; round < test_amount(ROUNDS, 20 * ROUNDS); round++) {
        const int width = round < EVERY_WIDTH_UP_TO ? round + 1 : test_between(1, MAX_WIDTH);
        const Random start = test_random;

        /* Plain C runs on every CPU, for the sake of the checks inside the trial. */
        test_case("%s, round %d, width %d", plain.name, round, width);
        const uint64_t expected = trial(&plain, width);
        if (!has_level)
            continue;
        test_random = start;
        test_case("%s, round %d, width %d", fast.name, round, width);
        CHECK(trial(&fast, width) == expected);
    }
    if (!has_level)
        test_skip("the CPU lacks this level, so only plain C ran");
}

void check_kernel(const char *name, Trial *trial)
{
    if (benching)
        time_kernel(name, trial);
    else
        compare_kernel(trial, test_variant.value);
}

int trial_main(const Test *tests, int n_tests, int argc, char **argv)
{
    static const TestVariant levels[] = {
        {"avx2", CARVE_SIMD_AVX2}, {"avx512", CARVE_SIMD_AVX512}, {0}};

    benching = argc > 1 && !strcmp(argv[1], "--bench");
    return test_main_groups(&(TestGroup){tests, n_tests, benching ? NULL : levels}, 1,
                            argc - benching, argv + benching);
}
