/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampler's filters, as resample.h lays them out. */

#ifndef CARVE_OPS_FILTERS_H
#define CARVE_OPS_FILTERS_H

#include "carve/ops/resample.h"

/* Returns all CARVE_N_FILTERS filters of a kind, which are made on first use. The weights of each
 * phase sum to 1 << CARVE_WEIGHT_BITS. In the first filter, the outer two taps have no weight. */
const int16_t *carve_filters(CarveFilterKind kind);

/*
 * The same filters, laid out for kernels that look up many phases at once. A weight depends only on
 * how far its tap lies from the centre. So a filter of P phases is one curve, on which source
 * sample `s` has the index (centre in phases) - s * P + CARVE_FILTER_SIZE / 2. Entry
 * CARVE_CURVE_LEAD + i holds the weight at index i in its low half, and that of sample s + 1 in its
 * high half. The curve is zero outside the filter.
 */
enum {
    CARVE_MAX_PHASES = CARVE_FILTER_SIZE / CARVE_MIN_TAPS,
    CARVE_CURVE_LEAD = 3 * CARVE_MAX_PHASES + 16, /* zeros before each curve, and after the last */
    CARVE_CURVE_SIZE = CARVE_CURVE_LEAD + CARVE_FILTER_SIZE + CARVE_MAX_PHASES,
};

/* Returns all CARVE_N_FILTERS curves of a kind. */
const uint32_t *carve_filter_curves(CarveFilterKind kind);

#endif
