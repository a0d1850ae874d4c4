/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/analysis/highpass.h"

#include <stdlib.h>
#include <string.h>

#include "carve/ops/downscale.h"

enum {
    RADIUS = 2, /* of the square whose mean is taken from its middle */
    SIDE = 2 * RADIUS + 1,
    GAIN_BITS = 16,
};

static const float usual_contrast = 14; /* the mean magnitude of the result, in levels */
static const float noise = 1.5f;        /* levels of luma; less contrast is not amplified in full */

static size_t margin_bytes(CarvePlane plane)
{
    return CARVE_HIGHPASS_MARGIN * (plane.stride + 1);
}

static size_t all_bytes(CarvePlane plane)
{
    return plane.stride * (plane.height + 2 * CARVE_HIGHPASS_MARGIN);
}

CarvePlane carve_take_highpass(CarveArena *arena, CarveSize size)
{
    CarvePlane plane = carve_take_plane(arena,
                                        (CarveSize){size.width + 2 * CARVE_HIGHPASS_MARGIN,
                                                    size.height + 2 * CARVE_HIGHPASS_MARGIN},
                                        1);

    plane.width = size.width;
    plane.height = size.height;
    if (plane.data)
        plane.data += margin_bytes(plane);
    return plane;
}

/* Sets a row of details, times SIDE squared, and returns the sum of their magnitudes. */
static int find_details(int16_t *restrict details, CarvePlane luma, int y)
{
    int16_t padded[CARVE_MAX_THUMBNAIL_SIDE + 2 * RADIUS], *sums = padded + RADIUS;
    const uint8_t *rows[SIDE];
    int total = 0;

    for (int i = 0; i < SIDE; i++)
        rows[i] = carve_row(luma, carve_clamp(y + i - RADIUS, 0, luma.height - 1));
    for (int x = 0; x < luma.width; x++)
        sums[x] = (int16_t)(rows[0][x] + rows[1][x] + rows[2][x] + rows[3][x] + rows[4][x]);
    sums[-2] = sums[-1] = sums[0];
    sums[luma.width + 1] = sums[luma.width] = sums[luma.width - 1];
    for (int x = 0; x < luma.width; x++) {
        const int16_t detail = (int16_t)(SIDE * SIDE * rows[RADIUS][x] - sums[x - 2] - sums[x - 1] -
                                         sums[x] - sums[x + 1] - sums[x + 2]);
        details[x] = detail;
        total += (int16_t)(detail < 0 ? -detail : detail);
    }
    return total;
}

static void scale_details(uint8_t *restrict row, const int16_t *details, int n, int16_t gain)
{
    for (int x = 0; x < n; x++) {
        const int16_t value =
            (int16_t)((int16_t)(details[x] * gain >> GAIN_BITS) + CARVE_HIGHPASS_ZERO);
        const int16_t positive = (int16_t)(value < 0 ? 0 : value);
        row[x] = (uint8_t)(positive > UINT8_MAX ? UINT8_MAX : positive);
    }
}

void carve_highpass(CarvePlane dst, CarvePlane luma, int16_t *scratch)
{
    int64_t total = 0;

    for (int y = 0; y < dst.height; y++)
        total += find_details(scratch + y * dst.width, luma, y);
    const float contrast = (float)total / (float)(SIDE * SIDE * dst.width * dst.height);

    const float gain = usual_contrast / (contrast + noise) / (SIDE * SIDE);
    memset(dst.data - margin_bytes(dst), CARVE_HIGHPASS_ZERO, all_bytes(dst));
    for (int y = 0; y < dst.height; y++)
        scale_details(carve_row(dst, y), scratch + y * dst.width, dst.width,
                      (int16_t)(gain * (1 << GAIN_BITS)));
}

void carve_highpass_copy(CarvePlane dst, CarvePlane src)
{
    memcpy(dst.data - margin_bytes(dst), src.data - margin_bytes(src), all_bytes(src));
}
