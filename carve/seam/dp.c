/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/seam/dp.h"

#include <string.h>

enum {
    /* The fewest columns for each thread of the triangle DP. With fewer, moving the rows between
     * the cores' caches costs more than sharing saves. */
    MIN_STRIP = 768,
    MAX_STRIPS = CARVE_MAX_SIDE / MIN_STRIP,
    COSTS_PER_LINE = CARVE_CACHE_LINE / sizeof(int32_t),
    /* Backtracking prefetches the costs this many columns to each side of the seam. */
    PREFETCH_REACH = 24,
};

_Static_assert(MIN_STRIP >= 2 * CARVE_SLICE, "neighbouring inverted triangles must not meet");
_Static_assert(CARVE_MAX_GAIN < UINT16_MAX, "backtrack() needs a band's gain to fit a lane");
_Static_assert((CARVE_MAX_SIDE * CARVE_MAX_ENERGY) < CARVE_COST_BLOCKED,
               "no cost may seem blocked");

static int entry_size(CarveDpRules rules)
{
    return rules.kind == CARVE_ENTRY_ENERGY ? sizeof(uint16_t) : sizeof(uint32_t);
}

static bool fits_16_bit_lanes(CarveDpRules rules)
{
    return rules.kind == CARVE_ENTRY_ENERGY && !rules.has_walls && !rules.reward;
}

void carve_dp_reserve_with(CarveDp *dp, CarveArena *arena, CarveSize size, CarveDpRules rules)
{
    const int per_line = CARVE_CACHE_LINE / entry_size(rules);
    const int n_bands = carve_div_up(size.height, CARVE_BAND), n_rows = n_bands * CARVE_BAND;
    /* A row has room for two walls. Its stride is an odd number of cache lines, so that the rows
     * spread over the cache's sets. */
    const int entry_stride = (carve_div_up(size.width + 2, per_line) | 1) * per_line;
    const int cost_stride = size.width + 2 * CARVE_OVERREAD;
    const size_t n_entries = (size_t)(size.height + 1) * entry_stride + (size_t)4 * CARVE_OVERREAD;

    *dp = (CarveDp){
        .rules = rules,
        .width = size.width,
        .height = size.height,
        .n_slices = carve_div_up(n_bands, CARVE_SLICE_BANDS),
        .n_bands = n_bands,
        .top = size.height - n_rows,
        .store = {.entry_stride = entry_stride, .cost_stride = cost_stride},
    };
    dp->cost = carve_arena_take(arena, n_bands + 1, sizeof(int32_t *));
    dp->store.rows = carve_arena_take(arena, n_rows, sizeof(void *));
    dp->store.seam = carve_arena_take(arena, n_rows + 1, sizeof(int16_t));
    dp->store.cost = carve_arena_take(arena, n_bands + 1, cost_stride * sizeof(int32_t));
    dp->store.entries = carve_arena_take(arena, n_entries, entry_size(rules));
}

static CarveBand band_at(const CarveDp *dp, int b)
{
    return (CarveBand){dp->cost[b], dp->store.rows + (ptrdiff_t)b * CARVE_BAND, dp->cost[b + 1],
                       dp->rules.reward};
}

static int band_top(const CarveDp *dp, int b)
{
    return dp->top + b * CARVE_BAND;
}

static CarveSpan slice_bands(const CarveDp *dp, int slice)
{
    return (CarveSpan){slice * CARVE_SLICE_BANDS,
                       carve_min((slice + 1) * CARVE_SLICE_BANDS, dp->n_bands)};
}

CarveSpan carve_dp_slice_rows(const CarveDp *dp, int slice)
{
    const CarveSpan bands = slice_bands(dp, slice);
    return (CarveSpan){carve_max(band_top(dp, bands.begin), 0), band_top(dp, bands.end)};
}

void carve_dp_reset(CarveDp *dp, const CarveDsp *dsp)
{
    const size_t size = entry_size(dp->rules);

    dp->dsp = dsp;
    dp->rows = dp->store.rows - dp->top;
    dp->seam = dp->store.seam + 1 - dp->top;
    memset(dp->store.seam, 0, (dp->n_bands * CARVE_BAND + 1) * sizeof(int16_t));

    /* The store starts with the row of zeros. */
    memset(dp->store.entries, 0, (dp->width + 2 * CARVE_OVERREAD) * size);
    for (int y = dp->top; y < 0; y++)
        dp->rows[y] = dp->store.entries + CARVE_OVERREAD * size;

    for (int b = 0; b <= dp->n_bands; b++) {
        int32_t *row = dp->store.cost + (ptrdiff_t)b * dp->store.cost_stride + CARVE_OVERREAD;
        for (int i = 0; i < CARVE_OVERREAD; i++)
            row[-1 - i] = row[dp->width + i] = CARVE_COST_WALL;
        dp->cost[b] = memset(row, 0, dp->width * sizeof *row);
    }
    dp->stale = CARVE_SPAN_NONE;
    dp->fresh = true;
}

