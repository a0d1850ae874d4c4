/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/values/map.h"

#include <string.h>

#include "carve/values/bounds.h"

static int32_t *places_of(CarveMap *map, CarveAxis axis)
{
    return (int32_t *)(axis == CARVE_AXIS_X ? map->across : map->down);
}

void carve_uniform_map(CarveMap *map, CarveSize in, CarveSize out)
{
    map->in = in;
    map->out = out;
    map->overflowed = false;
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        for (int i = 0; i <= CARVE_KNOTS; i++) {
            map->across[row][i] = carve_uniform_place(i, out.width);
            map->down[row][i] = carve_uniform_place(i, out.height);
        }
}

void carve_map_set_places(CarveMap *map, CarveAxis axis, CarvePlaces places)
{
    memcpy(places_of(map, axis), places, sizeof(CarvePlaces));
}

/* Inverts a row of a mesh that fills the output's pixels `to`, for a source of `length` pixels. */
static void invert_row(int32_t *place, const int32_t *k, int length, CarveSpan to)
{
    const float farthest = 1 << 29; /* bounds what lies far outside a narrow window */
    const float knot_size = (float)(to.end - to.begin) * CARVE_PLACE_UNIT / CARVE_KNOTS;
    const int32_t source_step = length * (CARVE_ONE / CARVE_KNOTS);

    for (int i = 0, at = 0; i <= CARVE_KNOTS; i++) {
        const int32_t source = source_step * i;
        while (at < CARVE_KNOTS && k[at + 1] <= source)
            at++;
        const int32_t step = source < k[0] || at == CARVE_KNOTS
                                 ? (k[CARVE_KNOTS] - k[0]) / CARVE_KNOTS + 1
                                 : k[at + 1] - k[at];
        place[i] =
            to.begin * CARVE_PLACE_UNIT +
            (int32_t)carve_clampf(knot_size * ((float)at + (float)(source - k[at]) / (float)step),
                                  -farthest, farthest);
    }
}

void carve_map_set_mesh(CarveMap *map, CarveAxis axis, CarveMesh mesh)
{
    for (int row = 0; row < CARVE_MAP_ROWS; row++)
        invert_row(places_of(map, axis) + row * (CARVE_KNOTS + 1), mesh[row],
                   carve_length(map->in, axis), (CarveSpan){0, carve_length(map->out, axis)});
}

/* The rows of a mesh span only the pane, so each row of the map takes the nearest of them. */
static void set_pane_axis(CarveMap *map, const CarvePane *pane, CarveAxis axis)
{
    const CarveBox box = pane->to;
    const CarveSpan to = carve_box_span(box, axis);
    const CarveWindow rows = axis == CARVE_AXIS_X
                                 ? pane->from[CARVE_AXIS_Y]
                                 : carve_box_bounds(box, map->out).on[CARVE_AXIS_X];
    const int last = pane->has_mesh && axis == pane->axis ? CARVE_MAP_ROWS - 1 : 0;
    int32_t *place = places_of(map, axis);
    CarveMesh mesh;

    if (axis != pane->axis && carve_is_whole(pane->from[axis]) &&
        to.end - to.begin == carve_length(map->out, axis))
        return;
    carve_pane_mesh(mesh, pane, map->in, axis);
    for (int row = 0, done = -1; row < CARVE_MAP_ROWS; row++, place += CARVE_KNOTS + 1) {
        const int nearest = (int)lrint(
            fmin(fmax((row - rows.begin * (CARVE_MAP_ROWS - 1)) / carve_extent(rows), 0), last));

        if (nearest == done)
            memcpy(place, place - (CARVE_KNOTS + 1), sizeof *mesh);
        else
            invert_row(place, mesh[nearest], carve_length(map->in, axis), to);
        done = nearest;
    }
}

void carve_report_plan(CarveReport *report, const CarvePlan *plan, CarveSize in, CarveSize out)
{
    report->layout = plan->layout;
    report->n_panes = plan->n_panes;
    for (int i = 0; i < plan->n_panes; i++) {
        const CarvePane *pane = &plan->panes[i];
        CarveMap *map = &report->maps[i];

        report->from[i] = carve_bounds_area((CarveBounds){{pane->from[0], pane->from[1]}});
        report->to[i] = pane->to;
        carve_uniform_map(map, in, out);
        map->overflowed = plan->scales_protected || plan->crops_protected;
        for (CarveAxis axis = 0; axis < CARVE_N_AXES; axis++)
            set_pane_axis(map, pane, axis);
    }
}

CarveMap *carve_report_whole(CarveReport *report, CarveSize out)
{
    report->layout = CARVE_LAYOUT_SINGLE;
    report->n_panes = 1;
    report->from[0] = carve_bounds_area(CARVE_ALL);
    report->to[0] = (CarveBox){0, 0, out.width, out.height};
    return report->maps;
}

