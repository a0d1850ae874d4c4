/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "tests/support/test.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

Random test_random;
TestVariant test_variant;

static unsigned long seed = 1;
static char running[160];
static const char *skipped;
static int number;
static _Thread_local char trying[512];

void test_case(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trying, sizeof trying, format, arguments);
    va_end(arguments);
}

int test_amount(int quick, int thorough)
{
    return getenv("TEST_SOAK") ? thorough : getenv("TEST_BRIEF") ? (quick + 2) / 3 : quick;
}

void test_skip(const char *reason)
{
    skipped = reason;
}

void test_fail(const char *file, int line, const char *what)
{
    printf("not ok %d %s\n# %s:%d: %s\n# TEST_SEED=%lu %s\n", number, running, file, line, what,
           seed, trying);
    fflush(stdout);
    if (!number)
        abort(); /* under libFuzzer, which then keeps the input */
    _Exit(EXIT_FAILURE);
}

void test_equal(const char *file, int line, const char *what, long long got, long long expected)
{
    char text[256];
    if (got == expected)
        return;
    snprintf(text, sizeof text, "%s is %lld, not %lld", what, got, expected);
    test_fail(file, line, text);
}

void test_within(const char *file, int line, const char *what, double got, double low, double high)
{
    char text[256];

    if (got >= low && got <= high)
        return;
    snprintf(text, sizeof text, "%s is %g, not from %g to %g", what, got, low, high);
    test_fail(file, line, text);
}

static void run(const Test *test, TestVariant variant)
{
    number++;
    snprintf(running, sizeof running, variant.name ? "%s (%s)" : "%s", test->name, variant.name);
    skipped = NULL;
    trying[0] = '\0';
    test_random = (Random){seed};
    test_variant = variant;
    test->run();
    printf("ok %d %s%s%s\n", number, running, skipped ? " # SKIP " : "", skipped ? skipped : "");
    fflush(stdout);
}

int test_main_groups(const TestGroup *groups, int n_groups, int argc, char **argv)
{
    const char *seed_text = getenv("TEST_SEED");
    if (seed_text)
        seed = strtoul(seed_text, NULL, 0);

    for (const TestGroup *group = groups; group < groups + n_groups; group++)
        for (const Test *test = group->tests; test < group->tests + group->n_tests; test++) {
            if (argc > 1 && strcmp(argv[1], test->name) != 0)
                continue;
            if (!group->variants)
                run(test, (TestVariant){0});
            for (const TestVariant *variant = group->variants; variant && variant->name; variant++)
                run(test, *variant);
        }
    printf("1..%d\n", number);
    return number ? EXIT_SUCCESS : EXIT_FAILURE;
}

int test_main(const Test *tests, int n_tests, int argc, char **argv)
{
    return test_main_groups(&(TestGroup){tests, n_tests, NULL}, 1, argc, argv);
}
