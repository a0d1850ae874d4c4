/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A line of text is a level band that is crowded with stems, the upright strokes of letters, and
 * has few of them just above and below. Bands grow from the tiles with the strongest stems first,
 * with thresholds relative to their own contrast, so that a caption parts from a busy background.
 */

#include "carve/detect/text_finder.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* These are pixels. */
    MAX_SIDE = 1280,
    TILE_WIDTH = 32,
    TILE_HEIGHT = 4,
    MIN_HEIGHT = 4,
    MAX_HEIGHT = 56,
    MARGIN = 5,

    /* These are 8-bit levels. */
    NOISE = 16,
    MAX_SEED = 64,
    MIN_SEED = 8,

    /* These are percentages. */
    ROW_SHARE = 40,
    COLUMN_SHARE = 25,
    MAX_GAP = 200,
    N_FITS = 3,
};

typedef struct Band {
    CarveSpan columns, rows;
} Band;

typedef struct Search {
    CarvePlane luma, stems;
    uint16_t *tiles;
    CarveSize n_tiles;
} Search;

void carve_text_finder_layout(CarveTextFinder *finder, CarveArena *arena, int max_area)
{
    finder->stems = carve_arena_take(arena, max_area, 1);
    finder->tiles =
        carve_arena_take(arena, max_area / (TILE_WIDTH * TILE_HEIGHT), sizeof *finder->tiles);
}

static int span_length(CarveSpan span)
{
    return span.end - span.begin;
}

static CarveSpan widen(CarveSpan span, int by, int limit)
{
    return (CarveSpan){carve_max(span.begin - by, 0), carve_min(span.end + by, limit)};
}

/* These three stay in bytes, so that each becomes one or two vector instructions. */
static uint8_t min_byte(uint8_t a, uint8_t b)
{
    return a < b ? a : b;
}

static uint8_t max_byte(uint8_t a, uint8_t b)
{
    return a > b ? a : b;
}

static uint8_t excess(uint8_t a, uint8_t b)
{
    return (uint8_t)(max_byte(a, b) - b);
}

/* The horizontal difference that holds, with one sign, over three rows. */
static void find_stems(uint8_t *restrict stems, const uint8_t *luma, ptrdiff_t stride, int width)
{
    for (int x = 1; x < width - 1; x++) {
        uint8_t rise = UINT8_MAX, fall = UINT8_MAX;
        CARVE_UNROLL
        for (int y = -1; y <= 1; y++) {
            const uint8_t left = luma[y * stride + x - 1], right = luma[y * stride + x + 1];
            rise = min_byte(rise, excess(right, left));
            fall = min_byte(fall, excess(left, right));
        }
        stems[x] = excess(rise | fall, NOISE);
    }
}

static int sum_row(CarvePlane plane, int y, CarveSpan columns)
{
    const uint8_t *row = carve_row(plane, y);
    int sum = 0;

    for (int x = columns.begin; x < columns.end; x++)
        sum += row[x];
    return sum;
}

static int sum_column(CarvePlane plane, int x, CarveSpan rows)
{
    int sum = 0;

    for (int y = rows.begin; y < rows.end; y++)
        sum += carve_row(plane, y)[x];
    return sum;
}

static int sum_band(CarvePlane plane, Band band)
{
    int sum = 0;

    for (int y = band.rows.begin; y < band.rows.end; y++)
        sum += sum_row(plane, y, band.columns);
    return sum;
}

static Band tile_band(int x, int y)
{
    return (Band){{x * TILE_WIDTH, (x + 1) * TILE_WIDTH}, {y * TILE_HEIGHT, (y + 1) * TILE_HEIGHT}};
}

static void measure_stems(const Search *s)
{
    memset(s->stems.data, 0, carve_area(carve_plane_size(s->stems)));
    for (int y = 1; y < s->luma.height - 1; y++)
        find_stems(carve_row(s->stems, y), carve_row(s->luma, y), s->luma.stride, s->luma.width);
    for (int y = 0; y < s->n_tiles.height; y++)
        for (int x = 0; x < s->n_tiles.width; x++)
            s->tiles[y * s->n_tiles.width + x] = (uint16_t)sum_band(s->stems, tile_band(x, y));
}