/* Interpolates places bilinearly, and returns pixels. `along` and `across` run from 0 to 1 over the
 * source. */
static double place_of(const int32_t *places, double along, double across)
{
    const double x = fmin(fmax(along, 0), 1) * CARVE_KNOTS,
                 y = fmin(fmax(across, 0), 1) * (CARVE_MAP_ROWS - 1);
    const int i = carve_min((int)x, CARVE_KNOTS - 1), row = carve_min((int)y, CARVE_MAP_ROWS - 2);
    const int32_t *upper = places + row * (CARVE_KNOTS + 1) + i, *lower = upper + CARVE_KNOTS + 1;
    const double above = upper[0] + (upper[1] - upper[0]) * (x - i),
                 below = lower[0] + (lower[1] - lower[0]) * (x - i);

    return (above + (below - above) * (y - row)) / CARVE_PLACE_UNIT;
}

/* Where a row of a pane's map lies among those of a map that keeps the size. Vertical places are
 * given along the output's columns, which a pane takes from elsewhere in the source. */
static double source_row(const CarveReport *report, int pane, CarveAxis axis, int row)
{
    const CarveWindow to =
        carve_box_bounds(report->to[pane], report->maps[pane].out).on[CARVE_AXIS_X];
    const CarveArea from = report->from[pane];
    const int last = CARVE_MAP_ROWS - 1;

    if (axis == CARVE_AXIS_X)
        return row;
    return fmin(fmax(from.x * last + (row - to.begin * last) * from.width / carve_extent(to), 0),
                last);
}

static void prepend(CarveReport *report, int pane, CarveAxis axis, const int32_t *before)
{
    CarveMap *map = &report->maps[pane];
    int32_t *place = places_of(map, axis);
    CarvePlaces after;

    memcpy(after, place, sizeof after);
    for (int row = 0; row < CARVE_MAP_ROWS; row++) {
        const double at = source_row(report, pane, axis, row);
        const int32_t *upper = before + (int)at * (CARVE_KNOTS + 1),
                      *lower = before + (int)ceil(at) * (CARVE_KNOTS + 1);

        for (int i = 0; i <= CARVE_KNOTS; i++) {
            const double along = (upper[i] + (lower[i] - upper[i]) * (at - floor(at))) /
                                 CARVE_PLACE_UNIT / carve_length(map->in, axis);
            *place++ = (int32_t)(CARVE_PLACE_UNIT * place_of((int32_t *)after, along,
                                                             (double)row / (CARVE_MAP_ROWS - 1)));
        }
    }
}

void carve_report_prepend(CarveReport *report, CarveAxis axis, const CarveMap *first)
{
    for (int i = 0; i < report->n_panes; i++)
        prepend(report, i, axis, places_of((CarveMap *)first, axis));
}

/* The output's pixels that hold the source from `begin` to `end`, on its lines from `from` to `to`.
 * All four are shares of the source's sides. */
static CarveSpan map_span(const int32_t *places, double begin, double end, double from, double to,
                          int length)
{
    double low = INFINITY, high = -INFINITY;

    for (int i = 0; i < CARVE_MAP_ROWS; i++) {
        const double across = from + (to - from) * i / (CARVE_MAP_ROWS - 1);
        low = fmin(low, place_of(places, begin, across));
        high = fmax(high, place_of(places, end, across));
    }
    return (CarveSpan){carve_clamp((int)lrint(low), 0, length),
                       carve_clamp((int)lrint(high), 0, length)};
}

CarveBox carve_map_box(const CarveMap *map, CarveBox box)
{
    const double width = map->in.width, height = map->in.height;
    const double top = box.y / height, bottom = top + box.height / height;
    const CarveSpan x = map_span((const int32_t *)map->across, box.x / width,
                                 box.x / width + box.width / width, top, bottom, map->out.width);
    const CarveSpan y =
        map_span((const int32_t *)map->down, top, bottom, (double)x.begin / map->out.width,
                 (double)x.end / map->out.width, map->out.height);

    if (box.width <= 0 || box.height <= 0 || x.end <= x.begin || y.end <= y.begin)
        return (CarveBox){0};
    return (CarveBox){x.begin, y.begin, x.end - x.begin, y.end - y.begin};
}

/* Inverts place_of() by bisection, to 24 bits, and returns a share of the source's side. */
static double source_of(const int32_t *places, double place, double across)
{
    double low = 0, high = 1;

    for (int i = 0; i < 24; i++) {
        const double middle = (low + high) / 2;
        *(place_of(places, middle, across) < place ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

void carve_map_back(const CarveMap *map, double *x, double *y)
{
    const double down = source_of((const int32_t *)map->down, *y, *x / map->out.width);

    *x = map->in.width * source_of((const int32_t *)map->across, *x, down);
    *y = map->in.height * down;
}
