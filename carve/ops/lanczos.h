/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampler's filters, as warp.h lays them out. */

#ifndef CARVE_OPS_LANCZOS_H
#define CARVE_OPS_LANCZOS_H

#include "carve/ops/resample.h"

/* All CARVE_N_FILTERS of them, made on first use. Each phase sums to 1 << CARVE_WEIGHT_BITS. */
const int16_t *carve_filters(void);

#endif