/* The rows around the seed's that have a good share of their stems. */
static CarveSpan fit_rows(CarvePlane stems, CarveSpan columns, CarveSpan seed)
{
    int peak = -1, top = 0;

    for (int y = seed.begin; y < seed.end; y++) {
        const int sum = sum_row(stems, y, columns);
        if (sum > peak) {
            peak = sum;
            top = y;
        }
    }

    CarveSpan rows = {top, top + 1};
    int above = sum_row(stems, top - 1 < 0 ? 0 : top - 1, columns);
    int below = sum_row(stems, carve_min(top + 1, stems.height - 1), columns), total = peak;
    /* The outermost rows have no stems, so this stops before them. */
    while (span_length(rows) <= MAX_HEIGHT &&
           carve_max(above, below) * span_length(rows) > total / 100 * ROW_SHARE) {
        total += carve_max(above, below);
        if (above > below)
            above = sum_row(stems, --rows.begin - 1, columns);
        else
            below = sum_row(stems, ++rows.end, columns);
    }
    return rows;
}

static CarveSpan fit_columns(CarvePlane stems, CarveSpan rows, CarveSpan seed)
{
    const int gap = (span_length(rows) + 2) * MAX_GAP / 100;
    int peak = -1, start = 0;

    for (int x = seed.begin; x < seed.end; x++) {
        const int sum = sum_column(stems, x, rows);
        if (sum > peak) {
            peak = sum;
            start = x;
        }
    }

    const int least = peak * COLUMN_SHARE / 100;
    CarveSpan columns = {start, start + 1};
    for (int x = start + 1; x < carve_min(columns.end + gap, stems.width); x++)
        if (sum_column(stems, x, rows) > least)
            columns.end = x + 1;
    for (int x = start - 1; x >= carve_max(columns.begin - gap, 0); x--)
        if (sum_column(stems, x, rows) > least)
            columns.begin = x;
    return columns;
}

static Band grow_band(const Search *s, Band seed)
{
    Band band = {widen(seed.columns, TILE_WIDTH / 2, s->stems.width), seed.rows};

    band.rows = fit_rows(s->stems, band.columns, seed.rows);
    for (int i = 1; i < N_FITS && span_length(band.rows) <= MAX_HEIGHT; i++) {
        band.columns = fit_columns(s->stems, band.rows, seed.columns);
        band.rows = fit_rows(s->stems, band.columns, seed.rows);
    }
    return band;
}

static void clear_tiles(const Search *s, Band band)
{
    const int right = carve_min(carve_div_up(band.columns.end, TILE_WIDTH), s->n_tiles.width),
              bottom = carve_min(carve_div_up(band.rows.end, TILE_HEIGHT), s->n_tiles.height);

    for (int y = band.rows.begin / TILE_HEIGHT; y < bottom; y++)
        for (int x = band.columns.begin / TILE_WIDTH; x < right; x++)
            s->tiles[y * s->n_tiles.width + x] = 0;
}

static bool is_text(const Search *s, Band band)
{
    const int width = span_length(band.columns), height = span_length(band.rows);

    if (height < MIN_HEIGHT || height > MAX_HEIGHT || width < 3 * height || width < TILE_WIDTH)
        return false;

    const int mean = sum_band(s->stems, band) / height;
    const CarveSpan around = widen(band.rows, MARGIN, s->stems.height);
    int above = mean, below = mean;
    for (int y = around.begin; y < band.rows.begin; y++)
        above = carve_min(above, sum_row(s->stems, y, band.columns));
    for (int y = band.rows.end; y < around.end; y++)
        below = carve_min(below, sum_row(s->stems, y, band.columns));
    return mean > 20 * width && 4 * carve_max(above, below) < mean;
}

int carve_find_text(CarveTextFinder *finder, CarvePlane luma, CarveBox lines[CARVE_MAX_TEXT_LINES])
{
    const Search s = {
        .luma = luma,
        .stems = {finder->stems, luma.width, luma.width, luma.height, 1},
        .tiles = finder->tiles,
        .n_tiles = {luma.width / TILE_WIDTH, luma.height / TILE_HEIGHT},
    };
    int n = 0;

    measure_stems(&s);
    for (int least = MAX_SEED; least >= MIN_SEED; least /= 2)
        for (int i = 0; i < carve_area(s.n_tiles) && n < CARVE_MAX_TEXT_LINES; i++) {
            if (s.tiles[i] < least * TILE_WIDTH * TILE_HEIGHT)
                continue;
            const Band band = grow_band(&s, tile_band(i % s.n_tiles.width, i / s.n_tiles.width));
            if (is_text(&s, band)) {
                const int pad = span_length(band.rows) / 3 + 1;
                const CarveSpan rows = widen(band.rows, pad, luma.height);
                lines[n++] = (CarveBox){band.columns.begin, rows.begin, span_length(band.columns),
                                        span_length(rows)};
            }
            clear_tiles(&s, band);
        }
    return n;
}
