/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include <immintrin.h>

#define LANES 16
#define CONV_DSP carve_conv_dsp_avx512
#define MULTIPLY_ADD(scalar, vector, sum) _mm512_fmadd_ps(_mm512_set1_ps(scalar), vector, sum)

#include "carve/nn/conv_tmpl.h"
