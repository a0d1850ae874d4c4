/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/cpu/resample.h"

#include "carve/base/plane_copy.h"

enum {
    MAX_STEP = CARVE_MAX_TILE_LINES * 4, /* the most that carve_tile_step() returns */
    /* how many samples beyond a line's end a tile can reach */
    MARGIN = CARVE_FILTER_SIZE / 2 + 8 + MAX_STEP,
    /* A band is a run of lines of one interval. Their tiles are made together, along the lines, so
     * that they share footprints. With more lines than this, they would not stay in the cache. */
    MAX_BAND = 6 * CARVE_MAX_TILE_LINES,
};

/* One thread's work on a plane. */
typedef struct Job {
    const CarveResampler *room;
    CarveResampleArgs args;
    int rows[2];                  /* of the mesh, which room->edges hold; or -1 */
    int pixel_size, step, length; /* of a tile */
    CarveTile tile;
} Job;

void carve_resampler_reserve(CarveResampler *r, CarveArena *arena, int length)
{
    const size_t n = length + 2 * MARGIN;

    for (int i = 0; i < 2; i++)
        r->edges[i] = carve_arena_take(arena, n, sizeof(int32_t));
    r->positions = carve_arena_take(arena, n, sizeof(int32_t));
    r->footprints = carve_arena_take(arena, 1, sizeof *r->footprints);
    r->in = carve_arena_take(arena, n, CARVE_MAX_TILE_LINES * sizeof(CarvePixel));
    r->out =
        carve_arena_take(arena, CARVE_MAX_TILE_LENGTH, CARVE_MAX_TILE_LINES * sizeof(CarvePixel));
    r->scratch = carve_arena_take(arena, n, CARVE_TILE_SCRATCH);
}

static int length_of(CarveSpan span)
{
    return span.end - span.begin;
}

static int interval_of(const CarveResampleArgs *args, int line)
{
    return carve_line_position(args, line) >> CARVE_BLEND_BITS;
}

static int in_whole_steps(const Job *job, int length)
{
    return (length + job->step - 1) & -job->step;
}

/* Returns where the edges of a block's pixels come from, in a row of the mesh. */
static const int32_t *find_edges(Job *job, int row, CarveSpan pixels)
{
    const CarveResampler *r = job->room;

    if (job->rows[row % 2] != row)
        r->dsp->edges(r->edges[row % 2], &job->args, row, r->positions,
                      in_whole_steps(job, length_of(pixels)) + 1);
    job->rows[row % 2] = row;
    return r->edges[row % 2];
}

CARVE_INLINE CarvePlane crop(const Job *job, CarvePlane plane, CarveSpan pixels, CarveSpan lines)
{
    const CarveSpan x = job->tile.vertical ? lines : pixels,
                    y = job->tile.vertical ? pixels : lines;

    plane.data = carve_row(plane, y.begin) + (ptrdiff_t)x.begin * plane.pixel_size;
    plane.width = length_of(x);
    plane.height = length_of(y);
    return plane;
}

static CarvePlane tile_in(const Job *job, uint8_t *room, int length)
{
    const int n_lines = job->room->dsp->n_lines;
    const CarveSize size =
        job->tile.vertical ? (CarveSize){n_lines, length} : (CarveSize){length, n_lines};

    return (CarvePlane){room,
                        (ptrdiff_t)size.width * job->pixel_size,
                        size.width,
                        size.height,
                        job->pixel_size,
                        CARVE_MEMORY_HOST};
}

/* Returns a copy of some of the source, in which the last pixel of each line repeats up to a length
 * that the kernels take. */
static CarvePlane copy_source(const Job *job, CarveSpan pixels, CarveSpan lines)
{
    const int n = length_of(pixels), length = carve_max(n + n % 2, job->step);
    const CarveSpan own_lines = {0, length_of(lines)};
    const CarvePlane copy = tile_in(job, job->room->in, length),
                     part = crop(job, copy, (CarveSpan){0, n}, own_lines),
                     last = crop(job, copy, (CarveSpan){n - 1, n}, own_lines);

    carve_copy(part, crop(job, job->args.src, pixels, lines), (CarveSpan){0, part.height});
    for (int i = n; i < length; i++)
        carve_copy(crop(job, copy, (CarveSpan){i, i + 1}, own_lines), last,
                   (CarveSpan){0, last.height});
    return copy;
}

static void make_tile(Job *job, CarveSpan pixels, CarveSpan lines)
{
    const CarveResampleDsp *dsp = job->room->dsp;
    CarveTile *tile = &job->tile;
    const CarveSpan inside = {carve_max(tile->sources.begin, 0),
                              carve_min(tile->sources.end, carve_source_length(&job->args))};
    const bool fits =
        length_of(lines) == dsp->n_lines && job->pixel_size == job->args.src.pixel_size;
    const int length = in_whole_steps(job, length_of(pixels));
    const CarvePlane dst = crop(job, job->args.dst, pixels, lines);

    tile->n_before = inside.begin - tile->sources.begin;
    tile->src = fits && inside.end % 2 == 0 && length_of(inside) >= job->step
                    ? crop(job, job->args.src, inside, lines)
                    : copy_source(job, inside, lines);
    tile->dst = fits && length == length_of(pixels) ? dst : tile_in(job, job->room->out, length);
    dsp->filter(tile);
    if (tile->dst.data != dst.data)
        carve_copy(dst, tile->dst, (CarveSpan){0, dst.height});
}

