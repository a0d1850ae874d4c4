/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampler's Lanczos filters, as resample.h lays them out. */

#ifndef CARVE_OPS_LANCZOS_H
#define CARVE_OPS_LANCZOS_H

#include "carve/ops/resample.h"

/* Returns all CARVE_N_FILTERS filters, which are made on first use. The weights of each phase sum
 * to 1 << CARVE_WEIGHT_BITS. */
const int16_t *carve_filters(void);

#endif
