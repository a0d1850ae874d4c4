/* SPDX-License-Identifier: LGPL-2.1-or-later */

/* A line of text is a level band that is crowded with stems, the upright strokes of letters, and
 * has few of them just above and below. Bands grow from seed tiles by their projection profiles.
 * The strongest seeds go first, and a band's thresholds follow its own contrast, so that a caption
 * parts from a busy background.
 *
 * The search runs twice. The first pass sees only the highlights, where white letters stand alone
 * even if they have no outline. The second sees all levels. */

#include "carve/detect/text_finder.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* These are pixels. A band's height is about that of an x, or of a capital in a headline. */
    TILE_WIDTH = 32,
    TILE_HEIGHT = 4,
    MIN_HEIGHT = 4,
    MAX_HEIGHT = 48,
    MIN_WIDTH = 40,
    ROW_REACH = 2, /* a band grows over a weak row to reach a strong one */
    MARGIN = 5,    /* above and below a band, in which a quiet row is looked for */
    MIN_GAP = 24,  /* between words; even the smallest letters may be this far apart */
    MAX_GAP = 48,

    /* These are 8-bit levels. */
    HIGHLIGHT = 192, /* where the first pass begins to see */
    NOISE = 16,      /* is taken off each stem */
    MAX_SEED = 64,   /* the mean stem in the first tiles to be tried; it halves in each round */
    MIN_SEED = 8,

    /* These are percentages. */
    ROW_SHARE = 40,     /* the least stems in a row of a band, of those in its mean row */
    COLUMN_SHARE = 18,  /* the least in a column of a letter, of those in the seed's strongest */
    GAP_SHARE = 300,    /* the widest gap between words, of the band's height */
    MIN_CROSSBARS = 20, /* the least vertical gradient, of the horizontal one; a fence has less */

    /* These are factors. */
    HIGHLIGHT_GAIN = 3, /* of contrast, in the first pass */
    MIN_ASPECT = 2,     /* of a band's width to its height */
    CLUTTER_WEIGHT = 3, /* of stems beside a band, against those in it */

    /* In levels times the root of pixels: see is_text(). */
    MIN_SCORE = 150,
};

_Static_assert((UINT8_MAX - HIGHLIGHT) * HIGHLIGHT_GAIN <= UINT8_MAX, "A stem must fit a byte.");

typedef struct Band {
    CarveSpan columns, rows;
} Band;

typedef struct Search {
    CarvePlane luma, stems;
    uint16_t *tiles;
    CarveSize n_tiles;
    uint8_t floor; /* In this pass, all darker levels count as this one. */
    Band lines[CARVE_MAX_TEXT_LINES];
    int n_lines;
} Search;

void carve_text_finder_reserve(CarveTextFinder *finder, CarveArena *arena, int max_area)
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