/* `blends` has the position of each line, and its last repeats to fill a tile. In each direction,
 * the last tile overlaps the one before it. */
static void make_band(Job *job, CarveSpan pixels, CarveSpan band, int interval,
                      const int32_t *blends)
{
    const CarveResampleDsp *dsp = job->room->dsp;
    const int32_t *before = find_edges(job, interval, pixels),
                  *after = find_edges(job, interval + 1, pixels);
    const int n_lines = carve_min(dsp->n_lines, length_of(band)), n_pixels = length_of(pixels);

    job->tile.lines_ahead = length_of(band);
    for (int done = 0; done < n_pixels; done += job->length) {
        const int end = carve_min(done + job->length, n_pixels),
                  n = in_whole_steps(job, end - done), i = carve_max(end - n, 0);

        job->tile.sources = dsp->footprints(job->room->footprints, before + i, after + i, n);
        for (int line = band.begin; line < band.end; line += n_lines) {
            const int first = carve_min(line, band.end - n_lines);

            job->tile.blends = blends + (first - band.begin);
            make_tile(job, (CarveSpan){pixels.begin + i, pixels.begin + end},
                      (CarveSpan){first, first + n_lines});
        }
    }
}

static void make_block(Job *job, CarveSpan pixels, CarveSpan lines)
{
    int32_t blends[MAX_BAND + CARVE_MAX_TILE_LINES];

    for (int i = 0; i <= in_whole_steps(job, length_of(pixels)); i++)
        job->room->positions[i] =
            carve_edge_position(&job->args, carve_min(pixels.begin + i, pixels.end));
    job->rows[0] = job->rows[1] = -1;
    for (int line = lines.begin, n; line < lines.end; line += n) {
        const int interval = interval_of(&job->args, line);

        n = 0;
        do
            blends[n] = carve_line_position(&job->args, line + n) & ((1 << CARVE_BLEND_BITS) - 1);
        while (++n < MAX_BAND && line + n < lines.end &&
               interval_of(&job->args, line + n) == interval);
        for (int i = n; i < CARVE_MAX_TILE_LINES; i++)
            blends[i] = blends[n - 1];
        make_band(job, pixels, (CarveSpan){line, line + n}, interval, blends);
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
static void blend_row(const CarveResampleDsp *dsp, const CarveResampleArgs *args, int y)
{
    const int32_t top = carve_edge_source(args, 0, y), bottom = carve_edge_source(args, 0, y + 1);
    const CarveFootprint f = carve_footprint(top, bottom, top, bottom);
    const int16_t *weights = args->filters + carve_first_weight(f.first, f.filter, f.n_taps);
    const CarveSpan used = weighty_taps(weights, f.n_taps);
    const uint8_t *sources[CARVE_FILTER_SIZE];

    for (int tap = used.begin; tap < used.end; tap++)
        sources[tap] = carve_row(args->src, carve_clamp(carve_first_tap(f.first, f.n_taps) + tap, 0,
                                                        args->src.height - 1));
    dsp->blend_rows(carve_row(args->dst, y), sources + used.begin, weights + used.begin,
                    length_of(used), args->dst.width * args->params.n_channels, args->params.depth);
}

/* Returns the last row up to `y` before which the plane can be cut without waste. */
static int cut_before(const CarveResampleArgs *args, int y)
{
    if (y == args->dst.height)
        return y;
    if (args->params.vertical || args->params.is_uniform)
        return y - y % (2 * CARVE_MAX_TILE_LINES);

    const int interval = interval_of(args, y);
    int first = y;

    while (first > 0 && interval_of(args, first - 1) == interval)
        first--;
    /* What is left of the interval must fill a tile. */
    y -= (y - first) % CARVE_MAX_TILE_LINES;
    const int last = y + CARVE_MAX_TILE_LINES - 1;
    return last < args->dst.height && interval_of(args, last) == interval
               ? y
               : carve_max(y - CARVE_MAX_TILE_LINES, first);
}

void carve_resample(const CarveResampler *r, const CarveResampleArgs *args, CarveSpan about)
{
    const CarveResampleParams *params = &args->params;
    const CarveSpan rows = {cut_before(args, about.begin), cut_before(args, about.end)},
                    columns = {0, args->dst.width};
    const int size = args->src.pixel_size == 3 ? 4 : args->src.pixel_size;
    Job job = {
        .room = r,
        .args = *args,
        .pixel_size = size,
        .step = carve_tile_step(r->dsp->n_lines, size, params->vertical),
        .length = CARVE_MAX_TILE_LENGTH / size,
        .tile = {.vertical = params->vertical,
                 .depth = params->depth,
                 .footprints = r->footprints,
                 .filters = args->filters,
                 .curves = carve_filter_curves(params->filter),
                 .scratch = r->scratch},
    };

    if (rows.begin == rows.end)
        return;
    if (!params->vertical)
        make_block(&job, columns, rows);
    else if (params->is_uniform && params->depth.bits <= CARVE_MAX_BLENDED_BITS)
        for (int y = rows.begin; y < rows.end; y++)
            blend_row(r->dsp, args, y);
    else
        for (int y = rows.begin; y < rows.end; y += job.length)
            make_block(&job, (CarveSpan){y, carve_min(y + job.length, rows.end)}, columns);
}
