/* SPDX-License-Identifier: LGPL-2.1-or-later */

/*
 * The filtering of a tile, from pairs to sums, as resample_tile.h names them.
 *
 * A pixel of the result has the same filter on all lines, and nearly the same centre, since a mesh
 * seldom leans by more than a 64th of a sample for each line. So the weights of all lanes lie side
 * by side on the filter's curve, in a window that one load and one permutation fetch.
 */

#ifndef CARVE_DSP_X86_RESAMPLE_SUMS_H
#define CARVE_DSP_X86_RESAMPLE_SUMS_H

#include <stdlib.h>

#include "carve/dsp/resample_dsp.h"
#include "carve/dsp/x86/lanes.h"

enum {
    PHASE_SHIFT = 16 - CARVE_FILTER_BITS + 3, /* of a centre, for CARVE_MIN_TAPS taps */
};

_Static_assert(CARVE_ONE >> PHASE_SHIFT == CARVE_MAX_PHASES, "the shift leaves the phase");

/*
 * The kinds of pixel that have a loop of their own: X(name, pairs, shift of a centre, is flat).
 * Pairs start at even samples, so n taps lie within n / 2 + 1 pairs while the lanes' centres are
 * within a sample of each other. A short filter is the first, which has only six taps with any
 * weight. A flat pixel has the same weights in all lanes.
 */
/* clang-format off */
#define KINDS(X) \
    X(SHORT,      4, PHASE_SHIFT,     false) \
    X(PLAIN,      5, PHASE_SHIFT,     false) \
    X(WIDE,       9, PHASE_SHIFT + 1, false) \
    X(FLAT_SHORT, 4, PHASE_SHIFT,     true)  \
    X(FLAT_PLAIN, 5, PHASE_SHIFT,     true)  \
    X(FLAT_WIDE,  9, PHASE_SHIFT + 1, true)  \
    X(STEEP,      6, PHASE_SHIFT,     false) /* eight taps, and centres within three samples */
/* clang-format on */

#define KIND_NAME(name, ...) name,
enum {
    KINDS(KIND_NAME) UNUSUAL
};

/* Where the pixels of a tile find their samples and their weights. */
typedef struct Taps {
    int32_t kind[CARVE_MAX_TILE_LENGTH];
    int32_t pair[CARVE_MAX_TILE_LENGTH];   /* the first that is read, in bytes from the tile's */
    int32_t window[CARVE_MAX_TILE_LENGTH]; /* the lowest centre's weights for that pair */
    int32_t range[CARVE_MAX_TILE_LENGTH];  /* phases from there to the highest centre */
    /* These are as in the footprint, but count from the lowest centre's phase. */
    int32_t first[CARVE_MAX_TILE_LENGTH], slope[CARVE_MAX_TILE_LENGTH];
} Taps;

/* Returns where the weights of source sample `s` lie among the curves, for a centre in phases. */
CARVE_INLINE int curve_index(int filter, int centre, int s, int shift)
{
    return (filter >> CARVE_FILTER_BITS) * CARVE_CURVE_SIZE + CARVE_CURVE_LEAD +
           CARVE_FILTER_SIZE / 2 + centre - (int)((uint32_t)s << (16 - shift));
}

static void find_taps(Taps *restrict taps, const CarveTile *tile, int n, int n_channels)
{
    const CarveFootprints *f = tile->footprints;
    const int top = tile->blends[0], bottom = tile->blends[N_LANES - 1],
              origin = tile->sources.begin;

    for (int i = 0; i < n; i++) {
        const int32_t a = f->first[i] + f->slope[i] * top, b = f->first[i] + f->slope[i] * bottom;
        const int n_taps = f->n_taps[i], is_wide = n_taps > CARVE_MIN_TAPS;
        const int shift = PHASE_SHIFT + is_wide, low = carve_min(a, b) >> shift,
                  range = (carve_max(a, b) >> shift) - low;
        const int is_near = range <= CARVE_ONE >> shift, is_short = (f->filter[i] == 0) & is_near;
        /* The second test keeps the kind from changing at every few pixels. */
        const int is_flat = (range == 0) & (abs(a - b) < 1 << (PHASE_SHIFT - 4));
        const int s = (carve_first_tap(carve_min(a, b), n_taps) + is_short) & ~1;
        /* This goes by the order of KINDS. */
        const int near_kind = PLAIN - is_short + is_wide + is_flat * FLAT_SHORT,
                  far_kind = (is_wide | (range > 3 * CARVE_MAX_PHASES)) ? UNUSUAL : STEEP;

        taps->kind[i] = (is_near & (n_taps <= 2 * CARVE_MIN_TAPS)) ? near_kind : far_kind;
        taps->pair[i] = (s - origin) * (n_channels * (int)sizeof(Vector) / 2);
        taps->window[i] = curve_index(f->filter[i], low, s, shift);
        taps->range[i] = range;
        taps->first[i] = f->first[i] - (int32_t)((uint32_t)low << shift);
        taps->slope[i] = f->slope[i];
    }
}

