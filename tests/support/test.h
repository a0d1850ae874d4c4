/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Runs a table of tests and reports in TAP. The engine's tests need nothing but a C compiler, so
 * that they run under emulation and on a bare GPU host. */

#ifndef TESTS_TEST_H
#define TESTS_TEST_H

#include <stdbool.h>
#include <stddef.h>

#include "tests/support/random.h"

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

/* clang-format off */
#define TEST(function) {#function, function}
/* clang-format on */

/* A failure ends the program, with the seed and the last test_case(). */
#define CHECK(condition) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, #condition))
#define CHECK_WITHIN(got, low, high) test_within(__FILE__, __LINE__, #got, got, low, high)
#define CHECK_EQUAL(got, expected) test_equal(__FILE__, __LINE__, #got, got, expected)

typedef struct Test {
    const char *name;
    void (*run)(void);
} Test;

/* One of several ways to run the same test, such as a pixel format or a SIMD level. */
typedef struct TestVariant {
    const char *name;
    int value;
} TestVariant;

/* Each test runs once for each variant, with a result of its own that names the variant. */
typedef struct TestGroup {
    const Test *tests;
    int n_tests;
    const TestVariant *variants; /* The list ends with a NULL name. With no list, tests run once. */
} TestGroup;

/* The variant in which the current test runs. */
extern TestVariant test_variant;

/* Seeded afresh for each test, from TEST_SEED in the environment or else with 1. */
extern Random test_random;

static inline int test_between(int low, int high)
{
    return random_between(&test_random, low, high);
}

/* `quick`; or with TEST_SOAK in the environment, `thorough`; or else with TEST_BRIEF, which is for
 * slow builds, a third of `quick`. */
int test_amount(int quick, int thorough);

/* For an amount that has no long form. */
static inline int test_scaled(int amount)
{
    return test_amount(amount, amount);
}

/* Says what is being tried, for the report of a failure. */
void test_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Marks the running test as skipped. It should then return. */
void test_skip(const char *reason);

_Noreturn void test_fail(const char *file, int line, const char *what);
void test_equal(const char *file, int line, const char *what, long long got, long long expected);

void test_within(const char *file, int line, const char *what, double got, double low, double high);

/* Runs all tests, or the one named by the first argument. */
int test_main(const Test *tests, int n_tests, int argc, char **argv);
int test_main_groups(const TestGroup *groups, int n_groups, int argc, char **argv);

#endif
