/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/plan/protection.h"

#include "carve/values/mask.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    /* A mask is read in tiles that are one cell long, with this many from one row to the next. */
    TILES_PER_ROW = 4,
    TILE_ROWS = TILES_PER_ROW * (ROWS - 1),
};

static const float fade_rows = 3;
static const float margin = 1; /* cells on each side, since a knot of the mesh may straddle two */

/* Protects from column `begin` to `end`, and from row `from` to `to`. */
static void cover(CarveCells *protection, float begin, float end, float from, float to,
                  float weight)
{
    begin -= margin;
    end += margin;
    for (int row = 0; row < ROWS; row++) {
        const float gap = carve_maxf(from - (float)row, (float)row - to) - 1;
        const float level = weight * carve_minf(1 - gap / fade_rows, 1);
        float *cells = protection->cells[row];

        for (int x = carve_max((int)begin, 0); x < carve_min((int)end + 1, COLUMNS) && level > 0;
             x++)
            cells[x] = carve_maxf(cells[x], level * carve_cell_inside(x, begin, end));
    }
}

/* `edges` are left, top, right and bottom, in pixels. */
static void cover_edges(CarveCells *protection, const CarveCellGeometry *geometry,
                        const float edges[4], float extra, float weight)
{
    const CarveAxis axis = geometry->axis, other = carve_other_axis(axis);
    const float along = COLUMNS / (float)carve_length(geometry->frame, axis),
                across = (ROWS - 1) / (float)carve_length(geometry->frame, other);

    cover(protection, along * edges[axis] - extra, along * edges[2 + axis] + extra,
          across * edges[other], across * edges[2 + other], weight);
}

CarveSpan carve_box_pixels(const CarveCellGeometry *geometry, CarveBox box)
{
    if (geometry->removal)
        box = carve_map_box(geometry->removal, box);
    return carve_box_span(box, geometry->axis);
}

CarveSpan carve_box_columns(const CarveCellGeometry *geometry, CarveBox box)
{
    const CarveSpan pixels = carve_box_pixels(geometry, box);
    const int length = carve_length(geometry->frame, geometry->axis);

    return (CarveSpan){pixels.begin * COLUMNS / length, carve_div_up(pixels.end * COLUMNS, length)};
}

void carve_cover_box(CarveCells *cells, const CarveCellGeometry *geometry, CarveBox box,
                     float extra, float weight)
{
    if (geometry->removal)
        box = carve_map_box(geometry->removal, box);
    if (box.width)
        cover_edges(cells, geometry,
                    (float[]){(float)box.x, (float)box.y, (float)(box.x + box.width),
                              (float)(box.y + box.height)},
                    extra, weight);
}

void carve_cover_eased_track(CarveCells *cells, const CarveCellGeometry *geometry,
                             const CarveTrack *track, float weight)
{
    if (geometry->removal)
        carve_cover_box(cells, geometry, track->box, 0, weight);
    else
        cover_edges(cells, geometry, track->edges, 0, weight);
}

void carve_protect_tracks(CarveCells *protection, const CarveCellGeometry *geometry,
                          const CarveTracks *tracks, const CarveTracks *later,
                          CarveTrackState state)
{
    for (const CarveTrack *t = tracks->items; t < tracks->items + tracks->count; t++) {
        if (!(t->kind == CARVE_CLASS_OBJECT || (geometry->crops && carve_is_callers_text(t))) ||
            carve_is_false_positive(t, later))
            continue;
        if (state == CARVE_TRACKS_SEEN)
            carve_cover_box(protection, geometry, t->box, 0, t->is_confirmed ? t->trust : 0);
        else
            carve_cover_eased_track(protection, geometry, t,
                                    t->trust * carve_smoothstep(t->weight));
    }
}

/* Part `i` of `n`, and at least one pixel. */
static CarveSpan part_of(int length, int i, int n)
{
    const CarveSpan part = carve_part(length, i, n);
    return (CarveSpan){part.begin, carve_max(part.end, part.begin + 1)};
}

static CarveBox tile_of(CarveSize size, int x, int row, CarveAxis axis)
{
    const CarveSpan along = part_of(carve_length(size, axis), x, COLUMNS),
                    across = part_of(carve_length(size, carve_other_axis(axis)), row, TILE_ROWS);
    const CarveSpan columns = axis == CARVE_AXIS_X ? along : across,
                    rows = axis == CARVE_AXIS_X ? across : along;

    return (CarveBox){columns.begin, rows.begin, columns.end - columns.begin,
                      rows.end - rows.begin};
}

static float highest_level(CarvePlane mask, CarveBox box)
{
    int highest = 0;

    for (int y = box.y; y < box.y + box.height; y++)
        for (int x = box.x; x < box.x + box.width; x++)
            highest = carve_max(highest, carve_row(mask, y)[x]);
    return carve_mask_level((uint8_t)highest);
}

void carve_protect_mask(CarveCells *protection, const CarveCellGeometry *geometry, CarvePlane mask)
{
    for (int i = 0; i < TILE_ROWS * COLUMNS && mask.data; i++) {
        const int x = i % COLUMNS, row = i / COLUMNS;
        const float level =
            highest_level(mask, tile_of(carve_plane_size(mask), x, row, geometry->axis));

        if (level > 0 && geometry->removal)
            carve_cover_box(protection, geometry, tile_of(geometry->frame, x, row, geometry->axis),
                            0, level);
        else if (level > 0)
            cover(protection, (float)x, (float)x + 1, (float)row / TILES_PER_ROW,
                  (float)(row + 1) / TILES_PER_ROW, level);
    }
}
