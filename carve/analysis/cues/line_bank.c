/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/cues/line_bank.h"

enum {
    INNER_MARGIN = CARVE_COARSE_TAPS / 2, /* pixels that the filter across a line reads */
};

typedef struct Filter {
    int first, n_taps;
    float angle, sigma;
    bool is_derivative;
} Filter;

/* A Gaussian sums to 1. Its second derivative sums to 0, and a line as wide as its middle lobe
 * gives a quarter of that line's contrast. */
static void set_taps(CarveOpCall *call, Filter f)
{
    const float dx = cosf(f.angle), dy = sinf(f.angle), step = 1 / carve_maxf(fabsf(dx), fabsf(dy));
    float bell[CARVE_OP_TAPS], squares[CARVE_OP_TAPS];
    float total = 0, mean_square = 0, middle = 0;

    for (int i = 0, at = -(f.n_taps / 2); i < f.n_taps; i++, at++) {
        const int x = (int)lrintf((float)at * step * dx), y = (int)lrintf((float)at * step * dy);
        call->params.line.taps[f.first + i].offset =
            (int16_t)(y * call->src[0].stride / (int)sizeof(int16_t) + x);
        squares[i] = carve_square(((float)x * dx + (float)y * dy) / f.sigma);
        total += bell[i] = expf(-squares[i] / 2);
        mean_square += bell[i] * squares[i];
    }
    for (int i = 0; i < f.n_taps && f.is_derivative; i++)
        middle += carve_maxf(bell[i] *= mean_square / total - squares[i], 0);
    for (int i = 0; i < f.n_taps; i++)
        call->params.line.taps[f.first + i].weight =
            (int16_t)lrintf(65536 * bell[i] / (f.is_derivative ? 4 * middle : total));
}

static CarveDevicePlane take_padded(CarveWorkspace *workspace, CarveSize size, int margin)
{
    return carve_take_device_plane(&workspace->device,
                                   (CarveSize){size.width + 2 * margin, size.height + 2 * margin},
                                   sizeof(int16_t));
}

static CarveDevicePlane inset(CarveDevicePlane plane, int margin)
{
    return carve_device_crop(
        plane, (CarveBox){margin, margin, plane.width - 2 * margin, plane.height - 2 * margin});
}

void carve_line_bank_reserve(CarveLineBank *bank, CarveWorkspace *workspace, CarveSize size)
{
    const CarveDevicePlane source = take_padded(workspace, size, CARVE_LINE_MARGIN),
                           smooth = take_padded(workspace, size, INNER_MARGIN);

    bank->responses = carve_take_mirror(workspace, size, sizeof(uint16_t));
    bank->source = (CarveOpCall){source};
    for (int i = 0; i < CARVE_N_ANGLES; i++) {
        const float angle = (float)(M_PI * i / CARVE_N_ANGLES), normal = angle + (float)M_PI_2;

        bank->along[i] = (CarveOpCall){smooth, {inset(source, CARVE_LINE_MARGIN - INNER_MARGIN)}};
        set_taps(&bank->along[i], (Filter){0, CARVE_ALONG_TAPS, angle, CARVE_LINE_LENGTH, false});
        bank->across[i] =
            (CarveOpCall){bank->responses.device, {inset(smooth, INNER_MARGIN)}, {.line = {i}}};
        set_taps(&bank->across[i], (Filter){0, CARVE_FINE_TAPS, normal, CARVE_LINE_FINE, true});
        set_taps(&bank->across[i],
                 (Filter){CARVE_FINE_TAPS, CARVE_COARSE_TAPS, normal, CARVE_LINE_COARSE, true});
    }
}

bool carve_line_bank_run(CarveLineBank *bank, CarveDevice *device, CarveDevicePlane colour)
{
    bank->source.src[0] = colour;
    device->ops->run_op(device, CARVE_OP_line_source, &bank->source);
    for (int i = 0; i < CARVE_N_ANGLES; i++) {
        device->ops->run_op(device, CARVE_OP_line_along, &bank->along[i]);
        device->ops->run_op(device, CARVE_OP_line_across, &bank->across[i]);
    }
    return carve_fetch(device, bank->responses);
}
