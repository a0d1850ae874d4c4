/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/text.h"

#include <stdlib.h>
#define T(name, value) (getenv(#name) ? (float)atof(getenv(#name)) : value)

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
};

/* Cells that are added at each end of a line, so that a slightly longer one needs no change. */
static const float margin = 4;
/* Text is only seen some tenths of a second after it appears, so its filter is this much quicker.
 */
#define haste T(HA, 2.0f)

static bool find_text(CarveTextCells *text, CarveAhead ahead, const CarveCellGeometry *geometry,
                      float cells_margin)
{
    const CarveTracks *later = &ahead.frames[ahead.count - 1]->tracks;
    CarveCells cells = {0};
    bool is_found = false;

    for (int i = 0; i < ahead.count; i++) {
        const CarveTracks *tracks = &ahead.frames[i]->tracks;

        for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++)
            if (t->kind == CARVE_CLASS_TEXT && t->is_confirmed && ahead.frames[i]->is_sampled &&
                !carve_is_false_positive(t, later)) {
                carve_cover_box(&cells, geometry, t->box, cells_margin, t->trust);
                is_found = true;
            }
    }
    *text = (CarveTextCells){0};
    for (int row = 0; row < ROWS && is_found; row++)
        for (int x = 0; x < COLUMNS; x++) {
            text->columns[x] = carve_maxf(text->columns[x], cells.cells[row][x]);
            text->rows[row] = carve_maxf(text->rows[row], cells.cells[row][x]);
        }
    return is_found;
}

/* Raises `target` to `wanted` if `needed` exceeds it anywhere by more than `tolerance`. */
static void grow(float *target, const float *needed, const float *wanted, int n, float tolerance)
{
    bool is_short = false;

    for (int i = 0; i < n; i++)
        is_short |= needed[i] > target[i] + tolerance;
    for (int i = 0; i < n && is_short; i++)
        target[i] = carve_maxf(target[i], wanted[i]);
}

bool carve_text_retarget(CarveTextFilter *filter, CarveAhead ahead,
                         const CarveCellGeometry *geometry)
{
    const float tolerance = 0.15f; /* for the jitter of the boxes */
    CarveTextCells needed, wanted;

    if (!find_text(&needed, ahead, geometry, 0)) {
        filter->target = needed;
        return false;
    }
    find_text(&wanted, ahead, geometry, margin);
    grow(filter->target.columns, needed.columns, wanted.columns, COLUMNS, tolerance);
    grow(filter->target.rows, needed.rows, wanted.rows, ROWS, tolerance);
    return true;
}

void carve_text_jump(CarveTextFilter *filter)
{
    for (int i = 0; i < CARVE_N_LOWPASS_SECTIONS; i++)
        filter->sections[i] = filter->target;
}

void carve_text_advance(CarveTextFilter *filter, float progress)
{
    const int n = COLUMNS + ROWS;
    const CarveLowpassStep step = carve_lowpass_step(haste * progress);

    for (int i = 0; i < n; i++)
        carve_lowpass((float *)filter->sections + i, n, ((float *)&filter->target)[i], step);
}
