/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/cues/line_bank.h"

enum {
    INNER = CARVE_COARSE_TAPS / 2, /* the margin that the second pass reads */
    OUTER = INNER + CARVE_ALONG_TAPS / 2,
};

_Static_assert(OUTER <= 16, "line_source's reach");

typedef struct Filter {
    int first, n_taps;
    float angle, sigma;
    bool is_derivative;
} Filter;

/* A Gaussian sums to 1. Its second derivative sums to 0, and a line as wide as its middle lobe
 * gives a quarter of that line's contrast. */
static void set_taps(CarveOpArgs *args, Filter f)
{
    const float dx = cosf(f.angle), dy = sinf(f.angle), step = 1 / carve_maxf(fabsf(dx), fabsf(dy));
    float bell[CARVE_OP_TAPS], squares[CARVE_OP_TAPS], total = 0, mean_square = 0, middle = 0;

    for (int i = 0, at = -(f.n_taps / 2); i < f.n_taps; i++, at++) {
        const int x = (int)lrintf((float)at * step * dx), y = (int)lrintf((float)at * step * dy);
        args->taps[f.first + i].offset =
            (int16_t)(y * args->src[0].stride / (int)sizeof(int16_t) + x);
        squares[i] = carve_square(((float)x * dx + (float)y * dy) / f.sigma);
        total += bell[i] = expf(-squares[i] / 2);
        mean_square += bell[i] * squares[i];
    }
    for (int i = 0; i < f.n_taps && f.is_derivative; i++)
        middle += carve_maxf(bell[i] *= mean_square / total - squares[i], 0);
    for (int i = 0; i < f.n_taps; i++)
        args->taps[f.first + i].weight =
            (int16_t)lrintf(65536 * bell[i] / (f.is_derivative ? 4 * middle : total));
}

static CarvePlane inset(CarvePlane plane, int margin)
{
    if (plane.data)
        plane.data = carve_row(plane, margin) + margin * plane.pixel_size;
    plane.width -= 2 * margin;
    plane.height -= 2 * margin;
    return plane;
}

void carve_line_bank_layout(CarveLineBank *bank, CarveArena *shared, CarveSize cells)
{
    const CarvePlane source = carve_take_plane(
        shared, (CarveSize){cells.width + 2 * OUTER, cells.height + 2 * OUTER}, sizeof(int16_t));
    const CarvePlane smooth = carve_take_plane(
        shared, (CarveSize){cells.width + 2 * INNER, cells.height + 2 * INNER}, sizeof(int16_t));

    bank->responses = carve_take_plane(shared, cells, sizeof(uint16_t));
    bank->source = (CarveOpArgs){source, .values = {OUTER}};
    for (int i = 0; i < CARVE_N_ANGLES; i++) {
        const float angle = (float)(M_PI * i / CARVE_N_ANGLES), normal = angle + (float)M_PI_2;

        bank->along[i] = (CarveOpArgs){smooth, {inset(source, OUTER - INNER)}};
        set_taps(&bank->along[i], (Filter){0, CARVE_ALONG_TAPS, angle, CARVE_LINE_LENGTH, false});
        bank->across[i] = (CarveOpArgs){bank->responses, {inset(smooth, INNER)}, {i}};
        set_taps(&bank->across[i], (Filter){0, CARVE_FINE_TAPS, normal, CARVE_LINE_FINE, true});
        set_taps(&bank->across[i],
                 (Filter){CARVE_FINE_TAPS, CARVE_COARSE_TAPS, normal, CARVE_LINE_COARSE, true});
    }
}

void carve_line_bank_run(CarveLineBank *bank, CarveDevice *device, CarvePlane cells)
{
    bank->source.src[0] = cells;
    device->ops->op(device, CARVE_OP_line_source, &bank->source);
    for (int i = 0; i < CARVE_N_ANGLES; i++) {
        device->ops->op(device, CARVE_OP_line_along, &bank->along[i]);
        device->ops->op(device, CARVE_OP_line_across, &bank->across[i]);
    }
}
