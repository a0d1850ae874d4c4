/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/render/fill_colour.h"

/* The shares of red and blue in luma, which the standards call Kr and Kb. */
static const struct {
    double red, blue;
} matrices[CARVE_N_MATRICES] = {
    [CARVE_MATRIX_BT601] = {0.299, 0.114},
    [CARVE_MATRIX_BT709] = {0.2126, 0.0722},
    [CARVE_MATRIX_BT2020] = {0.2627, 0.0593},
};

int carve_channel_colour(const CarveFormatInfo *format, int plane, int channel)
{
    for (int c = 0; c < carve_colour_count(format); c++)
        if (format->colours[c].plane == plane && format->colours[c].channel == channel)
            return c;
    return -1;
}

/* Returns Y from 0 to 1, or Cb or Cr from -0.5 to 0.5. */
static double to_ycbcr(const CarveBackdrop *backdrop, int component)
{
    const double kr = matrices[backdrop->matrix].red, kb = matrices[backdrop->matrix].blue;
    const double r = backdrop->rgb[0] / 255.0, g = backdrop->rgb[1] / 255.0,
                 b = backdrop->rgb[2] / 255.0;
    const double y = g + kr * (r - g) + kb * (b - g);

    return component == 0 ? y : component == 1 ? (b - y) / (2 - 2 * kb) : (r - y) / (2 - 2 * kr);
}

int carve_fill_sample(const CarveFormatInfo *format, int plane, int channel,
                      const CarveBackdrop *backdrop)
{
    const int component = carve_channel_colour(format, plane, channel);
    const int max = format->depth.max, step = 1 << (format->depth.bits - 8);

    if (component < 0)
        return max;
    if (format->model == CARVE_MODEL_RGB)
        return backdrop->rgb[component] * max / UINT8_MAX;

    const bool is_full = backdrop->is_full_range || format->model == CARVE_MODEL_GREY;
    const int zero = (component ? 128
                      : is_full ? 0
                                : 16) *
                     step,
              range = is_full ? max : (component ? 224 : 219) * step;
    return carve_clamp((int)lround(zero + range * to_ycbcr(backdrop, component)), 0, max);
}

uint32_t carve_fill_pixel(const CarveFormatInfo *format, int plane, const CarveBackdrop *backdrop)
{
    uint32_t pixel = 0;

    for (int channel = 0; channel < format->planes[plane].n_channels; channel++)
        pixel |= (uint32_t)carve_fill_sample(format, plane, channel, backdrop)
                 << (format->depth.shift + 8 * format->depth.bytes * channel);
    return pixel;
}
