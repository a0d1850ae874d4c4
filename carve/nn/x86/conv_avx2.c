/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <immintrin.h>

#define LANES 8
#define CONV_DSP carve_conv_dsp_avx2
#define MULTIPLY_ADD(scalar, vector, sum) _mm256_fmadd_ps(_mm256_set1_ps(scalar), vector, sum)

#include "carve/nn/conv_tmpl.h"
