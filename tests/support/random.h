/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Seeded random numbers, the same on every machine. */

#ifndef TESTS_RANDOM_H
#define TESTS_RANDOM_H

#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

/* The high half of a linear congruential generator with Knuth's constants. */
static inline uint32_t random_bits(Random *random)
{
    random->state = random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(random->state >> 32);
}

/* Both ends included. */
static inline int random_between(Random *random, int low, int high)
{
    return low + (int)((uint64_t)random_bits(random) * (uint32_t)(high - low + 1) >> 32);
}

#endif
