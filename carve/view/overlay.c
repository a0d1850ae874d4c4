/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/view/overlay.h"

#include "carve/ops/op_table.h"

enum {
    ROWS = CARVE_MAP_ROWS,
    COLUMNS = CARVE_CELL_COLUMNS,
    OUTLINE_DIVISOR =
        180, /* an outline is this part of the shorter side thick, and at least 2 pixels */
    SEAM_OPACITY = 150, /* of the planner's seams, out of 255 */
};

void carve_draw_layer(CarvePlane overlay, CarveFloatPlane layer, float white)
{
    for (int i = 0; i < carve_floats_count(layer); i++)
        overlay.data[i] =
            (uint8_t)carve_maxf(overlay.data[i], UINT8_MAX * carve_minf(layer.data[i] / white, 1));
}

static uint8_t *pixel_of(CarveOverlayLines lines, int x, int y)
{
    return lines.data + y * lines.across + x * lines.along;
}

void carve_draw_grey(CarveOverlayLines lines, CarvePlane pixels, int n_channels)
{
    for (int y = 0; y < pixels.height; y++)
        for (int x = 0; x < pixels.width; x++) {
            int sum = 0;
            for (int c = 0; c < n_channels; c++)
                sum += carve_channel(carve_pixels(pixels, y)[x], c);
            *pixel_of(lines, x, y) = (uint8_t)(sum / n_channels);
        }
}

void carve_draw_pixel_costs(CarveOverlayLines lines, CarvePlane pixel_costs)
{
    for (int y = 0; y < pixel_costs.height; y++)
        for (int x = 0; x < pixel_costs.width; x++)
            *pixel_of(lines, x, y) = (uint8_t)carve_min(
                carve_cost_magnitude(carve_pixels(pixel_costs, y)[x]), UINT8_MAX);
}

/* This plain DP stands in for the real one: it averages forward energy's terms, and takes
 * protection for a high cost. Each row is drawn against its own highest cost. */
void carve_draw_seam_costs(CarveOverlayLines lines, CarvePlane pixel_costs)
{
    for (int y = 0; y < pixel_costs.height; y++) {
        int32_t *cost = (int32_t *)carve_row(pixel_costs, y), most = 0;
        const int32_t *above = y ? cost - pixel_costs.width : NULL;

        for (int x = 0; x < pixel_costs.width; x++) {
            cost[x] = carve_cost_magnitude(cost[x]);
            if (above)
                cost[x] += carve_min(carve_min(above[carve_max(x - 1, 0)], above[x]),
                                     above[carve_min(x + 1, pixel_costs.width - 1)]);
            most = carve_max(most, cost[x]);
        }
        for (int x = 0; x < pixel_costs.width; x++)
            *pixel_of(lines, x, y) = (uint8_t)((int64_t)cost[x] * UINT8_MAX / (most + 1));
    }
}

void carve_draw_seams(CarveOverlayLines lines, CarvePlane columns)
{
    for (int y = 0; y < columns.height; y++) {
        for (int x = 0; x < lines.length; x++)
            *pixel_of(lines, x, y) = UINT8_MAX;
        for (int i = 0; i < columns.width; i++)
            *pixel_of(lines, carve_words(columns, y)[i], y) = 0;
    }
}

void carve_draw_cell_costs(CarveOverlayLines lines, const CarveSeamOrder *order)
{
    uint32_t pixel_costs[ROWS][COLUMNS];

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            pixel_costs[row][x] = carve_min(order->energy[row][x], CARVE_PIXEL_COST_REMOVE - 1);
    carve_draw_seam_costs(lines, (CarvePlane){(uint8_t *)pixel_costs, sizeof *pixel_costs, COLUMNS,
                                              ROWS, sizeof **pixel_costs});
}

void carve_draw_cell_seams(CarveOverlayLines lines, const CarveSeamOrder *order, float ratio)
{
    /* One pass doubles at most half of the columns. */
    const int n_seams = (int)lrintf(COLUMNS * carve_minf(fabsf(1 - ratio), ratio > 1 ? 0.5f : 1));

    for (int row = 0; row < ROWS; row++)
        for (int x = 0; x < COLUMNS; x++)
            *pixel_of(lines, x, row) = order->seam[row][x] < n_seams ? SEAM_OPACITY : 0;
}

