/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSE2 and NEON have vectors of this size. Where there are none, the compiler splits them. */
#define LANES 4
#define CONV_DSP carve_conv_dsp_c
#ifdef __aarch64__
#include <arm_neon.h>
#define MULTIPLY_ADD(scalar, vector, sum) vfmaq_n_f32(sum, vector, scalar)
#else
#define MULTIPLY_ADD(scalar, vector, sum) ((scalar) * (vector) + (sum))
#endif

#include "carve/nn/conv_tmpl.h"
