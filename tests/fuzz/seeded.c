/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a fuzz test on seeded random bytes, without libFuzzer. */

#include "tests/fuzz/fuzz.h"

static void random_bytes_break_nothing(void)
{
    for (int round = 0; round < test_amount(fuzz_rounds, 30 * fuzz_rounds); round++) {
        uint8_t data[400];
        const int size = test_between(0, COUNT(data));

        for (int i = 0; i < size; i++)
            data[i] = (uint8_t)random_bits(&test_random);
        const Random next = test_random;
        test_case("round %d", round);
        LLVMFuzzerTestOneInput(data, size);
        test_random = next;
    }
}

int main(int argc, char **argv)
{
    static const Test tests[] = {TEST(random_bytes_break_nothing)};
    return test_main(tests, COUNT(tests), argc, argv);
}
