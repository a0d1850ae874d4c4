/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/steady/view.h"

#include <string.h>

#include "carve/copy.h"
#include "carve/steady/slack.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_MAP_COLUMNS,
    SEAM_OPACITY = 150,
};

void carve_view_field(CarvePlane overlay, CarveField field, float white)
{
    for (int y = 0; y < field.height; y++)
        for (int x = 0; x < field.width; x++)
            carve_row(overlay, y)[x] =
                (uint8_t)(UINT8_MAX * carve_minf(carve_field_row(field, y)[x] / white, 1));
}

CarveSize carve_view_map_size(bool vertical)
{
    return vertical ? (CarveSize){ROWS, COLUMNS} : (CarveSize){COLUMNS, ROWS};
}

static uint8_t *cell_of(CarvePlane overlay, int row, int x, bool vertical)
{
    return vertical ? carve_row(overlay, x) + row : carve_row(overlay, row) + x;
}

void carve_view_cost(CarvePlane overlay, const CarveSeamPlane *plane, bool vertical)
{
    int32_t cost[COLUMNS] = {0};

    for (int row = 0; row < ROWS; row++)
        carve_view_cost_row(cell_of(overlay, row, 0, vertical), vertical ? overlay.stride : 1, cost,
                            plane->energy[row], COLUMNS);
}

void carve_view_cost_row(uint8_t *greys, ptrdiff_t step, int32_t *cost, const uint16_t *energy,
                         int n)
{
    int32_t left = cost[0], most = 1;

    for (int x = 0; x < n; x++) {
        const int32_t above = cost[x];
        cost[x] = energy[x] + carve_min(carve_min(left, above), cost[carve_min(x + 1, n - 1)]);
        most = carve_max(most, cost[x]);
        left = above;
    }
    for (int x = 0; x < n; x++)
        greys[x * step] = (uint8_t)((int64_t)cost[x] * UINT8_MAX / most);
}

void carve_view_seams(CarvePlane overlay, const CarveSeamPlane *plane, CarveShape shape)
{
    const int n_seams = carve_slack_seams(shape.ratio);
    uint8_t order[ROWS][COLUMNS];

    carve_slack_order(order, plane);
    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            *cell_of(overlay, row, x, shape.vertical) = order[row][x] < n_seams ? SEAM_OPACITY : 0;
}

/* Between which two of `n` samples the middle of sample `i` of `length` lies, in 256ths. */
static int locate(int i, int length, int n)
{
    return carve_clamp((int)((2 * i + INT64_C(1)) * n * 128 / length) - 128, 0, (n - 1) * 256);
}

static int mix(int a, int b, int part, int whole)
{
    return (a * (whole - part) + b * part + whole / 2) / whole;
}

static int sample(CarvePlane overlay, int x, int y)
{
    const uint8_t *upper = carve_row(overlay, y >> 8), *lower = carve_row(overlay, (y + 255) >> 8);
    const int left = x >> 8, right = (x + 255) >> 8;
    return mix(mix(upper[left], upper[right], x & 255, 256),
               mix(lower[left], lower[right], x & 255, 256), y & 255, 256);
}

/* One component of a colour, in the format's own terms. */
static int component(const CarveFormatInfo *format, int i, int r, int g, int b)
{
    const int value = format->model == CARVE_MODEL_RGB ? (int[]){r, g, b}[i]
                      : format->model == CARVE_MODEL_GREY
                          ? r
                          : carve_channel(carve_to_ycbcr(r, g, b), i);
    return value * (format->depth.max + 1) / 256;
}

static void paint_component(CarvePlane plane, const CarveFormatInfo *format, int i,
                            CarvePlane overlay, bool as_red)
{
    const int n_channels = format->planes[format->colours[i].plane].n_channels;
    const int red = component(format, i, UINT8_MAX, 0, 0);
    int greys[UINT8_MAX + 1];

    for (int grey = 0; grey <= UINT8_MAX; grey++)
        greys[grey] = component(format, i, grey, grey, grey);
    for (int x0 = 0; x0 < plane.width; x0 += 256) {
        const int n = carve_min(plane.width - x0, 256);
        int across[256];
        for (int x = 0; x < n; x++)
            across[x] = locate(x0 + x, plane.width, overlay.width);
        for (int y = 0; y < plane.height; y++) {
            uint8_t *row = carve_row(plane, y);
            const int down = locate(y, plane.height, overlay.height);
            for (int x = 0; x < n; x++) {
                const int at = (x0 + x) * n_channels + format->colours[i].channel,
                          value = sample(overlay, across[x], down);
                carve_store_sample(
                    row, at, format->depth,
                    as_red ? mix(carve_load_sample(row, at, format->depth), red, value, UINT8_MAX)
                           : greys[value]);
            }
        }
    }
}

void carve_view_paint(const CarveImage *canvas, const CarveImage *frame, const CarveConfig *config,
                      CarvePlane overlay)
{
    const CarveFormatInfo *format = carve_format_info(config->format);

    for (int i = 0; i < frame->n_planes; i++)
        carve_copy(canvas->planes[i], frame->planes[i], (CarveSpan){0, frame->planes[i].height});
    for (int i = 0; i < (format->model == CARVE_MODEL_GREY ? 1 : 3); i++)
        paint_component(canvas->planes[format->colours[i].plane], format, i, overlay,
                        config->view == CARVE_VIEW_SEAMS);
}
