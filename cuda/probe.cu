/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* Meson compiles this at set-up, to learn whether nvcc works. It has every system header that the
 * kernels have, but none of the project's: a mistake in those must stop the build, not quietly turn
 * CUDA off. */

#include <cooperative_groups.h>
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

extern "C" __global__ void probe(float *values)
{
    const float root = sqrtf(values[threadIdx.x]); /* from libdevice, which is a file of its own */

    cooperative_groups::this_grid().sync();
    values[threadIdx.x] = __shfl_xor_sync(~0u, root, 1);
}
