/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/checkdsp.h"

#include <stdio.h>
#include <string.h>

enum {
    ROUNDS = 400,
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

void check_kernel(const char *name, Trial *trial)
{
    CarveDsp plain, fast;

    carve_dsp_init(&plain, CARVE_SIMD_C);
    for (CarveSimd simd = CARVE_SIMD_C; carve_dsp_init(&fast, simd) == simd; simd++) {
        if (benching) {
            trial(&fast, BENCH_WIDTH);
            printf("# %-8s %-6s %8.1f ns\n", name, fast.name, ns_per_call);
        }
        for (int round = 0; round < test_amount(ROUNDS, 20 * ROUNDS) && !benching; round++) {
            const int width = round < 70 ? round + 1 : test_between(1, MAX_WIDTH);
            const Random start = test_random;
            test_case("%s, round %d, width %d", fast.name, round, width);
            const uint64_t expected = trial(&plain, width);
            test_random = start;
            CHECK(trial(&fast, width) == expected);
        }
    }
}

int trial_main(const Test *tests, int n_tests, int argc, char **argv)
{
    benching = argc > 1 && !strcmp(argv[1], "--bench");
    return test_main(tests, n_tests, argc - benching, argv + benching);
}
