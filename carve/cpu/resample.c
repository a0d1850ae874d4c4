/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu/resample.h"

#include <string.h>

#include "carve/base/plane_copy.h"

enum {
    /* how many samples beyond a line's end the taps can reach */
    MARGIN = CARVE_FILTER_SIZE / 2 + 8,
    STRIP_BYTES = 64, /* how much of each row a strip of columns takes */
};

void carve_resampler_reserve(CarveResampler *r, CarveArena *arena, int length)
{
    const size_t n = length + 2 * MARGIN;
    int32_t **arrays[] = {&r->edges[0],         &r->edges[1],          &r->footprints.first,
                          &r->footprints.slope, &r->footprints.filter, &r->footprints.n_taps,
                          &r->taps.first_tap,   &r->taps.first_weight};

    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        *arrays[i] = carve_arena_take(arena, n, sizeof(int32_t));
    for (int i = 0; i < 2; i++) {
        r->in[i] = carve_arena_take(arena, n, sizeof(CarvePixel));
        r->out[i] = carve_arena_take(arena, n, sizeof(CarvePixel));
        r->strips[i] = carve_arena_take(arena, n, STRIP_BYTES);
    }
    r->taps.n_taps = r->footprints.n_taps;
}

static void find_edges(int32_t *restrict edges, const CarveResampleArgs *any_args, int row, int n)
{
    const CarveResampleArgs args = *any_args;
    for (int i = 0; i <= n; i++)
        edges[i] = carve_edge_source(&args, row, i);
}

static void enter_interval(CarveResampler *r, const CarveResampleArgs *args, int interval, int n)
{
    int32_t *before = r->edges[interval % 2], *after = r->edges[1 - interval % 2];
    const CarveFootprints footprints = r->footprints;

    if (r->interval < 0 || interval != r->interval + 1)
        find_edges(before, args, interval, n);
    find_edges(after, args, interval + 1, n);
    r->max_taps = r->dsp->resample.footprints(&footprints, before, after, n);
    /* Kernels work in whole groups, so the last sample repeats. */
    for (int i = n; i % CARVE_TAP_GROUP; i++) {
        footprints.first[i] = footprints.first[n - 1];
        footprints.slope[i] = footprints.slope[n - 1];
        footprints.filter[i] = footprints.filter[n - 1];
        footprints.n_taps[i] = footprints.n_taps[n - 1];
    }
    r->interval = interval;
}

static void set_taps(CarveResampler *r, const CarveResampleArgs *args, int line, int n)
{
    const int position = carve_line_position(args, line);

    if (args->params.uniform && r->interval >= 0)
        return;
    if (position >> CARVE_BLEND_BITS != r->interval)
        enter_interval(r, args, position >> CARVE_BLEND_BITS, n);
    r->dsp->resample.set_taps(&r->taps, &r->footprints, position & ((1 << CARVE_BLEND_BITS) - 1),
                              carve_round_up(n, CARVE_TAP_GROUP));
}

CARVE_INLINE void repeat_ends(const CarveResampler *r, void *line, ptrdiff_t n, ptrdiff_t size)
{
    uint8_t *first = line, *last = first + (n - 1) * size;
    for (ptrdiff_t i = 1; i <= r->max_taps / 2 + 4; i++) {
        memcpy(first - i * size, first, size);
        memcpy(last + i * size, last, size);
    }
}

static CarvePlane as_row(void *data, int width, int pixel_size)
{
    return (CarvePlane){data, 0, width, 1, pixel_size, CARVE_MEMORY_HOST};
}

static void resample_pixels(const CarveResampler *r, CarvePlane dst, CarvePlane src)
{
    const CarvePlane in = as_row(r->in[0] + 2 * MARGIN, src.width, sizeof(CarvePixel));
    const CarvePlane out =
        dst.pixel_size == in.pixel_size ? dst : as_row(r->out[0], dst.width, in.pixel_size);

    carve_copy(in, src, (CarveSpan){0, 1});
    repeat_ends(r, in.data, in.width, sizeof(CarvePixel));
    r->dsp->resample.filter_pixels(out.data, in.data, &r->taps, dst.width);
    if (out.data != dst.data)
        carve_copy(dst, out, (CarveSpan){0, 1});
}

