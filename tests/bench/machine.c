/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* bench-machine measures one core's clock and memory bandwidth, which bound the kernels' speed. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/bench/bench.h"

enum {
    ROUNDS = 15,
};

/* A multiplication takes three cycles on Intel's and AMD's cores. */
static double gigahertz(void)
{
    const int n = 10000000;
    const double start = bench_ms();
    uint64_t value = (uint64_t)start | 1;

    for (int i = 0; i < n; i++) {
        value *= value;
        __asm__ volatile("" : "+r"(value));
    }
    return 3e-6 * n / (bench_ms() - start);
}

/* Moves every byte of a block by two places, as closing a row of energies does. */
static double gigabytes_a_second(uint8_t *block, size_t size)
{
    const size_t n = (64 << 20) / size + 1;
    const double start = bench_ms();

    for (size_t i = 0; i < n; i++) {
        memmove(block, block + 2, size - 2);
        __asm__ volatile("" : : "r"(block) : "memory");
    }
    return 1e-6 * (double)(n * size) / (bench_ms() - start);
}

int main(void)
{
    static const size_t kibibytes[] = {16, 512, 4096, 262144};
    double clock = 0;

    for (int round = 0; round < ROUNDS; round++)
        clock = fmax(clock, gigahertz());
    printf("clock: %.2f GHz\n", clock);

    for (size_t i = 0; i < sizeof kibibytes / sizeof *kibibytes; i++) {
        CarveArena arena = {.used = kibibytes[i] << 10};
        double best = 0;

        if (!carve_arena_allocate(&arena))
            bench_fail("bench-machine", "out of memory");
        memset(arena.block, 1, kibibytes[i] << 10);
        for (int round = 0; round < ROUNDS; round++)
            best = fmax(best, gigabytes_a_second(arena.block, kibibytes[i] << 10));
        printf("moving %zu KiB in place: %.1f GB/s\n", kibibytes[i], best);
        carve_arena_free(&arena);
    }
    return 0;
}
