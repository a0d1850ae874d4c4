/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/ops/filters.h"

#include <pthread.h>

/* Returns the weight at a distance of `x` source samples. `scale` is the source samples for each
 * output sample. */
typedef double Kernel(double x, double scale);

static int16_t filters[CARVE_N_FILTER_KINDS][CARVE_N_FILTERS][CARVE_FILTER_SIZE];
static uint32_t curves[CARVE_N_FILTER_KINDS][CARVE_N_FILTERS * CARVE_CURVE_SIZE + CARVE_CURVE_LEAD];

static double sinc(double x)
{
    return x == 0 ? 1 : sin(M_PI * x) / (M_PI * x);
}

/* The window goes from three lobes to one as the scale grows, so that eight taps are enough up to a
 * scale of four. Sharpness then hardly varies with the phase; if it did, the picture would shimmer.
 */
static double lanczos(double x, double scale)
{
    const double radius = fmax(fmin(2 + scale, CARVE_MIN_TAPS / 2.0), scale);
    return fabs(x) < radius ? sinc(x / scale) * sinc(x / radius) : 0;
}

static double triangle(double x, double scale)
{
    return fmax(1 - fabs(x) / scale, 0);
}

/* Makes the weights for one phase, which is a fraction of a source sample. */
static void make_phase(int16_t *weights, Kernel *kernel, int n_taps, double scale, double phase)
{
    double sums[CARVE_FILTER_SIZE], sum = 0;

    for (int tap = 0; tap < n_taps; tap++)
        sums[tap] = sum += kernel(carve_first_tap(0, n_taps) + tap - phase, scale);
    /* Rounding the running sum keeps the total exact. */
    for (int tap = 0, given = 0; tap < n_taps; given += weights[tap++])
        weights[tap] = (int16_t)(lround(sums[tap] / sum * (1 << CARVE_WEIGHT_BITS)) - given);
}

static void make_curve(uint32_t *curve, const int16_t *filter, int n_taps)
{
    const int n_phases = CARVE_FILTER_SIZE / n_taps;

    for (int phase = 0; phase < n_phases; phase++)
        for (int tap = 0; tap < n_taps; tap++) {
            const uint32_t weight = (uint16_t)filter[phase * n_taps + tap];
            const int i = CARVE_CURVE_LEAD + phase + (n_taps - 1 - tap) * n_phases;

            curve[i] |= weight;
            curve[i + n_phases] |= weight << 16;
        }
}

static void make_filters(CarveFilterKind kind, Kernel *kernel)
{
    const int per_octave = 1 << CARVE_OCTAVE_BITS;

    for (int level = 0; level < CARVE_N_FILTERS; level++) {
        const double scale =
            ldexp(1 + (double)(level % per_octave) / per_octave, level / per_octave);
        const int n_taps = carve_filter_taps(level);
        for (int i = 0; i < CARVE_FILTER_SIZE; i += n_taps)
            make_phase(&filters[kind][level][i], kernel, n_taps, scale,
                       (double)i / CARVE_FILTER_SIZE);
        make_curve(curves[kind] + level * CARVE_CURVE_SIZE, filters[kind][level], n_taps);
    }
}

static void make_all_filters(void)
{
    make_filters(CARVE_FILTER_LANCZOS, lanczos);
    make_filters(CARVE_FILTER_TRIANGLE, triangle);
}

static pthread_once_t once = PTHREAD_ONCE_INIT;

const uint32_t *carve_filter_curves(CarveFilterKind kind)
{
    pthread_once(&once, make_all_filters);
    return curves[kind];
}

const int16_t *carve_filters(CarveFilterKind kind)
{
    pthread_once(&once, make_all_filters);
    return (const int16_t *)filters[kind];
}
