/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares the OpenCL back end's output with the reference's and the CPU's, on the device that it
 * chooses. See agreement.h for TEST_GPU. */

#include "tests/support/agreement.h"

int main(int argc, char **argv)
{
    tested_backend = CARVE_BACKEND_OPENCL;
    return test_main_groups(&agreement_tests, 1, argc, argv);
}
