/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Tests that the back end under test gives the reference's output and the CPU's. With TEST_GPU=1 in
 * the environment, they add sizes that only a real GPU has time for. */

#ifndef TESTS_AGREEMENT_H
#define TESTS_AGREEMENT_H

#include "tests/support/carving.h"
#include "tests/support/test.h"

extern const TestGroup agreement_tests;

/* Carves one RGB frame in exact mode. */
void agreement_check_sizes(CarveSize in, CarveSize out, Pattern pattern);

/* Carves random streams. The first `n_rounds` run however long they take. */
void agreement_check_mode(CarveMode mode, int n_rounds, bool steered);

#endif
