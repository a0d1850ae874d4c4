/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* The kernels for resampling, in plain C. A tile is a single line. */

#include "carve/dsp/resample_tmpl.h"

CARVE_INLINE int32_t dot(const int16_t *weights, const int16_t *samples, int n_taps)
{
    int32_t sum = 0;
    for (int run = 0; run < n_taps; run += CARVE_MIN_TAPS)
#pragma GCC unroll 1
        for (int tap = 0; tap < CARVE_MIN_TAPS; tap++)
            sum += weights[run + tap] * samples[run + tap];
    return sum;
}

/* Samples count from INT16_MIN, so that all 16 bits fit a signed word. */
CARVE_INLINE void filter_channel(const CarveTile *t, int channel, CarveDepth depth)
{
    const ptrdiff_t from = t->vertical ? t->src.stride : t->src.pixel_size,
                    to = t->vertical ? t->dst.stride : t->dst.pixel_size;
    const CarveFootprints *f = t->footprints;
    const int n = t->src.width * t->src.height;
    int16_t *line = t->scratch, *inside = line + t->n_before;

    for (int i = 0; i < n; i++)
        inside[i] =
            (int16_t)(carve_load_sample(t->src.data + i * from, channel, depth) + INT16_MIN);
    for (int i = 0; i < t->n_before; i++)
        line[i] = inside[0];
    for (int i = t->n_before + n; i < t->sources.end - t->sources.begin; i++)
        line[i] = inside[n - 1];
    for (int i = 0; i < t->dst.width * t->dst.height; i++) {
        const int32_t centre = f->first[i] + f->slope[i] * t->blends[0];
        const int32_t sum =
            dot(t->filters + carve_first_weight(centre, f->filter[i], f->n_taps[i]),
                line + (carve_first_tap(centre, f->n_taps[i]) - t->sources.begin), f->n_taps[i]);

        carve_store_sample(t->dst.data + i * to, channel, depth,
                           carve_round_sample(sum + (-INT16_MIN << CARVE_WEIGHT_BITS), depth.max));
    }
}

static void filter_c(const CarveTile *tile)
{
    const CarveTile t = *tile;

    for (int channel = 0; channel < t.src.pixel_size / t.depth.bytes; channel++)
        WITH_DEPTH(t.depth, filter_channel(&t, channel, depth));
}

void carve_resample_dsp_init(CarveResampleDsp *dsp)
{
    *dsp = (CarveResampleDsp){1, edges_loop, footprints_loop, filter_c, blend_rows_loop};
}
