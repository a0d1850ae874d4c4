/* SPDX-License-Identifier: LGPL-2.1-or-later */

#define LANES 8
#define CONV_DSP carve_conv_dsp_avx2

#include "carve/nn/conv_tmpl.h"
