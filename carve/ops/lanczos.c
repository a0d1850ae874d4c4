/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/ops/lanczos.h"

#include <pthread.h>

static int16_t filters[CARVE_N_FILTERS][CARVE_FILTER_SIZE];

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

/* Makes the weights for one phase, which is a fraction of a source sample. `scale` is the source
 * samples for each output sample. The Lanczos window goes from three lobes to one as that grows, so
 * that eight taps are enough up to a scale of four. Sharpness then hardly varies with the phase; if
 * it did, the picture would shimmer. */
static void make_phase(int16_t *weights, int n_taps, double scale, double phase)
{
    const double radius = fmax(fmin(2 + scale, CARVE_MIN_TAPS / 2.0), scale);
    double sums[CARVE_FILTER_SIZE], sum = 0;

    for (int tap = 0; tap < n_taps; tap++) {
        const double x = carve_first_tap(0, n_taps) + tap - phase;
        sums[tap] = sum += fabs(x) < radius ? sinc(x / scale) * sinc(x / radius) : 0;
    }
    /* Rounding the running sum keeps the total exact. */
    for (int tap = 0, given = 0; tap < n_taps; given += weights[tap++])
        weights[tap] = (int16_t)(lround(sums[tap] / sum * (1 << CARVE_WEIGHT_BITS)) - given);
}

static void make_filters(void)
{
    const int per_octave = 1 << CARVE_OCTAVE_BITS;

    for (int level = 0; level < CARVE_N_FILTERS; level++) {
        const double scale =
            ldexp(1 + (double)(level % per_octave) / per_octave, level / per_octave);
        const int n_taps = carve_filter_taps(level);
        for (int i = 0; i < CARVE_FILTER_SIZE; i += n_taps)
            make_phase(&filters[level][i], n_taps, scale, (double)i / CARVE_FILTER_SIZE);
    }
}

const int16_t *carve_filters(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_filters);
    return (const int16_t *)filters;
}
