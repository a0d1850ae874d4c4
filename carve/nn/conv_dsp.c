/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* SSE2 and NEON have vectors of this size. Where there are none, the compiler splits them. */
#define LANES 4
#define CONV_DSP carve_conv_dsp_c

#include "carve/nn/conv_tmpl.h"
