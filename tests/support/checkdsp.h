/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Compares each SIMD kernel with its plain C twin on the same random input, or with --bench times
 * them. Each kernel gets one result for each SIMD level, which is a SKIP if the CPU lacks that
 * level. Buffers are as small as dsp.h allows, so that a sanitizer sees any access outside them. */

#ifndef TESTS_CHECKDSP_H
#define TESTS_CHECKDSP_H

#include "carve/base/clock.h"
#include "carve/dsp/dsp.h"
#include "tests/support/test.h"

/* Calls a kernel on random input, and returns a digest of all that it wrote and returned. A trial
 * may also CHECK the result against an independent definition. Those checks run on every CPU, and
 * fail the test even where its SIMD level is skipped. */
typedef uint64_t Trial(const CarveDsp *dsp, int width);

extern bool benching;
extern double ns_per_call;

/* Makes the call once. When benching, repeats it and sets ns_per_call. */
#define CALL(call)                                                                                 \
    do {                                                                                           \
        const int64_t start = benching ? carve_now() : 0;                                          \
        const int n_calls = benching ? 5000 : 1;                                                   \
        for (int repeat = 0; repeat < n_calls; repeat++)                                           \
            (call);                                                                                \
        ns_per_call = benching ? (double)(carve_now() - start) / n_calls : 0;                      \
    } while (0)

/* Makes KERNEL_matches_plain_c() from try_KERNEL(). */
#define KERNEL_TEST(kernel)                                                                        \
    static void kernel##_matches_plain_c(void)                                                     \
    {                                                                                              \
        check_kernel(#kernel, try_##kernel);                                                       \
    }

uint64_t digest(uint64_t hash, const void *data, size_t size);

/* Returns a plane without padding, of random bytes or of random extremes. */
CarvePlane noise_plane(int width, int height, int pixel_size);
/* Returns the digest of such a plane, and frees it. */
uint64_t digest_plane(CarvePlane plane);

void check_kernel(const char *name, Trial *trial);
int trial_main(const Test *tests, int n_tests, int argc, char **argv);

#endif