void carve_draw_window(CarveOverlayLines lines, CarveWindow window)
{
    for (int row = 0; row < ROWS; row++) {
        *pixel_of(lines, (int)(window.begin * COLUMNS), row) = UINT8_MAX;
        *pixel_of(lines, carve_min((int)(window.end * COLUMNS), COLUMNS - 1), row) = UINT8_MAX;
    }
}

/* Returns one component of an 8-bit RGB colour as a sample of a format. Grey formats take the
 * red. */
static int colour_sample(const CarveFormatInfo *format, int component, int r, int g, int b)
{
    if (format->model == CARVE_MODEL_YCBCR)
        return carve_channel(carve_to_ycbcr(r, g, b), component) << (format->depth.bits - 8);
    return carve_channel((uint32_t)(r | g << 8 | b << 16), component) * format->depth.max /
           UINT8_MAX;
}

static void paint_component(CarvePlane plane, const CarveFormatInfo *format, int i,
                            CarvePlane overlay, CarvePaint paint)
{
    const int step = plane.pixel_size / format->depth.bytes;
    const int red = colour_sample(format, i, UINT8_MAX, 0, 0);
    int greys[UINT8_MAX + 1];

    for (int grey = 0; grey <= UINT8_MAX; grey++)
        greys[grey] = colour_sample(format, i, grey, grey, grey);
    for (int x0 = 0; x0 < plane.width; x0 += 256) {
        const int n = carve_min(plane.width - x0, 256);
        int across[256];
        for (int x = 0; x < n; x++)
            across[x] = carve_locate(x0 + x, plane.width, overlay.width);
        for (int y = 0; y < plane.height; y++) {
            uint8_t *row = carve_row(plane, y);
            const int down = carve_locate(y, plane.height, overlay.height);
            for (int x = 0; x < n; x++) {
                const int at = (x0 + x) * step + format->colours[i].channel,
                          value = carve_interpolate(overlay, across[x], down);
                carve_store_sample(row, at, format->depth,
                                   paint == CARVE_PAINT_RED
                                       ? carve_mix(carve_load_sample(row, at, format->depth), red,
                                                   value + value / 128)
                                       : greys[value]);
            }
        }
    }
}

void carve_paint_overlay(const CarveImage *canvas, const CarveConfig *config, CarvePlane overlay,
                         CarvePaint paint)
{
    const CarveFormatInfo *info = carve_format_info(config->format);
    const CarveImage image = carve_image_in_frame(canvas, config->format, config->in);

    for (int i = 0; i < carve_colour_count(info); i++)
        paint_component(image.planes[info->colours[i].plane], info, i, overlay, paint);
}

void carve_paint_box(const CarveImage *canvas, const CarveConfig *config, CarveBox box,
                     uint32_t colour)
{
    const CarveFormatInfo *info = carve_format_info(config->format);
    const CarveImage image = carve_image_in_frame(canvas, config->format, config->in);
    const int thickness =
        carve_max(carve_min(config->in.width, config->in.height) / OUTLINE_DIVISOR, 2);

    for (int i = 0; i < carve_colour_count(info); i++) {
        const int plane = info->colours[i].plane,
                  step = image.planes[plane].pixel_size / info->depth.bytes;
        const int value = colour_sample(info, i, carve_channel(colour, 2), carve_channel(colour, 1),
                                        carve_channel(colour, 0));

        for (int y = 0; y < box.height; y++) {
            uint8_t *row = carve_row(image.planes[plane], (box.y + y) >> info->planes[plane].log_y);
            const bool is_edge = y < thickness || y >= box.height - thickness;

            for (int x = 0; x < box.width; x++)
                if (is_edge || x < thickness || x >= box.width - thickness)
                    carve_store_sample(row,
                                       ((box.x + x) >> info->planes[plane].log_x) * step +
                                           info->colours[i].channel,
                                       info->depth, value);
        }
    }
}