/* The horizontal difference that holds, with one sign, in both a row and the one above. */
CARVE_INLINE void find_stems(uint8_t *restrict stems, const uint8_t *above, const uint8_t *row,
                             int width, uint8_t floor, uint8_t gain)
{
    for (int x = 1; x < width - 1; x++) {
        const uint8_t a = max_byte(above[x - 1], floor), b = max_byte(above[x + 1], floor);
        const uint8_t c = max_byte(row[x - 1], floor), d = max_byte(row[x + 1], floor);
        const uint8_t rise = min_byte(excess(b, a), excess(d, c));
        const uint8_t fall = min_byte(excess(a, b), excess(c, d));
        stems[x] = excess((uint8_t)((rise | fall) * gain), NOISE);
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

static uint16_t sum_tile(const uint8_t *stems, ptrdiff_t stride)
{
    uint16_t sum = 0;

    for (int x = 0; x < TILE_WIDTH; x++)
        for (int y = 0; y < TILE_HEIGHT; y++)
            sum += stems[y * stride + x];
    return sum;
}

/* The outermost rows and columns get no stems, so no band that has any reaches them. */
static void measure_stems(const Search *s)
{
    memset(s->stems.data, 0, carve_area(carve_plane_size(s->stems)));
    for (int y = 1; y < s->luma.height - 1; y++) {
        const uint8_t *above = carve_row(s->luma, y - 1), *row = carve_row(s->luma, y);
        uint8_t *stems = carve_row(s->stems, y);
        if (s->floor)
            find_stems(stems, above, row, s->luma.width, HIGHLIGHT, HIGHLIGHT_GAIN);
        else
            find_stems(stems, above, row, s->luma.width, 0, 1);
    }
    for (int y = 0; y < s->n_tiles.height; y++)
        for (int x = 0; x < s->n_tiles.width; x++)
            s->tiles[y * s->n_tiles.width + x] =
                sum_tile(carve_row(s->stems, y * TILE_HEIGHT) + x * TILE_WIDTH, s->stems.stride);
}

/* Grows from the seed's strongest row, always towards the stronger neighbour. */
static CarveSpan fit_rows(CarvePlane stems, CarveSpan columns, CarveSpan seed)
{
    CarveSpan rows = seed;
    int total = 0;

    for (int y = seed.begin; y < seed.end; y++) {
        const int sum = sum_row(stems, y, columns);
        if (sum > total) {
            total = sum;
            rows = (CarveSpan){y, y + 1};
        }
    }
    for (int reach = 1; reach <= ROW_REACH && span_length(rows) <= MAX_HEIGHT; reach++) {
        const CarveSpan wider = widen(rows, reach, stems.height);
        const int above = sum_row(stems, wider.begin, columns),
                  below = sum_row(stems, wider.end - 1, columns);
        if (carve_max(above, below) * 100 > total / span_length(rows) * ROW_SHARE) {
            total += carve_max(above, below) * reach;
            rows = above > below ? (CarveSpan){wider.begin, rows.end}
                                 : (CarveSpan){rows.begin, wider.end};
            reach = 0;
        }
    }
    return rows;
}

static int word_gap(CarveSpan rows)
{
    return carve_clamp(span_length(rows) * GAP_SHARE / 100, MIN_GAP, MAX_GAP);
}

/* Returns the last column of the line that goes from `start` in a direction, -1 or 1. */
static int follow_line(CarvePlane stems, CarveSpan rows, int start, int direction, int least)
{
    const int gap = word_gap(rows);
    int last = start;

    for (int x = start; x >= 0 && x < stems.width && abs(x - last) <= gap; x += direction)
        if (sum_column(stems, x, rows) > least)
            last = x;
    return last;
}

/* Grows both ways from the seed's strongest column. */
static CarveSpan fit_columns(CarvePlane stems, CarveSpan rows, CarveSpan seed)
{
    int peak = 0, start = seed.begin;

    for (int x = seed.begin; x < seed.end; x++) {
        const int sum = sum_column(stems, x, rows);
        if (sum > peak) {
            peak = sum;
            start = x;
        }
    }
    if (!peak)
        return (CarveSpan){start, start};

    const int least = peak * COLUMN_SHARE / 100;
    return (CarveSpan){follow_line(stems, rows, start, -1, least),
                       follow_line(stems, rows, start, 1, least) + 1};
}

static Band grow_band(const Search *s, int tile_x, int tile_y)
{
    const Band seed = {{tile_x * TILE_WIDTH, (tile_x + 1) * TILE_WIDTH},
                       {tile_y * TILE_HEIGHT, (tile_y + 1) * TILE_HEIGHT}};
    Band band = {widen(seed.columns, TILE_WIDTH / 2, s->stems.width)};

    band.rows = fit_rows(s->stems, band.columns, seed.rows);
    if (span_length(band.rows) <= MAX_HEIGHT) {
        band.columns = fit_columns(s->stems, band.rows, seed.columns);
        band.rows = fit_rows(s->stems, band.columns, seed.rows);
    }
    return band;
}

/* No tile that the band touches will be a seed. */
static void clear_tiles(const Search *s, Band band)
{
    const int right = carve_min(carve_div_up(band.columns.end, TILE_WIDTH), s->n_tiles.width),
              bottom = carve_min(carve_div_up(band.rows.end, TILE_HEIGHT), s->n_tiles.height);

    for (int y = band.rows.begin / TILE_HEIGHT; y < bottom; y++)
        for (int x = band.columns.begin / TILE_WIDTH; x < right; x++)
            s->tiles[y * s->n_tiles.width + x] = 0;
}

/* Takes a line out of the search, so that no other band can borrow its stems. */
static void erase_line(const Search *s, Band line)
{
    for (int y = line.rows.begin; y < line.rows.end; y++)
        memset(carve_row(s->stems, y) + line.columns.begin, 0, span_length(line.columns));
    clear_tiles(s, line);
}

/* The stems in the quietest row above the band or in the quietest below, whichever has more. The
 * picture's outermost rows do not count, as they are always quiet. */
static int measure_clutter(CarvePlane stems, Band band)
{
    const CarveSpan around = widen(band.rows, MARGIN, stems.height);
    int above = UINT8_MAX * stems.width, below = above;

    for (int y = carve_max(around.begin, 1); y < band.rows.begin; y++)
        above = carve_min(above, sum_row(stems, y, band.columns));
    for (int y = band.rows.end; y < carve_min(around.end, stems.height - 1); y++)
        below = carve_min(below, sum_row(stems, y, band.columns));
    return carve_max(above, below);
}

/* The SAD between two copies of a band of the picture, each shifted by an offset in bytes. */
static int sum_differences(const Search *s, Band band, ptrdiff_t from, ptrdiff_t to)
{
    const uint8_t floor = s->floor;
    int sum = 0;

    for (int y = band.rows.begin; y < band.rows.end; y++) {
        const uint8_t *a = carve_row(s->luma, y) + from, *b = carve_row(s->luma, y) + to;
        for (int x = band.columns.begin; x < band.columns.end; x++)
            sum += abs(max_byte(a[x], floor) - max_byte(b[x], floor));
    }
    return sum;
}

/* The score is like a z-score: the stems that a mean pixel has beyond the clutter, times the root
 * of the width. So a long line may be faint, but a single word has to be plain. It grows by up to
 * twice with the sharpness of the edges, as captions are drawn after the lens has blurred all else.
 */
static bool is_text(const Search *s, Band band)
{
    const int width = span_length(band.columns), height = span_length(band.rows);

    if (height < MIN_HEIGHT || height > MAX_HEIGHT ||
        width < carve_max(MIN_ASPECT * height, MIN_WIDTH))
        return false;

    const int surplus =
        sum_band(s->stems, band) / height - CLUTTER_WEIGHT * measure_clutter(s->stems, band);
    if (surplus <= 0)
        return false;

    const int horizontal = carve_max(sum_differences(s, band, -1, 1), 1),
              adjacent = sum_differences(s, band, 0, 1),
              vertical = sum_differences(s, band, -s->luma.stride, s->luma.stride);
    const int64_t sharpened = (int64_t)surplus * 2 * carve_min(adjacent, horizontal) / horizontal;
    return sharpened * sharpened >= (int64_t)MIN_SCORE * MIN_SCORE * width &&
           vertical >= horizontal / 100 * MIN_CROSSBARS;
}

/* Between two pieces of a line there may lie a short word and the gaps on both its sides. */
static bool are_one_line(Band a, Band b)
{
    const CarveSpan lower = span_length(a.rows) < span_length(b.rows) ? a.rows : b.rows;

    return 2 * carve_span_overlap(a.rows, b.rows) > span_length(lower) &&
           -carve_span_overlap(a.columns, b.columns) <= 2 * word_gap(lower);
}

/* Pieces of one line are joined, in the rows of the longer. If there is no room, the line is lost.
 */
static void add_line(Search *s, Band band)
{
    for (int i = s->n_lines - 1; i >= 0; i--) {
        const Band other = s->lines[i];
        if (!are_one_line(band, other))
            continue;
        if (span_length(other.columns) > span_length(band.columns))
            band.rows = other.rows;
        band.columns = carve_join(band.columns, other.columns);
        s->lines[i] = s->lines[--s->n_lines];
    }
    if (s->n_lines < CARVE_MAX_TEXT_LINES)
        s->lines[s->n_lines++] = band;
}

static void search(Search *s, uint8_t floor)
{
    const int n_tiles = carve_area(s->n_tiles);

    s->floor = floor;
    measure_stems(s);
    for (int i = 0; i < s->n_lines; i++)
        erase_line(s, s->lines[i]);
    for (int least = MAX_SEED; least >= MIN_SEED; least /= 2)
        for (int i = 0; i < n_tiles; i++) {
            if (s->tiles[i] < least * TILE_WIDTH * TILE_HEIGHT)
                continue;
            const Band band = grow_band(s, i % s->n_tiles.width, i / s->n_tiles.width);
            if (is_text(s, band)) {
                add_line(s, band);
                erase_line(s, band);
            } else {
                clear_tiles(s, band);
            }
        }
}

/* Ascenders, descenders and punctuation reach about a third of a band's height beyond it. */
static CarveBox box_around(Band band, CarveSize size)
{
    const int by = carve_div_up(span_length(band.rows), 3);
    const CarveSpan columns = widen(band.columns, by, size.width),
                    rows = widen(band.rows, by, size.height);

    return (CarveBox){columns.begin, rows.begin, span_length(columns), span_length(rows)};
}

int carve_find_text(CarveTextFinder *finder, CarvePlane luma, CarveBox lines[CARVE_MAX_TEXT_LINES])
{
    Search s = {
        .luma = luma,
        .stems = {finder->stems, luma.width, luma.width, luma.height, 1},
        .tiles = finder->tiles,
        .n_tiles = {luma.width / TILE_WIDTH, luma.height / TILE_HEIGHT},
    };

    search(&s, HIGHLIGHT);
    search(&s, 0);
    for (int i = 0; i < s.n_lines; i++)
        lines[i] = box_around(s.lines[i], carve_plane_size(luma));
    return s.n_lines;
}
