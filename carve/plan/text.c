/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/text.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    MARGIN = 3, /* cells that are added at each end of a line, so that one a little longer needs no
                   change */
    /* Rows over which the text's scales give way to the picture's, so that the picture does not
     * kink. */
    FADE_ROWS = 12,
};

/* Text is at most this share as compressible as the rest of its rows, so that it stays legible. */
static const float text_share = 0.5f;
/* The standard deviation, in cells, over which the scale changes at the ends of the text. */
static const float end_sigma = 1;

/* Teeth and eyes can pass for letters. */
static bool is_inside_a_face(CarveBox box, const CarveTracks *tracks)
{
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
        if (t->prominence >= CARVE_PROMINENT && box.x >= t->box.x && box.y >= t->box.y &&
            box.x + box.width <= t->box.x + t->box.width &&
            box.y + box.height <= t->box.y + t->box.height)
            return true;
    return false;
}

CarveTextCells carve_find_text_cells(CarveAhead ahead, const CarveCellGeometry *geometry)
{
    const CarveTracks *later = &ahead.frames[ahead.count - 1]->tracks;
    CarveTextCells text = {0};
    CarveCells cells = {0};

    for (int i = 0; i < ahead.count; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
            if (carve_is_text(t) && ahead.frames[i]->is_sampled &&
                !carve_is_false_positive(t, later) && !is_inside_a_face(t->box, tracks)) {
                carve_cover_box(&cells, geometry, t->box, 0, 1);
                text.has_text = true;
                text.has_callers |= t->is_callers;
            }
    }
    for (int row = 0; row < ROWS && text.has_text; row++)
        for (int x = 0; x < COLUMNS; x++)
            if (cells.cells[row][x] >= CARVE_FIRM)
                text.columns[x] = text.rows[row] = true;
    return text;
}

/* The distance from `at` to the nearest of `n` flags that is set, but at most `limit`. */
static int distance_to(const bool *flags, int n, int at, int limit)
{
    int distance = 0;

    while (distance < limit && !(at - distance >= 0 && flags[at - distance]) &&
           !(at + distance < n && flags[at + distance]))
        distance++;
    return distance;
}

static bool is_near_text(const CarveTextCells *text, int x)
{
    return distance_to(text->columns, COLUMNS, x, MARGIN + 1) <= MARGIN;
}

bool carve_text_is_covered(const CarveTextCells *text, const CarveTextCells *evened)
{
    for (int row = 0; row < ROWS; row++)
        if (text->rows[row] && !evened->rows[row])
            return false;
    for (int x = 0; x < COLUMNS; x++)
        if (text->columns[x] && !is_near_text(evened, x))
            return false;
    return true;
}

/* Sets the one row of compressibility that all rows with text share. */
static void make_text_row(float shared[COLUMNS], const CarveCells *compressibility,
                          const CarveTextCells *text, const CarveCells *protection)
{
    float is_text[COLUMNS], sums[2] = {0}; /* beside the text, and in it */
    bool is_protected[COLUMNS] = {0}, meets_protection = false;
    int n_rows = 0, n_columns = 0;

    for (int row = 0; row < ROWS; row++)
        n_rows += text->rows[row];
    for (int x = 0; x < COLUMNS; x++) {
        const bool is_near = is_near_text(text, x);

        shared[x] = 0;
        for (int row = 0; row < ROWS; row++)
            if (text->rows[row]) {
                shared[x] += compressibility->cells[row][x] / (float)n_rows;
                is_protected[x] |= protection->cells[row][x] >= CARVE_FIRM;
            }
        is_text[x] = is_near;
        sums[is_near] += shared[x];
        n_columns += is_near;
        meets_protection |= text->columns[x] && is_protected[x];
    }

    /* Text that crosses something protected is squeezed only when nothing else is left, since it is
     * then uneven. The same holds for text that the caller has marked. */
    float level = meets_protection || text->has_callers ? 0 : sums[true] / (float)n_columns;
    if (n_columns < COLUMNS)
        level = carve_minf(level, text_share * sums[false] / (float)(COLUMNS - n_columns));
    carve_blur_columns(is_text, end_sigma);
    for (int x = 0; x < COLUMNS; x++)
        shared[x] = is_protected[x] ? 0 : shared[x] + is_text[x] * (level - shared[x]);
}

void carve_even_out_text(CarveCells *compressibility, const CarveTextCells *text,
                         const CarveCells *protection, const CarveCells *with_margins)
{
    float shared[COLUMNS];

    if (distance_to(text->rows, ROWS, 0, ROWS) == ROWS)
        return;
    make_text_row(shared, compressibility, text, protection);
    for (int row = 0; row < ROWS; row++) {
        const float nearness = 1 - (float)distance_to(text->rows, ROWS, row, FADE_ROWS) / FADE_ROWS;

        for (int x = 0; x < COLUMNS; x++) {
            const float share = text->rows[row] ? 1 : nearness * (1 - with_margins->cells[row][x]);
            compressibility->cells[row][x] += share * (shared[x] - compressibility->cells[row][x]);
        }
    }
}
