/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The resampling kernels that compilers vectorise well. Each instruction set's file includes this,
 * to have them compiled for itself. */

#ifndef CARVE_DSP_RESAMPLE_TMPL_H
#define CARVE_DSP_RESAMPLE_TMPL_H

#include "carve/dsp/loops.h"
#include "carve/dsp/resample_dsp.h"

static void edges_loop(int32_t *restrict edges, const CarveResampleArgs *any_args, int row,
                       const int32_t *positions, int n)
{
    const CarveResampleArgs args = *any_args;

    for (int i = 0; i < n; i++)
        edges[i] = carve_source_at(&args, row, positions[i]);
}

static CarveSpan footprints_loop(CarveFootprints *restrict footprints, const int32_t *before,
                                 const int32_t *after, int n)
{
    int lowest = INT32_MAX, highest = INT32_MIN;

    for (int i = 0; i < n; i++) {
        const CarveFootprint f = carve_footprint(before[i], before[i + 1], after[i], after[i + 1]);
        const int32_t last = f.first + f.slope * ((1 << CARVE_BLEND_BITS) - 1);

        footprints->first[i] = f.first;
        footprints->slope[i] = f.slope;
        footprints->filter[i] = f.filter;
        footprints->n_taps[i] = f.n_taps;
        lowest = carve_min(lowest, carve_first_tap(carve_min(f.first, last), f.n_taps));
        highest =
            carve_max(highest, carve_first_tap(carve_max(f.first, last), f.n_taps) + f.n_taps);
    }
    return (CarveSpan){lowest & ~1, (highest + 3) & ~1};
}

CARVE_INLINE void blend_rows(uint8_t *restrict out, const uint8_t *const *rows,
                             const int16_t *weights, int n_taps, int n, CarveDepth depth)
{
    enum {
        RUN = 512 /* samples that are summed at a time, in a buffer that stays in the cache */
    };
    int32_t sums[RUN];

    for (int x = 0; x < n; x += RUN) {
        const int length = carve_min(RUN, n - x);
        memset(sums, 0, length * sizeof *sums);
        for (int tap = 0; tap < n_taps; tap += 2) {
            const uint8_t *upper = rows[tap] + x * depth.bytes,
                          *lower = rows[tap + 1] + x * depth.bytes;
            const int16_t a = weights[tap], b = weights[tap + 1];
            for (int i = 0; i < length && (a || b); i++)
                sums[i] += a * (int16_t)carve_load_sample(upper, i, depth) +
                           b * (int16_t)carve_load_sample(lower, i, depth);
        }
        for (int i = 0; i < length; i++)
            carve_store_sample(out, x + i, depth, carve_round_sample(sums[i], depth.max));
    }
}

static void blend_rows_loop(uint8_t *out, const uint8_t *const *rows, const int16_t *weights,
                            int n_taps, int n, CarveDepth any_depth)
{
    WITH_DEPTH(any_depth, blend_rows(out, rows, weights, n_taps, n, depth));
}

#endif