void *carve_dp_new_row(CarveDp *dp, int y)
{
    const ptrdiff_t size = entry_size(dp->rules);
    uint8_t *row = dp->store.entries +
                   ((ptrdiff_t)(y + 1) * dp->store.entry_stride + 2 * CARVE_OVERREAD + 1) * size;

    /* An entry of either kind is a wall if all its bits are set. */
    memset(row - size, UINT8_MAX, size);
    memset(row + dp->width * size, UINT8_MAX, size);
    return dp->rows[y] = row;
}

CARVE_INLINE CarveSpan update_tile(const CarveDp *dp, const CarveBand *band, CarveSpan tile)
{
    const CarveSeamDsp *kernels = &dp->dsp->seam;

    if (!fits_16_bit_lanes(dp->rules))
        return kernels->accumulate_32[dp->rules.kind](band, tile);

    const CarveSpan changed = kernels->accumulate(band, tile);
    if (changed.begin != CARVE_SPAN_SATURATED.begin)
        return changed;
    /* This is the rare tile whose costs lie over 65535 apart. Its old costs are lost. */
    kernels->accumulate_32[CARVE_ENTRY_ENERGY](band, tile);
    return tile;
}

/* Redoes `span` of a band's costs, and returns the part that changed. */
static CarveSpan update_band(const CarveDp *dp, int b, CarveSpan span)
{
    const CarveBand band = band_at(dp, b);
    CarveSpan changed = CARVE_SPAN_NONE;

    for (int x = span.begin; x < span.end; x += CARVE_TILE) {
        const CarveSpan tile = {x, carve_min(x + CARVE_TILE, span.end)};
        changed = carve_join(changed, update_tile(dp, &band, tile));
    }
    return changed;
}

/* Returns the costs that can have changed, `depth` rows into band `b`. They lie below a changed
 * cost, or below an entry within two columns of the seam, which has a new energy or new entries
 * above it. The seam cannot leave the cone below its column in the band's first row. */
static CarveSpan suspect_span(const CarveDp *dp, int b, int depth)
{
    if (dp->fresh)
        return (CarveSpan){0, dp->width};
    const int x = dp->seam[band_top(dp, b)];
    const CarveSpan span = carve_join(b ? dp->stale : CARVE_SPAN_NONE, (CarveSpan){x - 1, x + 1});
    return (CarveSpan){carve_max(span.begin - depth, 0), carve_min(span.end + depth, dp->width)};
}

/*
 * Triangle DP. A cost depends on the three above it, so a thread can go down a strip that loses a
 * column at each inner edge with each row, without its neighbours. Then the gaps are filled:
 *
 *     |  strip 0  |  strip 1  |  strip 2  |
 *     |          /^\         /^\          |
 *     |         /   \       /   \         |
 *     |        / gap \     / gap \        |
 */
typedef struct Triangles {
    const CarveDp *dp;
    CarveSpan bands, span;
    int n_strips;
    CarveSpan changed[MAX_STRIPS]; /* in the last row: of each strip and the gap on its left */
} Triangles;

static int strip_edge(const Triangles *t, int strip)
{
    return t->span.begin + (t->span.end - t->span.begin) * strip / t->n_strips;
}

static void update_strip(void *context, int strip)
{
    Triangles *t = context;
    CarveSpan span = {strip_edge(t, strip), strip_edge(t, strip + 1)};

    for (int b = t->bands.begin; b < t->bands.end; b++) {
        t->changed[strip] = update_band(t->dp, b, span);
        span.begin += strip > 0 ? CARVE_BAND : 0;
        span.end -= strip < t->n_strips - 1 ? CARVE_BAND : 0;
    }
}

static void update_gap(void *context, int gap)
{
    Triangles *t = context;
    const int edge = strip_edge(t, gap + 1);
    CarveSpan changed = CARVE_SPAN_NONE;

    for (int b = t->bands.begin + 1, reach = CARVE_BAND; b < t->bands.end; b++, reach += CARVE_BAND)
        changed = update_band(t->dp, b, (CarveSpan){edge - reach, edge + reach});
    t->changed[gap + 1] = carve_join(t->changed[gap + 1], changed);
}

