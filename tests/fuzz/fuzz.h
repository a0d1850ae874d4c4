/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A fuzz test makes its choices from a string of bytes. libFuzzer supplies them, or else seeded.c.
 */

#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include "tests/support/test.h"

typedef struct Dice {
    const uint8_t *data;
    size_t size;
} Dice;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* How many inputs seeded.c tries, outside the soak suite. */
extern const int fuzz_rounds;

/* Both ends included. Once the bytes have run out, `low`. */
static inline int roll(Dice *dice, int low, int high)
{
    uint32_t value = 0;

    for (uint32_t range = high - low; range && dice->size; range >>= 8, dice->size--)
        value = value << 8 | *dice->data++;
    return low + (int)(value % (uint32_t)(high - low + 1));
}

/* Never once the bytes have run out. */
static inline bool one_in(Dice *dice, int n)
{
    return roll(dice, 1, n) == n;
}

#define PICK(dice, array) ((array)[roll(dice, 0, COUNT(array) - 1)])

#endif
