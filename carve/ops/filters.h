/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampler's filters, as resample.h lays them out. */

#ifndef CARVE_OPS_FILTERS_H
#define CARVE_OPS_FILTERS_H

#include "carve/ops/resample.h"

typedef enum CarveFilterKind {
    CARVE_FILTER_LANCZOS,
    /* This is soft, but it has a zero at each frequency that would alias to a constant. So it lets
     * through next to nothing that a blur could not remove afterwards. */
    CARVE_FILTER_TRIANGLE,
    CARVE_N_FILTER_KINDS,
} CarveFilterKind;

/* Returns all CARVE_N_FILTERS filters of a kind, which are made on first use. The weights of each
 * phase sum to 1 << CARVE_WEIGHT_BITS. */
const int16_t *carve_filters(CarveFilterKind kind);

#endif