int carve_dp_update_threads(const CarveDp *dp, int slice)
{
    const CarveSpan span = suspect_span(dp, slice_bands(dp, slice).begin, 0);
    return carve_max((span.end - span.begin) / MIN_STRIP, 1);
}

void carve_dp_update(CarveDp *dp, int slice, CarveParallelFor *loop, int n_threads)
{
    const CarveSpan bands = slice_bands(dp, slice);
    const int n_strips =
        n_threads > 1 ? carve_min(n_threads, carve_dp_update_threads(dp, slice)) : 1;

    if (n_strips == 1) {
        for (int b = bands.begin; b < bands.end; b++)
            dp->stale = update_band(dp, b, suspect_span(dp, b, CARVE_BAND));
        return;
    }

    Triangles t = {.dp = dp,
                   .bands = bands,
                   .span = suspect_span(dp, bands.begin, CARVE_SLICE),
                   .n_strips = n_strips};
    carve_parallel_for(loop, n_strips, update_strip, &t, n_strips);
    carve_parallel_for(loop, n_strips, update_gap, &t, n_strips - 1);
    dp->stale = CARVE_SPAN_NONE;
    for (int i = 0; i < n_strips; i++)
        dp->stale = carve_join(dp->stale, t.changed[i]);
}

/* Where the seam enters a band is known only once the band below is done. It is rarely far. */
CARVE_INLINE void prefetch_band(const CarveDp *dp, int b, int x)
{
    const CarveBand band = band_at(dp, b);
    const ptrdiff_t size = entry_size(dp->rules), first = (x - CARVE_BAND - 1) * size;

    for (int i = -PREFETCH_REACH; i <= PREFETCH_REACH; i += COSTS_PER_LINE)
        __builtin_prefetch(band.above + x + i);
    for (int y = 0; y < CARVE_BAND; y++) {
        __builtin_prefetch((const uint8_t *)band.rows[y] + first);
        __builtin_prefetch((const uint8_t *)band.rows[y] + first + CARVE_CACHE_LINE);
    }
    if (dp->rules.kind == CARVE_ENTRY_PIXEL_COST)
        for (int y = 0; y < CARVE_BAND; y++)
            __builtin_prefetch(carve_band_pixel_costs(&band, y) + x + CARVE_BAND + 1);
}

bool carve_dp_backtrack(CarveDp *dp)
{
    const CarveSeamDsp *kernels = &dp->dsp->seam;
    void (*backtrack)(int16_t *, const CarveBand *, int) =
        fits_16_bit_lanes(dp->rules) ? kernels->backtrack : kernels->backtrack_32[dp->rules.kind];
    int x = kernels->argmin(dp->cost[dp->n_bands], dp->width);

    if (dp->cost[dp->n_bands][x] == CARVE_COST_WALL)
        return false;
    dp->seam[dp->height - 1] = (int16_t)x;
    for (int b = dp->n_bands - 1; b >= 0; b--) {
        const CarveBand band = band_at(dp, b);
        int16_t *path = dp->seam + band_top(dp, b) - 1;
        if (b > 0)
            prefetch_band(dp, b - 1, x);
        backtrack(path, &band, x);
        x = path[0];
    }
    dp->width--;
    dp->fresh = false;
    return true;
}

/* Moves the shorter side of a row, with its wall, over entry `x`. That leaves `width` entries of
 * `size` bytes. Returns the new column 0. */
CARVE_INLINE void *close_row(void *row, ptrdiff_t size, int x, int width)
{
    uint8_t *entries = row;
    if (2 * x < width) {
        memmove(entries, entries - size, (x + 1) * size);
        return entries + size;
    }
    memmove(entries + x * size, entries + (x + 1) * size, (width - x + 1) * size);
    return entries;
}

void carve_dp_remove(CarveDp *dp, int slice)
{
    const CarveSpan rows = carve_dp_slice_rows(dp, slice), bands = slice_bands(dp, slice);
    const int size = entry_size(dp->rules), width = dp->width;

    for (int y = rows.begin; y < rows.end; y++)
        dp->rows[y] = close_row(dp->rows[y], size, dp->seam[y], width);
    for (int b = bands.begin + 1; b <= bands.end; b++)
        dp->cost[b] = close_row(dp->cost[b], sizeof(int32_t), dp->seam[band_top(dp, b) - 1], width);
}
