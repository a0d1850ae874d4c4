/* SPDX-License-Identifier: LGPL-2.1-or-later */

#include "carve/exact/mask_bias.h"

#include "carve/ops/remap.h"

enum {
    MAX_LINES = 256, /* of a mask, that are read to measure an object */
};

/* An object goes with the height only if that takes less than this share of the seams. */
static const float flatness = 0.6f;

static float level_at(CarvePlane mask, CarvePlane frame, int x, int y)
{
    if (!mask.data)
        return 0;
    return carve_mask_level((uint8_t)carve_interpolate(mask,
                                                       carve_locate(x, frame.width, mask.width),
                                                       carve_locate(y, frame.height, mask.height)));
}

void carve_mask_bias(CarvePlane bias, const CarveMasks *masks)
{
    for (int y = 0; y < bias.height; y++)
        for (int x = 0; x < bias.width; x++) {
            const float protection = level_at(masks->planes[CARVE_MASK_PROTECT], bias, x, y);
            uint8_t value = (uint8_t)(protection * (CARVE_BIAS_REMOVE - 1));

            if (protection == 1)
                value = CARVE_BIAS_PROTECT;
            else if (level_at(masks->planes[CARVE_MASK_REMOVE], bias, x, y) == 1)
                value = CARVE_BIAS_REMOVE;
            carve_row(bias, y)[x] = value;
        }
}

/* The largest share of any one line that is marked. */
static float thickness(const uint8_t *data, ptrdiff_t across, int n_lines, ptrdiff_t along, int n)
{
    int most = 0;

    for (int line = 0; line < n_lines; line += n_lines / MAX_LINES + 1) {
        int count = 0;
        for (int i = 0; i < n; i++)
            count += carve_mask_level(data[line * across + i * along]) == 1;
        most = carve_max(most, count);
    }
    return (float)most / (float)n;
}

CarveAxis carve_removal_axis(const CarveMasks *masks, CarveSize frame)
{
    const CarvePlane mask = masks->planes[CARVE_MASK_REMOVE];

    if (!mask.data)
        return CARVE_N_AXES;

    const float width = thickness(mask.data, mask.stride, mask.height, 1, mask.width),
                height = thickness(mask.data, 1, mask.width, mask.stride, mask.height);
    return height * (float)frame.height < flatness * width * (float)frame.width ? CARVE_AXIS_Y
                                                                                : CARVE_AXIS_X;
}