CARVE_INLINE void add_products(Vector *sums, Vector weights, const Vector *pair, int n_channels)
{
    CARVE_UNROLL
    for (int c = 0; c < n_channels; c++)
        sums[c] = V(add_epi32)(sums[c], V(madd_epi16)(weights, pair[c]));
}

/* Adds pixel `i` to the sum of each channel. Where the mesh leans, it takes several windows. */
CARVE_INLINE void filter_usual(Vector *sums, const CarveTile *tile, const Taps *taps, ptrdiff_t i,
                               Lanes blends, int n_pairs, int shift, bool is_flat, int n_channels)
{
    const Vector index = (Vector)((taps->first[i] + taps->slope[i] * blends) >> shift);
    const Vector *pairs = (const Vector *)((const uint8_t *)tile->scratch + taps->pair[i]);
    const uint32_t *window = tile->curves + taps->window[i];
    const ptrdiff_t step = 2 * CARVE_ONE >> shift;
    Vector weights[CARVE_MIN_TAPS + 1];
    Lanes rest = (Lanes)index;

    CARVE_UNROLL
    for (int k = 0; k < n_pairs; k++)
        weights[k] =
            is_flat ? V(set1_epi32)((int32_t)window[-k * step]) : look_up(window - k * step, index);
    for (ptrdiff_t done = N_LANES; !is_flat && done <= taps->range[i]; done += N_LANES) {
        rest -= N_LANES;
        CARVE_UNROLL
        for (int k = 0; k < n_pairs; k++)
            weights[k] = replace(weights[k], look_up(window + done - k * step, index), rest);
    }
    CARVE_UNROLL
    for (int k = 0; k < n_pairs; k++)
        add_products(sums, weights[k], pairs + k * n_channels, n_channels);
}

/* Sets the sums of pixel `i`, whatever its footprint. Each round takes the lowest centre that is
 * left, and those within a window and within a sample of it. */
CARVE_INLINE void filter_unusual(Vector *out, const CarveTile *tile, ptrdiff_t i, Vector zero,
                                 int n_channels)
{
    const CarveFootprints *f = tile->footprints;
    const int n_taps = f->n_taps[i], shift = 16 - CARVE_FILTER_BITS + __builtin_ctz(n_taps);
    const int n_phases = CARVE_ONE >> shift, width = carve_min(N_LANES, n_phases + 1);
    const Lanes centres = (f->first[i] + f->slope[i] * (Lanes)load(tile->blends)) >> shift;
    const int direction = f->slope[i] < 0 ? -1 : 1, last = direction < 0 ? 0 : N_LANES - 1;

    for (int c = 0; c < n_channels; c++)
        out[c] = zero;
    for (int lane = N_LANES - 1 - last;;) {
        const int low = centres[lane], s = carve_first_tap(low * (1 << shift), n_taps) & ~1;
        const Vector *pairs =
            (const Vector *)tile->scratch + (s - tile->sources.begin) / 2 * n_channels;
        const uint32_t *window = tile->curves + curve_index(f->filter[i], low, s, shift);
        Vector sums[4] = {zero, zero, zero, zero};

        for (int k = 0; k <= n_taps / 2; k++, window -= 2 * n_phases, pairs += n_channels)
            add_products(sums, look_up(window, (Vector)(centres - low)), pairs, n_channels);
        CARVE_UNROLL
        for (int c = 0; c < n_channels; c++)
            out[c] = replace(out[c], sums[c], centres - low);
        if (centres[last] < low + width)
            return;
        while (centres[lane] < low + width)
            lane += direction;
    }
}

/* Sets the sums of some pixels, which start as `zero`. */
CARVE_INLINE void filter_pixels(Vector *restrict out, const CarveTile *tile, const Taps *taps,
                                CarveSpan pixels, Vector zero, int n_channels)
{
    const Lanes blends = (Lanes)load(tile->blends);

#define KIND_LOOP(name, n_pairs, shift, is_flat)                                                   \
    case name:                                                                                     \
        do {                                                                                       \
            Vector sums[4] = {zero, zero, zero, zero};                                             \
            filter_usual(sums, tile, taps, i, blends, n_pairs, shift, is_flat, n_channels);        \
            for (int c = 0; c < n_channels; c++)                                                   \
                *out++ = sums[c];                                                                  \
        } while (++i < pixels.end && taps->kind[i] == (name));                                     \
        break;

    for (ptrdiff_t i = pixels.begin; i < pixels.end;)
        switch (taps->kind[i]) {
            KINDS(KIND_LOOP)
        default:
            filter_unusual(out, tile, i++, zero, n_channels);
            out += n_channels;
        }
}

/* Apart from its callers, this has the registers to itself. */
__attribute__((noinline)) static void filter_channels(Vector *sums, const CarveTile *tile,
                                                      const Taps *taps, CarveSpan pixels,
                                                      Vector zero, int n_channels)
{
    if (n_channels == 1)
        filter_pixels(sums, tile, taps, pixels, zero, 1);
    else if (n_channels == 2)
        filter_pixels(sums, tile, taps, pixels, zero, 2);
    else
        filter_pixels(sums, tile, taps, pixels, zero, 4);
}

#endif