static void resample_channels(const CarveResampler *r, const CarveResampleArgs *args,
                              CarvePlane dst, CarvePlane src)
{
    int16_t *const in[] = {r->in[0] + MARGIN,
                           args->params.n_channels > 1 ? r->in[1] + MARGIN : NULL};
    int16_t *const out[] = {r->out[0], args->params.n_channels > 1 ? r->out[1] : NULL};

    r->dsp->resample.unpack(in, src.data, src.width, args->params.depth);
    for (int i = 0; i < 2 && in[i]; i++) {
        repeat_ends(r, in[i], src.width, sizeof(int16_t));
        r->dsp->resample.filter_line(out[i], in[i], &r->taps, dst.width);
    }
    r->dsp->resample.pack(dst.data, out, dst.width, args->params.depth);
}

/* Row 0 of the planes is line `first_line`. */
static void resample_rows(CarveResampler *r, const CarveResampleArgs *args, CarvePlane dst,
                          CarvePlane src, CarveSpan rows, int first_line)
{
    for (int y = rows.begin; y < rows.end; y++) {
        const CarvePlane to = as_row(carve_row(dst, y), dst.width, dst.pixel_size),
                         from = as_row(carve_row(src, y), src.width, src.pixel_size);
        set_taps(r, args, first_line + y, dst.width);
        if (args->params.n_channels > 2)
            resample_pixels(r, to, from);
        else
            resample_channels(r, args, to, from);
    }
}

static CarvePlane strip_of(CarvePlane plane, int left, int width)
{
    plane.data += (ptrdiff_t)left * plane.pixel_size;
    plane.width = width;
    return plane;
}

static CarvePlane transposed(CarvePlane strip, uint8_t *room)
{
    /* The stride is an odd number of cache lines, so that the rows spread over the cache's sets. */
    const int stride =
        (carve_div_up(strip.height * strip.pixel_size, CARVE_CACHE_LINE) | 1) * CARVE_CACHE_LINE;
    return (CarvePlane){room,        stride,           strip.height,
                        strip.width, strip.pixel_size, CARVE_MEMORY_HOST};
}

static void resample_columns(CarveResampler *r, const CarveResampleArgs *args, CarveSpan columns)
{
    const int per_strip = STRIP_BYTES / args->src.pixel_size;

    for (int left = columns.begin; left < columns.end; left += per_strip) {
        const int width = carve_min(per_strip, columns.end - left);
        const CarvePlane src = strip_of(args->src, left, width),
                         dst = strip_of(args->dst, left, width);
        const CarvePlane in = transposed(src, r->strips[0]), out = transposed(dst, r->strips[1]);

        r->dsp->image.transpose(in, src, (CarveSpan){0, in.height});
        resample_rows(r, args, out, in, (CarveSpan){0, width}, left);
        r->dsp->image.transpose(dst, out, (CarveSpan){0, dst.height});
    }
}

/* Returns an even number of a filter's taps, outside which all weights are zero. */
static CarveSpan weighty_taps(const int16_t *weights, int n_taps)
{
    CarveSpan taps = {0, n_taps};

    while (!weights[taps.end - 1])
        taps.end--;
    while (!weights[taps.begin])
        taps.begin++;
    if ((taps.end - taps.begin) % 2 == 0)
        return taps;
    return taps.begin ? (CarveSpan){taps.begin - 1, taps.end} : (CarveSpan){0, taps.end + 1};
}

/* If all columns are resampled alike, an output row is a weighted sum of whole source rows. */
static void resample_uniform_columns(CarveResampler *r, const CarveResampleArgs *args,
                                     CarveSpan rows)
{
    const uint8_t *sources[CARVE_FILTER_SIZE];
    const CarveTaps *taps = &r->taps;

    set_taps(r, args, 0, args->dst.height);
    for (int y = rows.begin; y < rows.end; y++) {
        const int16_t *weights = taps->filters + taps->first_weight[y];
        const CarveSpan used = weighty_taps(weights, taps->n_taps[y]);

        for (int tap = used.begin; tap < used.end; tap++)
            sources[tap] = carve_row(
                args->src, carve_clamp(taps->first_tap[y] + tap, 0, args->src.height - 1));
        r->dsp->resample.blend_rows(carve_row(args->dst, y), sources + used.begin,
                                    weights + used.begin, used.end - used.begin,
                                    args->dst.width * args->params.n_channels, args->params.depth);
    }
}

void carve_resample(CarveResampler *r, const CarveResampleArgs *args, int index, int n_parts)
{
    const bool by_columns = args->params.vertical && !args->params.uniform;
    const CarveSpan part =
        carve_part(by_columns ? args->dst.width : args->dst.height, index, n_parts);

    r->interval = -1;
    r->taps.filters = args->filters;
    if (by_columns)
        resample_columns(r, args, part);
    else if (args->params.vertical)
        resample_uniform_columns(r, args, part);
    else
        resample_rows(r, args, args->dst, args->src, part, 0);
}
