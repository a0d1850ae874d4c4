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

/* Where each pixel of a line finds its first sample, and its first weight. */
typedef struct Taps {
    int32_t sample[CARVE_MAX_TILE_LENGTH], weight[CARVE_MAX_TILE_LENGTH];
} Taps;

static void find_taps(Taps *restrict taps, const CarveTile *tile, int n)
{
    const CarveFootprints *f = tile->footprints;

    for (int i = 0; i < n; i++) {
        const int32_t centre = f->first[i] + f->slope[i] * tile->blends[0];

        taps->sample[i] = carve_first_tap(centre, f->n_taps[i]) - tile->sources.begin;
        taps->weight[i] = carve_first_weight(centre, f->filter[i], f->n_taps[i]);
    }
}

/* The pixels lie `step` bytes apart. Samples count from INT16_MIN, so that all 16 bits fit. */
CARVE_INLINE void load_line(int16_t *restrict line, const uint8_t *pixels, ptrdiff_t step, int n,
                            CarveDepth depth)
{
    for (int i = 0; i < n; i++)
        line[i] = (int16_t)(carve_load_sample(pixels + i * step, 0, depth) + INT16_MIN);
}

CARVE_INLINE void store_line(uint8_t *restrict pixels, ptrdiff_t step, const int32_t *sums, int n,
                             CarveDepth depth)
{
    for (int i = 0; i < n; i++)
        carve_store_sample(
            pixels + i * step, 0, depth,
            carve_round_sample(sums[i] + (-INT16_MIN << CARVE_WEIGHT_BITS), depth.max));
}

/* Where the step is that of a sample, these loops vectorise. */
CARVE_INLINE void filter_channel(const CarveTile *t, const Taps *taps, int n, int channel,
                                 CarveDepth depth)
{
    const ptrdiff_t from = t->vertical ? t->src.stride : t->src.pixel_size,
                    to = t->vertical ? t->dst.stride : t->dst.pixel_size;
    const int n_inside = t->src.width * t->src.height;
    int16_t *line = t->scratch, *inside = line + t->n_before;
    int32_t sums[CARVE_MAX_TILE_LENGTH];

    if (from == depth.bytes)
        load_line(inside, t->src.data, depth.bytes, n_inside, depth);
    else
        load_line(inside, t->src.data + channel * depth.bytes, from, n_inside, depth);
    for (int i = 0; i < t->n_before; i++)
        line[i] = inside[0];
    for (int i = t->n_before + n_inside; i < t->sources.end - t->sources.begin; i++)
        line[i] = inside[n_inside - 1];

    for (int i = 0; i < n; i++)
        sums[i] =
            dot(t->filters + taps->weight[i], line + taps->sample[i], t->footprints->n_taps[i]);
    if (to == depth.bytes)
        store_line(t->dst.data, depth.bytes, sums, n, depth);
    else
        store_line(t->dst.data + channel * depth.bytes, to, sums, n, depth);
}

static void filter_c(const CarveTile *tile)
{
    const CarveTile t = *tile;
    const int n = t.dst.width * t.dst.height;
    Taps taps;

    find_taps(&taps, &t, n);
    for (int channel = 0; channel < t.src.pixel_size / t.depth.bytes; channel++)
        WITH_DEPTH(t.depth, filter_channel(&t, &taps, n, channel, depth));
}

void carve_resample_dsp_init(CarveResampleDsp *dsp)
{
    *dsp = (CarveResampleDsp){1, edges_loop, footprints_loop, filter_c, blend_rows_loop};
}
