/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/protection.h"

#include "carve/exact/mask_bias.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    BANDS = 4 * (ROWS - 1), /* in which a mask is read */
};

static const float fade = 3;   /* rows */
static const float margin = 1; /* cells, for those that a knot straddles */

/* In cells and rows. */
static void cover(CarveCells *guard, float begin, float end, float from, float to, float grip)
{
    begin -= margin;
    end += margin;
    for (int row = 0; row < ROWS; row++) {
        const float gap = carve_maxf(from - (float)row, (float)row - to) - 1;
        const float level = grip * carve_minf(1 - gap / fade, 1);
        for (int x = carve_max((int)begin, 0); x < carve_min((int)end + 1, COLUMNS) && level > 0;
             x++)
            guard->cells[row][x] =
                carve_maxf(guard->cells[row][x], level * carve_cell_inside(x, begin, end));
    }
}

void carve_guard_box(CarveCells *guard, const float edges[4], CarveSize size, float grip,
                     bool vertical)
{
    const float along = COLUMNS / (float)(vertical ? size.height : size.width),
                across = (ROWS - 1) / (float)(vertical ? size.width : size.height);
    cover(guard, along * edges[vertical], along * edges[2 + vertical], across * edges[!vertical],
          across * edges[2 + !vertical], grip);
}

/* Part `i` of `n`, and at least one pixel. */
static CarveSpan share(int length, int i, int n)
{
    const CarveSpan part = carve_part(length, i, n);
    return (CarveSpan){part.begin, carve_max(part.end, part.begin + 1)};
}

static CarveBox tile_of(CarveSize size, int x, int band, bool vertical)
{
    const CarveSpan columns =
        vertical ? share(size.width, band, BANDS) : share(size.width, x, COLUMNS);
    const CarveSpan rows =
        vertical ? share(size.height, x, COLUMNS) : share(size.height, band, BANDS);
    return (CarveBox){columns.begin, rows.begin, columns.end - columns.begin,
                      rows.end - rows.begin};
}

static float level_in(CarvePlane mask, CarveBox box)
{
    int most = 0;

    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            most = carve_max(most, carve_row(mask, y)[x]);
    return carve_mask_level((uint8_t)most);
}

void carve_guard_mask(CarveCells *guard, CarvePlane mask, const CarveMap *moved, bool vertical)
{
    for (int i = 0; i < BANDS * COLUMNS && mask.data; i++) {
        const int x = i % COLUMNS, band = i / COLUMNS;
        const float level = level_in(mask, tile_of(carve_plane_size(mask), x, band, vertical));

        if (level > 0 && moved) {
            const CarveBox box = carve_map_box(moved, tile_of(moved->in, x, band, vertical));
            carve_guard_box(guard,
                            (float[]){(float)box.x, (float)box.y, (float)(box.x + box.width),
                                      (float)(box.y + box.height)},
                            moved->out, box.width ? level : 0, vertical);
        } else if (level > 0) {
            cover(guard, (float)x, (float)x + 1, (float)band / 4, (float)(band + 1) / 4, level);
        }
    }
}
