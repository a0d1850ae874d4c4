/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for analysis, in plain C. */

#include <stdlib.h>

#include "carve/base/plane_copy.h"
#include "carve/dsp/image_tmpl.h"

static void sad_c(int *differences, const uint8_t *block, const uint8_t *const *others, int n,
                  ptrdiff_t stride)
{
    for (int i = 0; i < n; i++) {
        int sum = 0;
        for (int y = 0; y < CARVE_BLOCK; y++)
#pragma GCC unroll 1
            for (int x = 0; x < CARVE_BLOCK; x++)
                sum += abs(block[y * stride + x] - others[i][y * stride + x]);
        differences[i] = sum;
    }
}

void carve_image_dsp_init(CarveDsp *dsp)
{
    init_loops(dsp);
    dsp->image.transpose = carve_transpose;
    dsp->image.sad = sad_c;
}
